#include "core/enumerable/contents.h"

#include "core/array/array.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {

ContentHash::ContentHash(Context& cx, Value collection, Value kind)
    : cx_(cx), guard_(cx, "hash"_sym, collection), is_cyclic_(guard_.is_recursive()), code_(identity_hash(cx, kind)) {}

uint64_t ContentHash::code_of(Value value) {
  if (!value.is_object()) return identity_hash(cx_, value);
  if (is_cyclic_) return 0;
  const uint64_t code = hash_code(cx_, value);
  // `hash_code` spreads what a `hash` method returns.
  is_cyclic_ = code == to_hash_code(mix(cyclic_code ^ cx_.hash_seed));
  return code;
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
  String& piece = inspect(cx, value);
  if (is_first && is_ascii_compatible(piece.encoding())) text.set_encoding(cx, piece.encoding());
  text.append(cx, piece);
}

}  // namespace carmine
