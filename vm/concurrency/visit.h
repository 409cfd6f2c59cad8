#pragma once

#include "vm/concurrency/fiber.h"

namespace carmine {

// The innermost engine that the calling thread is in, for code that is given no Context.
extern constinit thread_local Context* running_engine;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// The one that the calling code is on: its thread's, or that of a fiber of the running engine.
MachineStack current_machine_stack();

// While it lives, the engine runs on the calling thread and on its present stack.
class Visit {
 public:
  explicit Visit(Context& cx);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

 private:
  Context& cx_;
  Context* outer_engine_;
  MachineStack former_stack_;
};

}  // namespace carmine
