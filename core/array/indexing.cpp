// Reading and writing an Array by position.
#include <algorithm>

#include "core/array/array.h"
#include "core/enumerable/contents.h"
#include "core/enumerator/enumerator.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

int64_t size_of(const Array& array) { return static_cast<int64_t>(array.size()); }

[[noreturn]] void raise_too_small(Context& cx, int64_t index, int64_t minimum) {
  raise(cx, Builtin::IndexError, "index ", index, " too small for array; minimum: ", minimum);
}

// A position to write at, which may lie past the end.
size_t writable_position(Context& cx, const Array& array, int64_t index) {
  if (index < -size_of(array)) raise_too_small(cx, index, -size_of(array));
  if (index >= static_cast<int64_t>(Array::max_size)) raise(cx, Builtin::IndexError, "index ", index, " too big");
  return index < 0 ? index + size_of(array) : index;
}

// The bounds' `to_int` may have resized the array, so this clips to the size that it has afterwards.
std::optional<Extent> extent_in(Context& cx, const Array& array, const Range& range) {
  const std::optional<Extent> extent = range_extent(cx, range, size_of(array));
  return extent ? clip_extent(extent->start, extent->length, size_of(array)) : std::nullopt;
}

Value part(Context& cx, Array& array, std::optional<Extent> extent) {
  return extent ? array.slice(cx, extent->start, extent->length) : nil;
}

Value stepped_part(Context& cx, Array& self, Value sequence, ArithmeticSequence bounds) {
  const int64_t step = to_int64(cx, bounds.step);
  if (step == 0) raise(cx, Builtin::ArgumentError, "slice step cannot be zero");
  if (step < 0) {
    if (bounds.excludes_end && !bounds.end.is_nil()) bounds.end = make_integer(cx, to_int64(cx, bounds.end) + 1);
    bounds = {bounds.end, bounds.begin, bounds.step, false};
  }
  auto index_of = [&](Value bound) { return bound.is_nil() ? nil : make_integer(cx, to_int64(cx, bound)); };
  const Range& range = Range::create(cx, index_of(bounds.begin), index_of(bounds.end), bounds.excludes_end);
  const std::optional<Extent> whole = range_extent(cx, range, size_of(self));
  if ((step < -1 || step > 1) && (!whole || whole->start > size_of(self) || whole->length > size_of(self)))
    raise(cx, Builtin::RangeError, inspect(cx, sequence), " out of range");
  const std::optional<Extent> extent = extent_in(cx, self, range);
  if (!extent) return nil;
  Array& result = Array::create(cx);
  for (__int128_t offset = step > 0 ? 0 : extent->length - 1; offset >= 0 && offset < extent->length; offset += step)
    result.push(cx, self[static_cast<size_t>(extent->start + offset)]);
  return result;
}

Value element_reference(Context& cx, Array& self, Value index, std::optional<Value> length) {
  if (length) {
    const int64_t start = to_int64(cx, index);
    const int64_t count = to_int64(cx, *length);
    return part(cx, self, clip_extent(start, count, size_of(self)));
  }
  if (index.is_fixnum()) return self.at(index.as_fixnum());
  if (index.is<Range>()) return part(cx, self, extent_in(cx, self, index.as<Range>()));
  if (const std::optional<ArithmeticSequence> sequence = as_arithmetic_sequence(cx, index))
    return stepped_part(cx, self, index, *sequence);
  return self.at(to_int64(cx, index));
}

void replace_part(Context& cx, Array& self, int64_t index, int64_t length, std::span<const Value> values) {
  if (length < 0) raise(cx, Builtin::IndexError, "negative length (", length, ")");
  const size_t start = writable_position(cx, self, index);
  if (start > self.size()) {
    values = Array::create(cx, values).elements();
    self.resize(cx, start);
  }
  self.splice(cx, start, std::min<size_t>(length, self.size() - start), values);
}

void assign_part(Context& cx, Array& self, int64_t index, int64_t length, Value value) {
  const Array* values = try_to_ary(cx, value);
  replace_part(cx, self, index, length, values != nullptr ? values->elements() : std::span<const Value>(&value, 1));
}

Value element_assignment(Context& cx, Array& self, Value index, Value second, std::optional<Value> third) {
  check_frozen(cx, self);
  if (third) {
    const int64_t start = to_int64(cx, index);
    assign_part(cx, self, start, to_int64(cx, second), *third);
  } else if (const Range* range = index.try_as<Range>()) {
    const Extent extent = required_extent(cx, *range, size_of(self));
    assign_part(cx, self, extent.start, extent.length, second);
  } else {
    self.set(cx, writable_position(cx, self, to_int64(cx, index)), second);
  }
  return third.value_or(second);
}

Value at(Context& /*cx*/, Array& self, int64_t index) { return self.at(index); }

Value fetch_one(Context& cx, Array& self, Value index, std::optional<Value> fallback, Block block) {
  const int64_t position = to_int64(cx, index);
  if (position >= -size_of(self) && position < size_of(self)) return self.at(position);
  if (block.given()) return yield(cx, block, {index});
  if (fallback) return *fallback;
  raise(cx, Builtin::IndexError, "index ", position, " outside of array bounds: ", -size_of(self), "...", self.size());
}

