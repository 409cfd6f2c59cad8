#pragma once

#include "vm/context.h"

// Signals belong to the whole process, so one engine at a time receives them: the last one that asked.
namespace carmine {

// Has SIGINT, SIGTERM and their like raise exceptions in this engine, and a broken pipe fail rather than kill. It also
// installs the crash report.
void install_default_signal_handlers(Context& cx);
// Call before the engine is destroyed. It gives back every handler that the engine replaced.
void restore_signal_handlers(Context& cx);
void reset_signals_after_fork(Context& cx);
// Whether the current thread is inside a `trap` block.
bool is_running_trap(Context& cx);
// That of `trap("EXIT")`, if there is one.
void run_exit_trap(Context& cx);

// While it lives, a write to a broken pipe only fails, even in a host that SIGPIPE would kill.
class BrokenPipeGuard {
 public:
  BrokenPipeGuard();
  BrokenPipeGuard(const BrokenPipeGuard&) = delete;
  BrokenPipeGuard& operator=(const BrokenPipeGuard&) = delete;
  ~BrokenPipeGuard();

 private:
  bool has_blocked_ = false;
};

void define_signals(Context& cx);

}  // namespace carmine
