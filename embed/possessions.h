#pragma once

#include <memory>

#include "vm/context.h"
#include "vm/memory/inspection.h"

namespace carmine {

struct Possession {
  heap::WeakCell* holder;
  std::shared_ptr<void> object;
};

// The host's objects and functions that Ruby holds. A finalizer would destroy them on any thread, inside any
// allocation, so the engine looks for the unreachable ones itself, at times when the host's code may run.
class Possessions {
 public:
  explicit Possessions(Context& cx) : list_(cx.state<Vector<Possession*>>()) {}

  // Keeps the object for as long as the heap's block `holder` lives.
  Possession& add(void* holder, std::shared_ptr<void> object);
  void release_unreachable() {
    if (!list_.empty() && collections_seen_ != heap::collection_count()) sweep();
  }
  // Last first.
  void release_all();

 private:
  void sweep();

  Vector<Possession*>& list_;
  size_t collections_seen_ = 0;
};

}  // namespace carmine
