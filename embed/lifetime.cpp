#include "embed/lifetime.h"

#include <mutex>
#include <stdexcept>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/object_space/object_space.h"
#include "core/process/signals.h"
#include "stdlib/extensions.h"
#include "support/scope_exit.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

void register_with_heap(bool is_alone) {
  // The first thread has to allow the others before they join.
  static std::mutex one_at_a_time;
  const std::scoped_lock guard(one_at_a_time);
  thread_local const heap::ThreadScope scope;
  if (!is_alone) heap::allow_threads();
}

Lifetime::Lifetime(bool owns_process, bool is_confined) : cx(Context::create(owns_process)) {
  const Visit visit(cx);
  register_extensions(cx, is_confined);
  if (finishes(cx, [&] { boot_core(cx, is_confined); })) return;
  report_exception(cx, cx.fiber->unwind.value);
  throw std::runtime_error("the core could not be set up");
}

Lifetime::~Lifetime() {
  {
    const Visit visit(cx);
    cx.heap_cap = nullptr;
    request_stop(cx, StopReason::Requested);
    await_other_threads(cx);
    resume_collection(cx);
    restore_signal_handlers(cx);
  }
  Context::destroy(cx);
}

void await_other_threads(Context& cx) {
  cx.thread->ignores_stop = true;
  const ScopeExit heed([&] {
    cx.thread->ignores_stop = false;
    restore_stack_limit(cx);
  });
  end_other_threads(cx);
}

}  // namespace carmine
