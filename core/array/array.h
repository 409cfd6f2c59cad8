#pragma once

#include <algorithm>

#include "vm/binding.h"

namespace carmine {

void define_array_indexing(Context& cx);
void define_array_reshaping(Context& cx);
void define_array_comparisons(Context& cx);
void define_array_set_operations(Context& cx);
void define_array_sorting(Context& cx);
void define_array_extremes(Context& cx);
void define_array_text(Context& cx);
void define_array_random(Context& cx);

// As `Array#join`, where `separator` may be nil.
String& join_array(Context& cx, Array& array, Value separator);

// The two may be the same array, and are equally long. Ruby code must not be able to reach either.
Array& sorted_by_keys(Context& cx, Array& values, Array& keys, Block compare);
// As `min(count)` if `sign` is -1, and as `max(count)` if it is 1.
Array& extreme_elements(Context& cx, const Array& array, int64_t count, int sign, Block compare);

// The size of an array that is about to be made. Raises ArgumentError with `message` if none can be so large.
inline size_t checked_array_size(Context& cx, __int128_t size, const char* message = "argument too big") {
  if (size > Array::max_size) raise(cx, Builtin::ArgumentError, message);
  return static_cast<size_t>(size);
}

// For a loop that writes fresh storage. The processor's own prefetching starts again at each page.
inline void prefetch_ahead_of(const Value* place) {
  constexpr uintptr_t distance = 1536;
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(place) + distance), 1);
}

inline void fill_values(std::span<Value> places, Value filler) {
  constexpr size_t line = 8;
  size_t i = 0;
  for (; i + line <= places.size(); i += line) {
    prefetch_ahead_of(&places[i]);
    std::fill_n(reinterpret_cast<uint64_t*>(&places[i]), line, filler.bits());  // GCC vectorises words, not Values.
  }
  std::ranges::fill(places.subspan(i), filler);
}

// Visits the elements while `visit` runs Ruby code that may resize the array.
template <typename Visit>
void for_each_element(const Array& array, Visit visit) {
  for (size_t i = 0; i < array.size(); ++i) visit(array[i]);
}

}  // namespace carmine
