#include "core/enumerable/contents.h"

#include <cstdio>

#include "core/array/array.h"
#include "core/enumerable/ordering.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

// In ASCII, with every other character written as an escape.
String& escaped(Context& cx, const String& text) {
  String& result = String::ascii(cx, "");
  const Encoding encoding = text.encoding();
  for (std::string_view rest = text.view(); !rest.empty();) {
    const size_t length = character_length(encoding, rest);
    const uint32_t code =
        length > 0 ? decode_character(encoding, rest.substr(0, length)) : static_cast<uint8_t>(rest[0]);
    const char* format = length > 0 && code < 0x80            ? "%c"
                         : length > 0 && is_unicode(encoding) ? (code > 0xffff ? "\\u{%X}" : "\\u%04X")
                         : code > 0xff                        ? "\\x{%X}"
                                                              : "\\x%02X";
    char piece[16];
    append_ascii(cx, result, {piece, static_cast<size_t>(std::snprintf(piece, sizeof piece, format, code))});
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

}  // namespace

ContentHash::ContentHash(Context& cx, Value collection, Value kind)
    : cx_(cx), guard_(cx, "hash"_sym, collection), is_cyclic_(guard_.is_recursive()), code_(identity_hash(cx, kind)) {}

uint64_t ContentHash::code_of(Value value) {
  if (!value.is_object()) return identity_hash(cx_, value);
  if (value.is_symbol() || value.is_float() || value.is_integer() || is_plain_string(cx_, value))
    return built_in_hash_code(cx_, value);
  if (is_cyclic_) return 0;
  const Value code = to_integer(cx_, call(cx_, value, "hash"_sym));
  is_cyclic_ = code == Value::fixnum(cyclic_code);
  return code.is_fixnum() ? code.as_fixnum() : built_in_hash_code(cx_, code);
}

Value dig_into(Context& cx, Value value, Arguments path) {
  if (path.empty() || value.is_nil()) return value;
  const Value found = try_call(cx, value, "dig"_sym, {path.begin(), path.size()});
  if (found.is_undefined()) raise(cx, Builtin::TypeError, real_class_of(cx, value), " does not have #dig method");
  return found;
}

Extent required_extent(Context& cx, const Range& range, int64_t size) {
  const std::optional<Extent> extent = range_extent(cx, range, size);
  if (!extent) raise(cx, Builtin::RangeError, inspect(cx, range), " out of range");
  return *extent;
}

void append_padded_range(Context& cx, Array& values, const Array& source, const Range& range) {
  const Extent extent = required_extent(cx, range, std::ssize(source));
  const size_t total = checked_array_size(cx, __int128_t{extent.length} + values.size());
  if (const std::optional<Extent> inside = clip_extent(extent.start, extent.length, std::ssize(source)))
    values.append(cx, source.elements().subspan(inside->start, inside->length));
  values.resize(cx, total);
}

void append_inspected(Context& cx, String& text, Value value, bool is_first) {
  String& given = inspect(cx, value);
  const bool suits = given.is_ascii() || given.encoding() == default_internal(cx).value_or(default_external(cx));
  String& piece = suits && is_ascii_compatible(given.encoding()) ? given : escaped(cx, given);
  if (is_first) text.set_encoding(cx, piece.encoding());
  text.append(cx, piece);
}

}  // namespace carmine
