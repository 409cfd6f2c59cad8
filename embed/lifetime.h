#pragma once

#include "vm/concurrency/visit.h"

namespace carmine {

// Lets the calling thread use the heap until it ends. A program that `is_alone` in its process spares the collector
// its locks until it starts a thread.
void register_with_heap(bool is_alone);
inline void join_heap(bool is_alone = false) {
  if (own_machine_stack.base == nullptr) [[unlikely]]
    register_with_heap(is_alone);
}

// A Context with the core and the extensions.
class Lifetime {
 public:
  Lifetime(bool owns_process, bool is_confined);
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime();

  Context& cx;
};

// Returns when all threads but the main one have ended, which is soon if the engine is stopping.
void await_other_threads(Context& cx);

}  // namespace carmine
