// Making arrays, and adding and removing at their ends.
#include "core/array/array.h"

#include <algorithm>
#include <utility>

#include "core/core.h"
#include "vm/calls/dispatch.h"

namespace carmine {
namespace {

Value allocate_array(Context& cx, Module& klass) {
  Array& array = Array::create(cx);
  array.klass = &klass;
  return array;
}

Array& from_elements(Context& cx, Module& self, Arguments elements) {
  Array& array = Array::create(cx, elements);
  array.klass = &self;
  return array;
}

Array* try_convert_array(Context& cx, Value /*self*/, Value value) { return try_to_ary(cx, value); }

Array& replace(Context& cx, Array& self, Value other) {
  check_frozen(cx, self);
  self.assign(cx, to_ary(cx, other));
  return self;
}

Array& clear(Context& cx, Array& self) {
  self.resize(cx, 0);
  return self;
}

Array& freeze(Context& /*cx*/, Array& self) {
  self.freeze();
  return self;
}

size_t size(Context& /*cx*/, Array& self) { return self.size(); }
bool is_empty(Context& /*cx*/, Array& self) { return self.empty(); }
Array& itself(Context& /*cx*/, Array& self) { return self; }
Array& to_a(Context& cx, Array& self) {
  return &real_class_of(cx, self) == &cx.builtin(Builtin::Array) ? self : self.duplicate(cx);
}

Array& append(Context& cx, Array& self, Value element) {
  self.push(cx, element);
  return self;
}

Array& push(Context& cx, Array& self, Arguments elements) {
  if (elements.size() == 1) return append(cx, self, elements[0]);
  self.append(cx, elements);
  return self;
}

Array& unshift(Context& cx, Array& self, Arguments elements) {
  self.prepend(cx, elements);
  return self;
}

size_t clipped_count(Context& cx, const Array& self, int64_t count) {
  if (count < 0) raise(cx, Builtin::ArgumentError, "negative array size");
  return std::min<size_t>(count, self.size());
}

Value first(Context& cx, Array& self, std::optional<int64_t> count) {
  return count ? self.slice(cx, 0, clipped_count(cx, self, *count)) : self.at(0);
}

Value last(Context& cx, Array& self, std::optional<int64_t> count) {
  if (!count) return self.at(-1);
  const size_t length = clipped_count(cx, self, *count);
  return self.slice(cx, self.size() - length, length);
}

Value pop(Context& cx, Array& self, std::optional<int64_t> count) {
  check_frozen(cx, self);
  const Value taken = last(cx, self, count);
  self.resize(cx, self.size() - clipped_count(cx, self, count.value_or(1)));
  return taken;
}

Value shift(Context& cx, Array& self, std::optional<int64_t> count) {
  check_frozen(cx, self);
  const Value taken = first(cx, self, count);
  self.drop_front(cx, clipped_count(cx, self, count.value_or(1)));
  return taken;
}

Array& take(Context& cx, Array& self, int64_t count) {
  if (count < 0) raise(cx, Builtin::ArgumentError, "attempt to take negative size");
  return self.slice(cx, 0, clipped_count(cx, self, count));
}

Array& drop(Context& cx, Array& self, int64_t count) {
  if (count < 0) raise(cx, Builtin::ArgumentError, "attempt to drop negative size");
  const size_t start = clipped_count(cx, self, count);
  return self.slice(cx, start, self.size() - start);
}

Array& concat(Context& cx, Array& self, Arguments others) {
  check_frozen(cx, self);
  Array& added = others.size() == 1 ? to_ary(cx, others[0]) : Array::create(cx);
  if (others.size() > 1)
    for (Value other : others) added.append(cx, to_ary(cx, other).elements());
  self.append(cx, added.elements());
  return self;
}

Array& plus(Context& cx, Array& self, Array& other) {
  Array& sum = Array::unfilled(cx, self.size() + other.size());
  Value* elements = sum.mutable_elements(cx).data();
  std::ranges::copy(other.elements(), std::ranges::copy(self.elements(), elements).out);
  return sum;
}

Value times(Context& cx, Array& self, Value factor) {
  if (String* separator = factor.is_fixnum() ? nullptr : try_to_str(cx, factor))
    return join_array(cx, self, *separator);
  const int64_t count = to_int64(cx, factor);
  if (count < 0) raise(cx, Builtin::ArgumentError, "negative argument");
  const size_t total = checked_array_size(cx, __int128_t{count} * self.size());
  Array& result = Array::unfilled(cx, total);
  Value* elements = result.mutable_elements(cx).data();
  if (total > 0) std::ranges::copy(self.elements(), elements);
  for (size_t done = self.size(); done < total; done *= 2)
    std::copy_n(elements, std::min(done, total - done), elements + done);
  return result;
}

// The part of `initialize` that needs no block. Returns the size, or nil if it copied another array.
Value prepare(Context& cx, Array& self, Value size_or_array, bool may_copy, Value filler, bool fills) {
  check_frozen(cx, self);
  if (Array* other = may_copy && !size_or_array.is_fixnum() ? try_to_ary(cx, size_or_array) : nullptr) {
    self.assign(cx, *other);
    return nil;
  }
  const int64_t wanted = to_int64(cx, size_or_array);
  if (wanted < 0) raise(cx, Builtin::ArgumentError, "negative array size");
  const size_t count = checked_array_size(cx, wanted, "array size too big");
  if (!self.empty()) self.resize(cx, 0);
  if (fills)
    fill_values(self.extend(cx, count), filler);
  else
    self.reserve(cx, count);
  return Value::fixnum(wanted);
}

size_t size_of(Context& /*cx*/, Value /*self*/, Array& array) { return array.size(); }
// Moves a window of `length` elements on by one. Gives a copy of it once it is full.
Array* slide(Context& cx, Value /*self*/, Array& window, Value element, int64_t length) {
  if (std::cmp_equal(window.size(), length)) window.drop_front(cx, 1);
  window.push(cx, element);
  return std::cmp_equal(window.size(), length) ? &window.duplicate(cx) : nullptr;
}

Array& copy_of(Context& cx, Value /*self*/, Array& array) { return array.duplicate(cx); }
Array& with_room_for(Context& cx, Value /*self*/, Array& array) { return Array::with_capacity(cx, array.size()); }
Array& with_capacity(Context& cx, Value /*self*/, int64_t capacity) { return Array::with_capacity(cx, capacity); }
Array& append_rest(Context& cx, Value /*self*/, Array& array, Array& source, int64_t start) {
  std::ranges::copy(source.elements().subspan(start), array.extend(cx, source.size() - start).begin());
  return array;
}
void store(Context& cx, Value /*self*/, Array& array, int64_t index, Value element) { array.set(cx, index, element); }

constexpr MethodDefinition class_methods[] = {
    intrinsic<start_new>("new"),
    method<from_elements>("[]"),
    method<try_convert_array>("try_convert"),
};

constexpr MethodDefinition methods[] = {
    method<replace>("replace"),
    private_method<replace>("initialize_copy"),
    method<clear>("clear"),
    method<freeze>("freeze"),
    method<size>("length", "size"),
    method<is_empty>("empty?"),
    method<itself>("to_ary", "deconstruct"),
    method<to_a>("to_a"),
    method<append>("<<"),
    method<push>("push", "append"),
    method<unshift>("unshift", "prepend"),
    method<first>("first"),
    method<last>("last"),
    method<pop>("pop"),
    method<shift>("shift"),
    method<take>("take"),
    method<drop>("drop"),
    method<concat>("concat"),
    method<plus>("+"),
    method<times>("*"),
};

constexpr MethodDefinition primitives[] = {
    method<with_capacity>("array_with_capacity"),
    method<append_rest>("array_append_rest"),
    method<prepare>("array_prepare"),
    method<size_of>("array_size"),
    method<copy_of>("array_copy"),
    method<slide>("array_slide"),
    method<store>("array_store"),
    method<replace>("array_replace"),
    method<with_room_for>("array_with_room_for"),
    method<drop>("array_drop"),
    method<take>("array_take"),
};

}  // namespace

void define_array(Context& cx) {
  Module& array = cx.builtin(Builtin::Array);
  array.allocator = allocate_array;
  include_module(cx, array, cx.builtin(Builtin::Enumerable));
  define_singleton_methods(cx, array, class_methods);
  define_methods(cx, array, methods);
  define_primitives(cx, primitives);
  define_array_indexing(cx);
  define_array_reshaping(cx);
  define_array_comparisons(cx);
  define_array_set_operations(cx);
  define_array_sorting(cx);
  define_array_extremes(cx);
  define_array_text(cx);
  define_array_random(cx);
}

}  // namespace carmine
