// Fibers' stacks: mapping them, showing them to the collector, and switching between them.
#include "vm/concurrency/fiber.h"

#include <cxxabi.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>

#include "vm/concurrency/thread.h"
#include "vm/errors.h"
#include "vm/interpreter/tracing.h"
#include "vm/memory/collector.h"

// Null unless the process has AddressSanitizer, as a host may whatever way Carmine was built.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* lowest, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** former_lowest, size_t* former_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, size_t size);
}

namespace carmine {

// The collector marks it with `mark_stacks`, so a fiber that nothing refers to can be collected with what it holds.
struct Stacks {
  void* free_list_link;  // The collector's.
  Context* running_in;   // Null while it does not run. If it does, the context has its frame.
  Context* engine;
  Frame* frame;
  Value* values;
  Value* values_end;
  boost::context::detail::fcontext_t suspended_at;
  void* machine_base;
  uintptr_t machine_limit;
  void* mapping;
  size_t mapping_size;
  void* sanitizer_state;
};

namespace {

namespace fcontext = boost::context::detail;

constexpr size_t root_value_stack = size_t{4} << 20;
constexpr size_t fiber_value_stack = size_t{512} << 10;
constexpr size_t fiber_machine_stack = size_t{512} << 10;
constexpr size_t most_spare_stacks = 64;

// Across all engines, since finalizers belong to none.
std::atomic<size_t> mapped_stacks = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

struct StackPool {
  Vector<Stacks*> spare;
  size_t collect_at = 1024;
};

// Frames point into the middle of Envs and of code, so every word counts as an interior pointer.
[[gnu::no_sanitize_address]] GC_ms_entry* mark_range(std::span<void* const> words, GC_ms_entry* top,
                                                     GC_ms_entry* limit) {
  for (void* const& word : words) {
    if (word < GC_least_plausible_heap_addr || word > GC_greatest_plausible_heap_addr) continue;
    if (void* block = GC_base(word)) top = GC_mark_and_push(block, top, limit, const_cast<void**>(&word));
  }
  return top;
}

GC_ms_entry* mark_stacks(GC_word* address, GC_ms_entry* top, GC_ms_entry* limit, GC_word /*environment*/) {
  for (const std::span<void* const> words : words_in_use(*reinterpret_cast<Stacks*>(address)))
    top = mark_range(words, top, limit);
  return top;
}

void unmap(Stacks& stacks) {
  stacks.frame = nullptr;
  if (stacks.mapping == nullptr) return;
  munmap(std::exchange(stacks.mapping, nullptr), stacks.mapping_size);
  --mapped_stacks;
}

// The machine stack grows down, and the value stack up, from the same point, so that they share pages.
Stacks& map_stacks(Context& cx, size_t machine_size, size_t values_size) {
  auto* stacks = static_cast<Stacks*>(GC_generic_malloc(sizeof(Stacks), stacks_kind()));
  if (stacks == nullptr) throw std::bad_alloc();
  void* mapping = mmap(nullptr, machine_size + values_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  ++mapped_stacks;
  stacks->engine = &cx;
  stacks->mapping = mapping;
  stacks->mapping_size = machine_size + values_size;
  stacks->machine_base = static_cast<char*>(mapping) + machine_size - (machine_size > 0 ? 2048 : 0);
  stacks->machine_limit = reinterpret_cast<uintptr_t>(mapping) + machine_stack_margin;
  stacks->values = static_cast<Value*>(stacks->machine_base);
  stacks->values_end = reinterpret_cast<Value*>(static_cast<char*>(mapping) + stacks->mapping_size);
  finalize_with_engine(cx, stacks, [](void* block, void* /*unused*/) { unmap(*static_cast<Stacks*>(block)); });
  return *stacks;
}

// The collector does not count stacks, so abandoned fibers would otherwise pile up.
Stacks& take_fiber_stacks(Context& cx) {
  auto& pool = cx.state<StackPool>();
  if (!pool.spare.empty()) {
    Stacks& stacks = *pool.spare.back();
    pool.spare.pop_back();
    return stacks;
  }
  if (mapped_stacks >= pool.collect_at) {
    heap::collect();
    pool.collect_at = std::max<size_t>(1024, 2 * mapped_stacks);
  }
  return map_stacks(cx, fiber_machine_stack, fiber_value_stack);
}

void adopt(Fiber& fiber, Stacks& stacks) {
  auto* base = reinterpret_cast<Frame*>(stacks.values);
  *base = {nullptr, nullptr, nullptr, nullptr, nullptr, base->operands(), nullptr};
  stacks.frame = base;
  fiber.stacks = &stacks;
  fiber.stack_end = stacks.values_end - stack_slack;
}

void tell_sanitizer_of_switch(Fiber& from, const Stacks& to) {
  const uintptr_t lowest = to.machine_limit - machine_stack_margin;
  __sanitizer_start_switch_fiber(from.state == Fiber::State::Finished ? nullptr : &from.stacks->sanitizer_state,
                                 reinterpret_cast<void*>(lowest),
                                 reinterpret_cast<uintptr_t>(to.machine_base) - lowest);
}

// The other half of `jump`, on the new stack.
void arrive(fcontext::transfer_t arrival) {
  Fiber& previous = *static_cast<Fiber*>(arrival.data);
  Context& cx = *previous.stacks->engine;
  if (__sanitizer_finish_switch_fiber != nullptr) [[unlikely]]
    __sanitizer_finish_switch_fiber(std::exchange(cx.fiber->stacks->sanitizer_state, nullptr), nullptr, nullptr);
  previous.stacks->suspended_at = arrival.fctx;
  cx.fiber->stacks->suspended_at = nullptr;
  GC_alloc_unlock();
  if (previous.state != Fiber::State::Finished) return;
  Vector<Stacks*>& spare = cx.state<StackPool>().spare;
  if (spare.size() == most_spare_stacks) return previous.release_stacks();
  previous.stacks->frame = nullptr;
  spare.push_back(std::exchange(previous.stacks, nullptr));
}

// No collection may see one stack's pointer with another's base, so the allocation lock is held across the jump.
void jump(Context& cx, Fiber& target, bool starts) {
  Fiber& current = *cx.fiber;
  GC_stack_base base{target.stacks->machine_base};
  GC_alloc_lock();
  current.leave(cx);
  target.enter(cx);
  GC_set_stackbottom(cx.thread->collector_handle, &base);
  if (__sanitizer_start_switch_fiber != nullptr) [[unlikely]]
    tell_sanitizer_of_switch(current, *target.stacks);
  // `jump_fcontext` comes back without a return instruction, after which the processor mispredicts every real one.
  arrive(starts ? fcontext::jump_fcontext(target.stacks->suspended_at, &current)
                : fcontext::ontop_fcontext(target.stacks->suspended_at, &current,
                                           [](fcontext::transfer_t from) { return from; }));
}

void run_fiber(fcontext::transfer_t arrival) {
  Context& cx = *static_cast<Fiber*>(arrival.data)->stacks->engine;
  arrive(arrival);
  Fiber& fiber = *cx.fiber;
  Fiber& next = fiber.body(cx, fiber);
  fiber.state = Fiber::State::Finished;
  next.state = Fiber::State::Running;
  jump(cx, next, false);
}

// The C++ runtime keeps the exceptions being handled for each thread, but they belong to a stack.
struct ExceptionsInFlight {
  void* caught;
  unsigned int uncaught;
};

ExceptionsInFlight& exceptions_in_flight() { return *reinterpret_cast<ExceptionsInFlight*>(abi::__cxa_get_globals()); }

}  // namespace

int stacks_kind() {
  static const int kind =
      static_cast<int>(GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark_stacks), 0), 0, 1));
  return kind;
}

