#pragma once

#include "vm/context.h"
#include "vm/memory/recycling.h"

namespace carmine {

// As `allocate_values`, for a caller that sets the first `overwritten` of them at once.
inline Value* allocate_storage(Context& cx, size_t count, size_t overwritten) {
  const size_t size = count * sizeof(Value);
  void* block = heap::is_recyclable(size) ? heap::try_recycling(size, overwritten * sizeof(Value)) : nullptr;
  return block != nullptr ? static_cast<Value*>(block) : allocate_values(cx, count);
}

}  // namespace carmine
