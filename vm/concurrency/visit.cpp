#include "vm/concurrency/visit.h"

#include <pthread.h>

#include <algorithm>

#include "vm/memory/collector.h"

namespace carmine {
namespace {

MachineStack find_thread_stack() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  GC_stack_base base{};
  void* handle = GC_get_my_stackbottom(&base);
  // An unlimited stack would use up the memory before it overflowed.
  const size_t usable = std::min(size, size_t{256} << 20);
  const size_t margin = std::min(2 * machine_stack_margin, size / 2);
  return {base.mem_base, reinterpret_cast<uintptr_t>(lowest) + size - usable + margin, handle};
}

}  // namespace

constinit thread_local Context* running_engine = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

MachineStack current_machine_stack() {
  if (running_engine != nullptr) return machine_stack_of(*running_engine);
  constinit thread_local MachineStack own{};
  return own.base != nullptr ? own : own = find_thread_stack();
}

Visit::Visit(Context& cx) : cx_(cx), outer_engine_(running_engine), former_stack_(machine_stack_of(cx)) {
  move_to_machine_stack(cx, current_machine_stack());
  running_engine = &cx;
}

Visit::~Visit() {
  move_to_machine_stack(cx_, former_stack_);
  running_engine = outer_engine_;
}

}  // namespace carmine
