#pragma once

#include "vm/context.h"

namespace carmine {

// As `without_lock`, for work that any thread can do and that ends by itself. A Fiber scheduler's
// `blocking_operation_wait` may run other fibers meanwhile. If that raises, the work is either whole or not begun.
void run_offloaded(Context& cx, void (*work)(void*), void* argument);
template <typename Work>
void offload(Context& cx, Work work) {
  run_offloaded(cx, [](void* argument) { (*static_cast<Work*>(argument))(); }, &work);
}

}  // namespace carmine
