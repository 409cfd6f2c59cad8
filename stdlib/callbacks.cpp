#include "stdlib/callbacks.h"

#include "support/scope_exit.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

struct LibraryCall {
  Context& cx;
  Value subject;
  bool is_unwinding = false;
};

// It is null while Ruby code runs, so neither another fiber nor a finalizer ever finds it set.
thread_local LibraryCall* current_call = nullptr;

}  // namespace

void Callbacks::allow(Context& cx, Value subject, void (*library_call)(void*), void* work) {
  LibraryCall call{cx, subject};
  current_call = &call;
  const ScopeExit done([] { current_call = nullptr; });
  library_call(work);
  if (call.is_unwinding) throw Unwinding{};
}

bool Callbacks::are_allowed() { return current_call != nullptr; }

bool Callbacks::run(void (*body)(Context&, Value, void*), void* work) {
  if (current_call == nullptr || current_call->is_unwinding) return false;
  LibraryCall& call = *std::exchange(current_call, nullptr);
  call.is_unwinding = !finishes(call.cx, [&] { body(call.cx, call.subject, work); });
  current_call = &call;
  return !call.is_unwinding;
}

}  // namespace carmine
