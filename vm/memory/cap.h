#pragma once

#include "vm/concurrency/visit.h"

namespace carmine::heap {

// A limit on what one engine keeps alive. All engines share one heap, so it counts what this one allocates, and
// measures what it reaches whenever that could have passed the limit.
class Cap {
 public:
  explicit Cap(size_t limit) : limit_(limit) {}

  void charge(Context& cx, size_t size) {
    if (size <= allowance_) [[likely]] {
      allowance_ -= size;
    } else {
      review(cx, size);
    }
  }

 private:
  void review(Context& cx, size_t wanted);

  size_t limit_;
  size_t allowance_ = 0;
};

// Call before allocating. It stops the running engine if that would pass its cap.
inline size_t charged(size_t size) {
  if (Context* cx = running_engine; cx != nullptr && cx->heap_cap != nullptr) [[unlikely]]
    cx->heap_cap->charge(*cx, size);
  return size;
}

}  // namespace carmine::heap
