#include "vm/memory/cap.h"

#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "vm/classes/module.h"
#include "vm/concurrency/thread.h"
#include "vm/interpreter/unwinding.h"
#include "vm/memory/collector.h"
#include "vm/memory/inspection.h"
#include "vm/memory/recycling.h"

namespace carmine::heap {
namespace {

// What a stopping engine may still take, since most small allocations are made where nothing may be thrown.
constexpr size_t grace = size_t{256} << 10;

// Adds up the blocks that an engine reaches. It needs the collector's lock, so that none is freed meanwhile.
class Census {
 public:
  explicit Census(Context& cx) : cx_(cx) { owned_classes_[&cx.builtin(Builtin::BasicObject)] = true; }

  void add_root(void* block) { add(block, GC_size(block)); }

  [[gnu::no_sanitize_address]] void add_stack(std::span<void* const> words) {
    total_ += words.size_bytes();
    for (void* word : words) reach(GC_base(word));
  }

  // It gives up once it has passed `most`.
  size_t finish(size_t most) {
    while (!pending_.empty() && total_ <= most) {
      const std::span<void* const> words = pending_.back();
      pending_.pop_back();
      for (void* word : words)
        if (is_block(word)) reach(word);
    }
    return total_;
  }

 private:
  static bool is_block(void* word) {
    return word != nullptr && reinterpret_cast<uintptr_t>(word) % 16 == 0 && GC_base(word) == word;
  }

  void add(void* block, size_t size) {
    total_ += size;
    pending_.emplace_back(static_cast<void**>(block), size / sizeof(void*));
  }

  void reach(void* block) {
    if (block == nullptr || !seen_.insert(block).second) return;
    size_t size = 0;
    const int kind = GC_get_kind_and_size(block, &size);
    if (kind == object_kind()) {
      if (is_owned(static_cast<Object*>(block)->klass)) add(block, size);
    } else if (kind == GC_I_NORMAL || kind == recycled_kind_) {
      add(block, size);
    } else if (kind == stacks_kind() && belongs_to(*static_cast<Stacks*>(block), cx_)) {
      for (const std::span<void* const> words : words_in_use(*static_cast<Stacks*>(block))) add_stack(words);
    } else {
      total_ += size;
    }
  }

  // A stale word on a stack can lead to a blank cell, or into another engine.
  bool is_owned(Module* klass) {
    std::vector<Module*> chain;
    for (; !owned_classes_.contains(klass); klass = klass->superclass) {
      owned_classes_[klass] = false;
      if (!is_block(klass) || GC_get_kind_and_size(klass, nullptr) != object_kind() || !Module::describes(*klass))
        return false;
      chain.push_back(klass);
    }
    const bool is_own = owned_classes_[klass];
    for (Module* each : chain) owned_classes_[each] = is_own;
    return is_own;
  }

  Context& cx_;
  int recycled_kind_ = recycled_kind();  // Making it takes the lock.
  size_t total_ = 0;
  std::vector<std::span<void* const>> pending_;
  std::unordered_set<void*> seen_;
  std::unordered_map<Module*, bool> owned_classes_;
};

[[gnu::noinline]] size_t measure(Context& cx, size_t most) {
  Census census(cx);
  CollectorLock collector;
  const std::scoped_lock guard(collector);
  census.add_root(&cx);
  census.add_stack({static_cast<void**>(__builtin_frame_address(0)), static_cast<void**>(machine_stack_of(cx).base)});
  return census.finish(most);
}

}  // namespace

void Cap::review(Context& cx, size_t wanted) {
  __builtin_unwind_init();  // Puts the registers on the stack.
  const bool was_stopping = cx.stop_reason == StopReason::HeapCap;
  const size_t needed = was_stopping || wanted > limit_ ? SIZE_MAX : wanted + measure(cx, limit_);
  if (needed <= limit_) {
    allowance_ = std::max(limit_ - needed, limit_ / 8);
    return;
  }
  allowance_ = grace;
  request_stop(cx, StopReason::HeapCap);
  if (was_stopping || wanted > grace) terminate_fiber(cx);
}

}  // namespace carmine::heap