Value fetch(Context& cx, Array& self, Value index, std::optional<Value> fallback, Block block) {
  if (fallback && block.given()) warn(cx, "block supersedes default value argument");
  return fetch_one(cx, self, index, fallback, block);
}

Array& fetch_values(Context& cx, Array& self, Arguments indices, Block block) {
  Array& values = Array::with_capacity(cx, indices.size());
  for (Value index : indices) values.push(cx, fetch_one(cx, self, index, std::nullopt, block));
  return values;
}

Array& values_at(Context& cx, Array& self, Arguments selectors) {
  Array& values = Array::with_capacity(cx, selectors.size());
  for (Value selector : selectors) {
    if (const Range* range = selector.try_as<Range>()) {
      append_padded_range(cx, values, self, *range);
    } else {
      values.push(cx, self.at(to_int64(cx, selector)));
    }
  }
  return values;
}

Value dig(Context& cx, Array& self, int64_t index, Arguments rest) { return dig_into(cx, self.at(index), rest); }

Array& insert(Context& cx, Array& self, Value index, Arguments values) {
  check_frozen(cx, self);
  const int64_t position = to_int64(cx, index);
  if (values.empty()) return self;
  if (position < -size_of(self) - 1) raise_too_small(cx, position, -size_of(self) - 1);
  replace_part(cx, self, position < 0 ? position + size_of(self) + 1 : position, 0, values);
  return self;
}

void remove_part(Context& cx, Array& self, size_t start, size_t length) {
  start == 0 ? self.drop_front(cx, length) : self.splice(cx, start, length, {});
}

Value delete_at(Context& cx, Array& self, int64_t index) {
  if (index < -size_of(self) || index >= size_of(self)) return nil;
  const Value removed = self.at(index);
  remove_part(cx, self, writable_position(cx, self, index), 1);
  return removed;
}

Value slice_in_place(Context& cx, Array& self, Value index, std::optional<Value> length) {
  check_frozen(cx, self);
  if (!length && !index.is<Range>()) return delete_at(cx, self, to_int64(cx, index));
  std::optional<Extent> extent;
  if (length) {
    const int64_t start = to_int64(cx, index);
    const int64_t count = to_int64(cx, *length);
    extent = clip_extent(start, count, size_of(self));
  } else {
    extent = extent_in(cx, self, index.as<Range>());
  }
  if (!extent) return nil;
  Array& removed = Array::create(cx, self.elements().subspan(extent->start, extent->length));
  remove_part(cx, self, extent->start, extent->length);
  return removed;
}

// Grows the array to hold the part that `fill` is to write, and returns that part.
Extent prepare_fill(Context& cx, Array& self, Value from, Value length) {
  Extent extent{};
  if (from.is<Range>() && length.is_nil()) {
    extent = required_extent(cx, from.as<Range>(), size_of(self));
  } else {
    extent.start = from.is_nil() ? 0 : to_int64(cx, from);
    if (extent.start < 0) extent.start = std::max<int64_t>(extent.start + size_of(self), 0);
    extent.length = length.is_nil() ? size_of(self) - extent.start : to_int64(cx, length);
  }
  check_frozen(cx, self);
  if (extent.length < 0) return {0, 0};
  const size_t end = checked_array_size(cx, __int128_t{extent.start} + extent.length);
  if (end > self.size()) self.resize(cx, end);
  return extent;
}

Array& fill_with(Context& cx, Array& self, Value filler, Value from, Value length) {
  const Extent extent = prepare_fill(cx, self, from, length);
  fill_values(self.mutable_elements(cx).subspan(extent.start, extent.length), filler);
  return self;
}

Array& fill_bounds(Context& cx, Array& self, Value from, Value length) {
  const Extent extent = prepare_fill(cx, self, from, length);
  return Array::of(cx, {Value::fixnum(extent.start), Value::fixnum(extent.start + extent.length)});
}

void remove_between(Context& cx, Array& self, int64_t start, int64_t end) {
  if (start < size_of(self)) self.splice(cx, start, std::min(end, size_of(self)) - start, {});
}

constexpr MethodDefinition methods[] = {
    method<element_reference>("[]", "slice"),
    method<element_assignment>("[]="),
    method<at>("at"),
    method<fetch>("fetch"),
    method<fetch_values>("fetch_values"),
    method<values_at>("values_at"),
    method<dig>("dig"),
    method<insert>("insert"),
    method<delete_at>("delete_at"),
    method<slice_in_place>("slice!"),
};

constexpr MethodDefinition primitives[] = {
    method<at>("array_at"),
    method<fill_with>("array_fill"),
    method<fill_bounds>("array_fill_bounds"),
    method<remove_between>("array_remove_between"),
};

}  // namespace

void define_array_indexing(Context& cx) {
  define_methods(cx, Builtin::Array, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
