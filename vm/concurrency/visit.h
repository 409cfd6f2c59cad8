#pragma once

#include "vm/concurrency/fiber.h"
#include "vm/concurrency/thread.h"

namespace carmine {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
// The innermost engine that the calling thread is in, for code that is given no Context.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Context* running_engine;
// All zeros until the thread first visits an engine.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local MachineStack own_machine_stack;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

// While it lives, the engine runs on the calling thread and on its present stack, which may be that of another
// engine's fiber.
class Visit {
 public:
  explicit Visit(Context& cx) : cx_(cx), outer_engine_(std::exchange(running_engine, &cx)) {
    if (outer_engine_ != &cx && (outer_engine_ != nullptr || !is_on_own_stack())) [[unlikely]]
      move_in();
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (former_stack_) [[unlikely]]
      move_to_machine_stack(cx_, *former_stack_);
    running_engine = outer_engine_;
  }

 private:
  bool is_on_own_stack() const {
    return own_machine_stack.base != nullptr && cx_.machine_stack_limit == own_machine_stack.limit &&
           cx_.thread->collector_handle == own_machine_stack.collector_handle;
  }
  void move_in();

  Context& cx_;
  Context* outer_engine_;
  std::optional<MachineStack> former_stack_;  // If an earlier visit is still using it.
};

}  // namespace carmine
