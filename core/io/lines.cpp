#include "core/io/lines.h"

#include "core/string/encodings.h"
#include "vm/globals.h"

namespace carmine {
namespace {

size_t find_separator(const LineFormat& format, std::string_view text, size_t from) {
  const std::string_view separator = format.separator;
  if (separator.size() == 1 && (format.encoding <= Encoding::UsAscii || separator[0] == '\n'))
    return text.find(separator[0], from);
  size_t found = text.find(separator, from);
  while (found != std::string_view::npos && !is_character_boundary(format.encoding, text, found))
    found = text.find(separator, found + 1);
  return found;
}

// A limit that falls inside a character takes the rest of it too.
std::optional<size_t> measure_to_limit(const LineFormat& format, std::string_view text) {
  constexpr size_t most_extra_bytes = 16;
  size_t size = format.limit;
  for (; size < format.limit + most_extra_bytes; ++size) {
    const std::string_view line = text.substr(0, size);
    size_t start = size - 1 - (size - 1) % unit_length(format.encoding);
    if (format.encoding == Encoding::Utf8) {
      while (start > 0 && size - start < 4 && utf8::is_continuation(line[start])) --start;
    } else {
      start = character_start(format.encoding, text, start);
    }
    if (!is_partial_character(format.encoding, line.substr(start))) break;
    if (size == text.size()) return std::nullopt;
  }
  return size;
}

}  // namespace

LineFormat LineFormat::parse(Context& cx, Arguments arguments, bool chomps, Encoding encoding) {
  if (arguments.size() > 2) raise_arity_error(cx, arguments.size(), 0, 2);
  LineFormat format{.encoding = encoding, .chomps = chomps};
  String* separator = get_global(cx, "$/"_sym).try_as<String>();
  Value limit;
  if (arguments.size() == 2) {
    separator = arguments[0].is_nil() ? nullptr : &to_str(cx, arguments[0]);
    limit = arguments[1];
  } else if (arguments.size() == 1) {
    String* given = try_to_str(cx, arguments[0]);
    if (given != nullptr || arguments[0].is_nil()) separator = given;
    if (given == nullptr) limit = arguments[0];
  }
  if (const int64_t size = limit.is_nil() ? -1 : to_int64(cx, limit); size >= 0) format.limit = size;
  if (separator == nullptr) return format;
  format.reads_paragraphs = separator->empty();
  if (format.reads_paragraphs) separator = &String::ascii(cx, "\n\n");
  if (separator->encoding() != encoding && !(separator->is_ascii() && is_ascii_compatible(encoding)))
    separator = &try_transcode(cx, *separator, encoding);
  format.separator_string = &separator->frozen_copy(cx);
  format.separator = format.separator_string->view();
  return format;
}

std::optional<size_t> LineFormat::measure(std::string_view text, size_t searched) const {
  const size_t found =
      separator.empty() ? std::string_view::npos : find_separator(*this, text.substr(0, limit), searched);
  if (found != std::string_view::npos) return found + separator.size();
  return text.size() >= limit ? measure_to_limit(*this, text) : std::nullopt;
}

std::string_view LineFormat::chomped(std::string_view line) const {
  if (!chomps || separator.empty() || !line.ends_with(separator)) return line;
  line.remove_suffix(separator == "\n" && line.ends_with("\r\n") ? 2 : separator.size());
  return line;
}

LineReader& LineReader::create(Context& cx, Array& arguments, bool chomps, Encoding encoding, Symbol method) {
  auto& reader = create_object<LineReader>(cx, cx.builtin(Builtin::Object));
  reader.format = LineFormat::parse(cx, arguments.elements(), chomps, encoding);
  if (reader.format.limit == 0) raise(cx, Builtin::ArgumentError, "invalid limit: 0 for ", method);
  return reader;
}

std::optional<size_t> measure_character(Encoding encoding, std::string_view text) {
  if (text.size() < longest_character && is_partial_character(encoding, text)) return std::nullopt;
  return character_step(encoding, text);
}

}  // namespace carmine
