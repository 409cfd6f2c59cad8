#pragma once

#include "vm/binding.h"

namespace carmine {

void define_array_indexing(Context& cx);
void define_array_reshaping(Context& cx);
void define_array_comparisons(Context& cx);
void define_array_set_operations(Context& cx);
void define_array_sorting(Context& cx);
void define_array_text(Context& cx);
void define_array_random(Context& cx);

// As `Array#join`, where `separator` may be nil.
String& join_array(Context& cx, Array& array, Value separator);

// The size of an array that is about to be made. Raises ArgumentError with `message` if none can be so large.
inline size_t checked_array_size(Context& cx, __int128_t size, const char* message = "argument too big") {
  if (size > Array::max_size) raise(cx, Builtin::ArgumentError, message);
  return static_cast<size_t>(size);
}

// Visits the elements while `visit` runs Ruby code that may resize the array.
template <typename Visit>
void for_each_element(const Array& array, Visit visit) {
  for (size_t i = 0; i < array.size(); ++i) visit(array[i]);
}

}  // namespace carmine
