#include "vm/concurrency/visit.h"

#include <pthread.h>

#include <algorithm>

#include "vm/memory/collector.h"

namespace carmine {
namespace {

MachineStack find_thread_stack() {
  GC_stack_base base{};
  void* handle = GC_get_my_stackbottom(&base);
  // Asking fails when memory has run out, and the thread then makes do with as little as a fiber has.
  size_t size = 4 * machine_stack_margin;
  void* lowest = static_cast<char*>(base.mem_base) - size;
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  // An unlimited stack would use up the memory before it overflowed.
  const size_t usable = std::min(size, size_t{256} << 20);
  const size_t margin = std::min(2 * machine_stack_margin, size / 2);
  return {base.mem_base, reinterpret_cast<uintptr_t>(lowest) + size - usable + margin, handle};
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
[[gnu::tls_model("initial-exec")]] constinit thread_local Context* running_engine = nullptr;
[[gnu::tls_model("initial-exec")]] constinit thread_local MachineStack own_machine_stack{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void Visit::move_in() {
  if (own_machine_stack.base == nullptr) own_machine_stack = find_thread_stack();
  if (cx_.fiber->catcher != nullptr) former_stack_ = machine_stack_of(cx_);
  move_to_machine_stack(cx_, outer_engine_ != nullptr ? machine_stack_of(*outer_engine_) : own_machine_stack);
}

}  // namespace carmine
