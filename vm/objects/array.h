#pragma once

#include <initializer_list>
#include <span>

#include "vm/context.h"

namespace carmine {

// Every function that changes an array checks that it is not frozen, and may move its elements. So may any Ruby code.
// The header's `shape` holds the size, and `fields` points to another object that holds the instance variables.
// Its `detail` measures how much slices have copied.
struct Array : ObjectOfType<Type::Array> {
  static constexpr size_t max_size = UINT32_MAX;
  static constexpr size_t most_embedded = 12;

  // The size of the cell that holds so many elements inside it, and the array in such a fresh cell.
  static constexpr size_t cell_size(size_t capacity) {
    return (32 + (capacity < 2 ? 2 : capacity) * sizeof(Value) + 15) & ~size_t{15};
  }
  static Array& embed(Context& cx, void* cell, size_t capacity, std::span<const Value> elements) {
    auto& array = *static_cast<Array*>(cell);
    array.klass = &cx.builtin(Builtin::Array);
    array.header() = uint64_t{elements.size()} << 32 | (cell_size(capacity) - 32) / sizeof(Value) << 24 |
                     Embedded << 8 | static_cast<uint8_t>(Type::Array);
    array.data_ = reinterpret_cast<Value*>(&array.storage_);
    for (size_t i = 0; i < elements.size(); ++i) array.data_[i] = elements[i];
    return array;
  }

  static Array& with_capacity(Context& cx, size_t capacity);
  // The caller must set its elements before anything else looks at them.
  static Array& unfilled(Context& cx, size_t size);
  static Array& create(Context& cx, std::span<const Value> elements = {});
  static Array& of(Context& cx, std::initializer_list<Value> elements) {
    return create(cx, {elements.begin(), elements.size()});
  }

  // A frozen array that shows values which lie elsewhere, at the start of a block on the heap.
  static Array& view_of(Context& cx, std::span<Value> values);

  size_t size() const { return shape; }
  bool empty() const { return shape == 0; }
  Value operator[](size_t index) const { return data_[index]; }
  std::span<const Value> elements() const { return {data_, size()}; }
  // As `[]`: counts from the end if negative, and is nil outside.
  Value at(int64_t index) const {
    const uint64_t position = index < 0 ? index + size() : index;
    return position < size() ? data_[position] : nil;
  }

  // These two give a plain Array. A long one shares this one's storage.
  Array& duplicate(Context& cx) { return slice(cx, 0, size()); }
  Array& slice(Context& cx, size_t start, size_t length);

  bool is_writable() const { return (flags & (Frozen | Shared)) == 0; }
  std::span<Value> mutable_elements(Context& cx) {
    if (!is_writable()) [[unlikely]]
      reallocate(cx, size());
    return {data_, size()};
  }
  void reserve(Context& cx, size_t wanted) {
    if (!is_writable() || wanted > capacity()) [[unlikely]]
      reallocate(cx, wanted);
  }
  // These two do nothing, and return false, unless they can do it without a call.
  bool try_set(uint64_t index, Value value) {
    if (!is_writable() || index >= size()) return false;
    data_[index] = value;
    return true;
  }
  bool try_push(Value value) {
    if (!is_writable() || size() == capacity()) return false;
    data_[shape++] = value;
    return true;
  }
  void push(Context& cx, Value value) {
    reserve(cx, size() + 1);
    data_[shape++] = value;
  }
  // Pads with nil if the index lies past the end.
  void set(Context& cx, size_t index, Value value) {
    if (index >= size()) resize(cx, index + 1);
    mutable_elements(cx)[index] = value;
  }
  void resize(Context& cx, size_t new_size);
  // Adds `count` elements, which the caller must set before anything else looks at them.
  std::span<Value> extend(Context& cx, size_t count) {
    if (!is_writable() || size() + count > capacity()) reallocate(cx, size() + count, count);
    shape += static_cast<uint32_t>(count);
    return {data_ + size() - count, count};
  }
  // Puts `values`, which may be part of this array, in place of `length` elements.
  void splice(Context& cx, size_t start, size_t length, std::span<const Value> values);
  void append(Context& cx, std::span<const Value> values) { splice(cx, size(), 0, values); }
  // Both take amortised constant time for each element.
  void drop_front(Context& cx, size_t count);
  void prepend(Context& cx, std::span<const Value> values);
  // As `replace`.
  void assign(Context& cx, Array& other);

 private:
  size_t capacity() const { return (flags & Embedded) != 0 ? inline_capacity : capacity_; }
  // The caller is about to set `added` more elements, whose places need no clearing.
  void reallocate(Context& cx, size_t wanted, size_t added = 0);
  void move_to_new_storage(Context& cx, size_t room_before, size_t capacity, size_t added = 0);
  bool is_worth_sharing(size_t length);
  void share(Array& other, size_t start, size_t length);

  Value* data_;
  Value* storage_;   // The start of the block that `data_` lies in. Embedded elements start here instead.
  size_t capacity_;  // From `data_` on.
};

}  // namespace carmine
