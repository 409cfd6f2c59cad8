#include "core/fiber/offloading.h"

#include <unistd.h>

#include <cerrno>

#include "core/fiber/scheduler.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

struct BlockingOperation : NativeObject<BlockingOperation> {
  enum class State : uint8_t { Waiting, Running, Over };

  Fiber* owner = nullptr;  // The work uses its stack.
  void (*work)(void*) = nullptr;
  void* argument = nullptr;
  int error = 0;
  State state = State::Waiting;
};

struct Offloading {
  Module* operation_class;
};

void perform(Context& cx, BlockingOperation& self) {
  if (self.state != BlockingOperation::State::Waiting)
    raise(cx, Builtin::RuntimeError, "Blocking operation has already been executed!");
  self.state = BlockingOperation::State::Running;
  run_without_lock(cx, self.work, self.argument);
  self.error = errno;
  self.state = BlockingOperation::State::Over;
}

constexpr MethodDefinition methods[] = {method<perform>("call")};

Module& operation_class(Context& cx) {
  Module*& known = cx.state<Offloading>().operation_class;
  if (known == nullptr) {
    known = &create_class(cx, cx.builtin(Builtin::Object));
    known->allocator = nullptr;
    define_methods(cx, *known, methods);
  }
  return *known;
}

// Only a hook that was interrupted, or is faulty, ends before the work does.
void withdraw(Context& cx, BlockingOperation& operation) {
  while (operation.state == BlockingOperation::State::Running) without_lock(cx, [] { usleep(100); });
  operation.state = BlockingOperation::State::Over;
  errno = operation.error;
}

}  // namespace

void run_offloaded(Context& cx, void (*work)(void*), void* argument) {
  if (!has_scheduler_hook(cx, "blocking_operation_wait"_sym)) return run_without_lock(cx, work, argument);
  auto& operation = create_object<BlockingOperation>(cx, operation_class(cx));
  operation.owner = cx.fiber;
  operation.work = work;
  operation.argument = argument;
  const ScopeExit end([&] { withdraw(cx, operation); });
  call(cx, current_scheduler(cx), "blocking_operation_wait"_sym, {operation});
  if (operation.state == BlockingOperation::State::Waiting) perform(cx, operation);
}

}  // namespace carmine