bool belongs_to(const Stacks& stacks, const Context& cx) { return stacks.engine == &cx; }

// Another engine's collection can stop a thread anywhere, so its saved `sp` may be stale, or not set at all.
std::array<std::span<void* const>, 2> words_in_use(const Stacks& stacks) {
  auto between = [](void* first, void* last) {
    return std::span(static_cast<void**>(first), static_cast<void**>(last));
  };
  Frame* frame = stacks.running_in != nullptr ? stacks.running_in->frame : stacks.frame;
  if (frame == nullptr) return {};
  Value* end = frame->operands() + (stacks.running_in != nullptr ? stacks.running_in->deepest_operand_stack : 0);
  if (frame->sp > end && frame->sp <= stacks.values_end) end = frame->sp;
  return {between(stacks.values, std::clamp(end, stacks.values, stacks.values_end)),
          between(stacks.suspended_at, stacks.suspended_at != nullptr ? stacks.machine_base : nullptr)};
}

MachineStack machine_stack_of(const Context& cx) {
  return {cx.fiber->stacks->machine_base, cx.machine_stack_limit, cx.thread->collector_handle};
}

void move_to_machine_stack(Context& cx, MachineStack stack) {
  cx.fiber->stacks->machine_base = stack.base;
  cx.fiber->stacks->machine_limit = cx.machine_stack_limit = stack.limit;
  cx.thread->collector_handle = stack.collector_handle;
}

Fiber& Fiber::create_root(Context& cx, Thread& thread) {
  auto& fiber = create_object<Fiber>(cx, cx.builtin(Builtin::Fiber));
  adopt(fiber, map_stacks(cx, 0, root_value_stack));
  fiber.thread = &thread;
  fiber.state = State::Running;
  fiber.is_blocking = true;
  return fiber;
}

void Fiber::reserve_stacks(Context& cx) {
  if (stacks != nullptr) return;
  Stacks& fresh = take_fiber_stacks(cx);
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(fresh.mapping, fiber_machine_stack);
  fresh.suspended_at = fcontext::make_fcontext(fresh.machine_base, fiber_machine_stack, run_fiber);
  adopt(*this, fresh);
}

void Fiber::release_stacks() {
  if (stacks != nullptr) unmap(*std::exchange(stacks, nullptr));
}

Frame* Fiber::top_frame() const {
  if (stacks == nullptr) return nullptr;
  return stacks->running_in != nullptr ? stacks->running_in->frame : stacks->frame;
}

void Fiber::enter(Context& cx) {
  cx.frame = stacks->frame;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  stacks->running_in = &cx;
  cx.fiber = thread->fiber = this;
  cx.thread = thread;
  cx.machine_stack_limit = stacks->machine_limit;
  restore_stack_limit(cx);
}

void Fiber::leave(Context& cx) {
  stacks->frame = cx.frame;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  stacks->running_in = nullptr;
}

void switch_to_fiber(Context& cx, Fiber& target) {
  cx.fiber->state = Fiber::State::Suspended;
  const bool starts = std::exchange(target.state, Fiber::State::Running) == Fiber::State::Created;
  const ExceptionsInFlight own = std::exchange(exceptions_in_flight(), {});
  jump(cx, target, starts);
  exceptions_in_flight() = own;
  if (cx.tracing != nullptr) [[unlikely]]
    trace_fiber_switch(cx);
}

}  // namespace carmine
