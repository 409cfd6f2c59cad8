#include "vm/objects/array.h"

#include <algorithm>

#include "vm/errors.h"

namespace carmine {
namespace {

constexpr size_t least_shared = 32;

bool overlaps(std::span<const Value> part, std::span<const Value> whole) {
  return part.data() >= whole.data() && part.data() < whole.data() + whole.size();
}

}  // namespace

Array& Array::with_capacity(Context& cx, size_t capacity) {
  const size_t embedded = capacity <= most_embedded ? capacity : 0;
  Array& array = embed(cx, cx.free_lists.take(heap::FreeLists::Objects, cell_size(embedded)), embedded, {});
  if (capacity > most_embedded) array.move_to_new_storage(cx, 0, capacity);
  return array;
}

Array& Array::unfilled(Context& cx, size_t size) {
  Array& array = with_capacity(cx, size <= most_embedded ? size : 0);
  if (size > most_embedded) array.move_to_new_storage(cx, 0, size, size);
  array.shape = static_cast<uint32_t>(size);
  return array;
}

Array& Array::create(Context& cx, std::span<const Value> elements) {
  if (elements.size() <= most_embedded)
    return embed(cx, cx.free_lists.take(heap::FreeLists::Objects, cell_size(elements.size())), elements.size(),
                 elements);
  Array& array = unfilled(cx, elements.size());
  std::ranges::copy(elements, array.data_);
  return array;
}

Array& Array::view_of(Context& cx, std::span<Value> values) {
  Array& view = embed(cx, cx.free_lists.take(heap::FreeLists::Objects, cell_size(0)), 0, {});
  view.data_ = view.storage_ = values.data();
  view.capacity_ = view.shape = static_cast<uint32_t>(values.size());
  view.flags = Frozen | Shared;
  return view;
}

void Array::move_to_new_storage(Context& cx, size_t room_before, size_t capacity, size_t added) {
  if (capacity > max_size) raise(cx, Builtin::ArgumentError, "array size too big");
  capacity = std::min((capacity + 1) & ~size_t{1}, max_size);
  Value* storage = allocate_values(cx, room_before + capacity, room_before == 0 ? size() + added : 0);
  storage[0] = false_value;
  std::ranges::copy(elements(), storage + room_before);
  storage_ = storage;
  data_ = storage + room_before;
  capacity_ = capacity;
  flags &= ~(Embedded | Shared);
}

void Array::reallocate(Context& cx, size_t wanted, size_t added) {
  check_frozen(cx, *this);
  const size_t roomy = std::min(size() < 1024 ? 2 * size() : size() + size() / 2, max_size);
  move_to_new_storage(cx, 0, std::max({wanted, wanted > size() ? roomy : size(), size_t{8}}), added);
}

void Array::share(Array& other, size_t start, size_t length) {
  storage_ = other.storage_;
  data_ = other.data_ + start;
  capacity_ = length;
  shape = static_cast<uint32_t>(length);
  flags = (flags & ~Embedded) | Shared;
  other.flags |= Shared;
}

// Sharing makes the next change copy it all, so it starts once slices have copied half as much, or are very many.
bool Array::is_worth_sharing(size_t length) {
  if (length < least_shared) return false;
  if (!is_writable()) return true;
  const size_t copied = detail + std::max<size_t>(2 * length * UINT8_MAX / size(), 1);
  detail = copied < UINT8_MAX ? static_cast<uint8_t>(copied) : 0;
  return copied >= UINT8_MAX;
}

Array& Array::slice(Context& cx, size_t start, size_t length) {
  if (!is_worth_sharing(length)) return create(cx, elements().subspan(start, length));
  Array& part = create(cx);
  part.share(*this, start, length);
  return part;
}

void Array::resize(Context& cx, size_t new_size) {
  check_frozen(cx, *this);
  if (new_size > size()) reserve(cx, new_size);
  // What is cut off is cleared too, or it would stay alive.
  if (is_writable()) std::fill(data_ + std::min(size(), new_size), data_ + std::max(size(), new_size), nil);
  shape = static_cast<uint32_t>(new_size);
}

void Array::splice(Context& cx, size_t start, size_t length, std::span<const Value> values) {
  if (overlaps(values, elements())) values = create(cx, values).elements();
  const size_t new_size = size() - length + values.size();
  if (!is_writable() || new_size > capacity()) reallocate(cx, new_size, new_size - std::min(new_size, size()));
  if (length != values.size())
    std::memmove(data_ + start + values.size(), data_ + start + length, (size() - start - length) * sizeof(Value));
  std::ranges::copy(values, data_ + start);
  if (new_size < size()) return resize(cx, new_size);
  shape = static_cast<uint32_t>(new_size);
}

void Array::drop_front(Context& cx, size_t count) {
  if ((flags & Embedded) != 0) return splice(cx, 0, count, {});
  check_frozen(cx, *this);
  if (is_writable()) std::fill_n(data_, count, nil);
  data_ += count;
  capacity_ -= count;
  shape -= static_cast<uint32_t>(count);
}

void Array::prepend(Context& cx, std::span<const Value> values) {
  if (size() + values.size() < least_shared || size() + values.size() > max_size / 2 || overlaps(values, elements()))
    return splice(cx, 0, 0, values);
  check_frozen(cx, *this);
  if ((flags & (Embedded | Shared)) != 0 || static_cast<size_t>(data_ - storage_) < values.size())
    move_to_new_storage(cx, values.size() + size() / 2, size() + size() / 4);
  data_ -= values.size();
  capacity_ += values.size();
  shape += static_cast<uint32_t>(values.size());
  std::ranges::copy(values, data_);
}

void Array::assign(Context& cx, Array& other) {
  check_frozen(cx, *this);
  if (&other == this) return;
  if (other.size() >= least_shared) return share(other, 0, other.size());
  resize(cx, 0);
  append(cx, other.elements());
}

}  // namespace carmine
