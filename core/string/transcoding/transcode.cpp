#include "core/string/encodings.h"

namespace carmine {

String& transcode(Context& cx, String& string, Encoding from, Encoding to, Hash* /*options*/) {
  if (from != to && !(string.is_ascii() && is_ascii_compatible(from) && is_ascii_compatible(to)))
    raise(cx, Builtin::NotImplementedError, "conversion from ", name_of(from), " to ", name_of(to));
  return String::create(cx, string.view(), to);
}

String& try_transcode(Context& cx, String& string, Encoding to) {
  return string.encoding() == to ? string : transcode(cx, string, string.encoding(), to);
}

}  // namespace carmine
