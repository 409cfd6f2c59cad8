#include "core/string/string.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

String& checked_replacement(Context& cx, String& replacement, Encoding encoding) {
  if (!replacement.is_valid())
    raise(cx, Builtin::ArgumentError, "replacement must be valid byte sequence '", inspect(cx, replacement), "'");
  if (replacement.is_ascii() ? unit_length(encoding) != 1 : replacement.encoding() != encoding)
    raise(cx, Builtin::CompatibilityError, "incompatible character encodings: ", display_name(encoding), " and ",
          display_name(replacement.encoding()));
  return replacement;
}

String& scrub(Context& cx, String& self, std::optional<Value> replacement, Block block) {
  const bool has_replacement = replacement && !replacement->is_nil();
  if (has_replacement && block.given()) raise(cx, Builtin::ArgumentError, "both of block and replacement given");
  if (self.is_valid()) return self.duplicate(cx);
  return scrub_string(cx, self, has_replacement ? &to_str(cx, *replacement) : nullptr, block);
}

String& scrub_in_place(Context& cx, String& self, std::optional<Value> replacement, Block block) {
  if (!self.is_valid()) self.assign(cx, scrub(cx, self, replacement, block));
  return self;
}

constexpr MethodDefinition methods[] = {method<scrub>("scrub"), method<scrub_in_place>("scrub!")};

}  // namespace

String& scrub_string(Context& cx, String& string, String* replacement, Block block) {
  const Encoding encoding = string.encoding();
  if (replacement != nullptr) checked_replacement(cx, *replacement, encoding);
  String& result = String::with_capacity(cx, string.size(), encoding);
  // The block may change the string, but not this copy.
  for (std::string_view rest = string.duplicate(cx).view(); !rest.empty();) {
    const size_t valid = valid_prefix_length(encoding, rest);
    result.append_bytes(cx, rest.substr(0, valid));
    rest.remove_prefix(valid);
    if (rest.empty()) break;
    const std::string_view bad = rest.substr(0, malformed_length(encoding, rest));
    rest.remove_prefix(bad.size());
    if (block.given())
      replacement =
          &checked_replacement(cx, to_str(cx, yield(cx, block, {String::create(cx, bad, encoding)})), encoding);
    if (replacement != nullptr)
      result.append_bytes(cx, replacement->view());
    else
      append_code_point(cx, result, is_unicode(encoding) ? 0xfffd : '?');
  }
  return result;
}

void define_string_scrubbing(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
