// Waiting for other threads, and being interrupted by them.
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <thread>

#include "core/exception/exception.h"
#include "core/fiber/scheduler.h"
#include "core/object_space/object_space.h"
#include "core/thread/details.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct SignalDispatcher {
  void (*dispatch)(Context& cx);
};

bool is_deliverable(Context& cx, const ThreadDetails& details, Value interrupt, bool is_waiting) {
  const Module& klass = interrupt.is_object() ? cx.class_of(interrupt) : cx.builtin(Builtin::Integer);
  for (Hash* mask : details.masks | std::views::reverse) {
    for (const Link* link = klass.head; link != nullptr; link = link->next) {
      const Value timing = link->module != nullptr ? mask->find(cx, *link->module) : undefined;
      if (!timing.is_undefined()) return timing == "immediate"_sym || (timing == "on_blocking"_sym && is_waiting);
    }
  }
  return true;
}

void attend(Context& cx, bool is_waiting) {
  ThreadDetails& details = details_of(*cx.thread);
  // Whatever is left, because something raised or is masked, is looked at again at the next chance.
  const ScopeExit remind([&] {
    if (details.interrupts.empty()) return;
    cx.thread->needs_attention = true;
    restore_stack_limit(cx);
  });
  if (details.masks.empty()) run_finalizers(cx, false);
  if (auto* dispatch = cx.state<SignalDispatcher>().dispatch; dispatch != nullptr && cx.thread == &main_thread(cx))
    dispatch(cx);
  if (cx.thread == &main_thread(cx) && cx.is_interrupted_by_host.exchange(false))
    details.interrupts.push_back(make_error(cx, Builtin::Interrupt, ""));
  const auto due = std::ranges::find_if(
      details.interrupts, [&](Value interrupt) { return is_deliverable(cx, details, interrupt, is_waiting); });
  if (due == details.interrupts.end()) return;
  const Value interrupt = *due;
  details.interrupts.erase(due);
  if (interrupt.is_object()) raise(cx, exception_to_raise(cx, {interrupt}));
  details.is_being_killed = true;
  terminate_fiber(cx);
}

void raise_in(Context& cx, Thread& self, Arguments arguments) {
  if (details_of(self).is_finished) return;
  const Value exception =
      arguments.empty() ? Value(make_error(cx, Builtin::RuntimeError, "")) : exception_to_raise(cx, arguments);
  give_cause(cx, exception);
  interrupt_thread(cx, self, exception);
}

Thread& kill(Context& cx, Thread& self) {
  const ThreadDetails& details = details_of(self);
  if (details.is_finished || details.is_being_killed) return self;
  interrupt_thread(cx, self,
                   &self == &main_thread(cx) ? call(cx, cx.builtin(Builtin::SystemExit), "new"_sym) : true_value);
  return self;
}

bool has_pending_interrupt(Context& cx, Thread& self, Module* klass) {
  return std::ranges::any_of(details_of(self).interrupts,
                             [&](Value interrupt) { return klass == nullptr || is_kind_of(cx, interrupt, *klass); });
}

void push_mask(Context& cx, Value /*self*/, Hash& mask) {
  mask.for_each([&](Value /*klass*/, Value timing) {
    if (timing != "immediate"_sym && timing != "on_blocking"_sym && timing != "never"_sym)
      raise(cx, Builtin::ArgumentError, "unknown mask signature");
  });
  details_of(*cx.thread).masks.push_back(&mask.duplicate(cx));
}

void pop_mask(Context& cx, Value /*self*/) {
  details_of(*cx.thread).masks.pop_back();
  poll_interrupts(cx);
}

// Of a number, or of anything else that `divmod` splits into seconds and a fraction.
double to_interval(Context& cx, Value seconds) {
  if (is_kind_of(cx, seconds, Builtin::Numeric)) return to_double(cx, seconds);
  const Array* parts = try_call(cx, seconds, "divmod"_sym, {Value::fixnum(1)}).try_as<Array>();
  if (parts == nullptr)
    raise(cx, Builtin::TypeError, "can't convert ", real_class_of(cx, seconds), " into time interval");
  return to_double(cx, parts->at(0)) + to_double(cx, parts->at(1));
}

Deadline moment_after(Context& cx, double interval) {
  if (std::isnan(interval)) raise(cx, Builtin::FloatDomainError, "NaN");
  constexpr double a_century = 3.2e9;
  return std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::nanoseconds>(
                                                std::chrono::duration<double>(std::clamp(interval, 0.0, a_century)));
}

constexpr MethodDefinition methods[] = {method<raise_in>("raise"), method<kill>("kill", "terminate", "exit"),
                                        method<has_pending_interrupt>("pending_interrupt?")};
constexpr MethodDefinition primitives[] = {method<push_mask>("thread_push_mask"), method<pop_mask>("thread_pop_mask")};

}  // namespace

ThreadDetails& details_of(Thread& thread) {
  if (thread.details == nullptr) thread.details = &heap::make<ThreadDetails>();
  return *thread.details;
}

void set_signal_dispatcher(Context& cx, void (*dispatch)(Context&)) {
  cx.state<SignalDispatcher>().dispatch = dispatch;
}

void interrupt_thread(Context& cx, Thread& thread, Value exception) {
  details_of(thread).interrupts.push_back(exception);
  details_of(thread).is_stuck = false;
  thread.request_attention(cx);
  if (&thread == cx.thread) poll_interrupts(cx);
}

void wake_up(Thread& thread) {
  details_of(thread).is_stuck = false;
  thread.wake_soon();
}

void check_for_deadlock(Context& cx) {
  auto cannot_go_on = [](Thread* thread) { return details_of(*thread).is_stuck || details_of(*thread).is_finished; };
  if (std::ranges::all_of(living_threads(cx), cannot_go_on) &&
      !get_field(cx, cx.builtin(Builtin::Thread), "ignore_deadlock"_sym).is_truthy())
    interrupt_thread(cx, main_thread(cx), make_error(cx, Builtin::Fatal, "No live threads left. Deadlock?"));
}

bool wait_for_other_thread(Context& cx, Deadline deadline) {
  ThreadDetails& details = details_of(*cx.thread);
  const ScopeExit go_on([&] { details.is_stuck = false; });
  details.is_stuck = !deadline && details.interrupts.empty();
  check_for_deadlock(cx);
  return wait(cx, deadline) != WaitResult::TimedOut;
}

Waiter Waiter::current(Context& cx, Value blocker) { return {cx.fiber, current_scheduler(cx), blocker}; }

void Waiter::wake() const {
  if (!is_scheduled()) return wake_up(*fiber->thread);
  if (!details_of(*fiber->thread).is_finished)
    call_hook_safely(*fiber->thread->engine, scheduler, "unblock"_sym, {blocker, *fiber});
}

void Waiter::interrupt(Value exception) const {
  Context& cx = *fiber->thread->engine;
  if (!details_of(*fiber->thread).is_finished &&
      find_method(cx, cx.class_of(scheduler), "fiber_interrupt"_sym) != nullptr)
    call_hook_safely(cx, scheduler, "fiber_interrupt"_sym, {*fiber, exception});
}

WaitList::Entry& WaitList::add(Waiter waiter) {
  auto& entry = heap::make<Entry>(waiter, last_);
  (last_ != nullptr ? last_->next : first_) = &entry;
  last_ = &entry;
  ++size_;
  return entry;
}

bool WaitList::remove(Entry& entry) {
  if (!std::exchange(entry.is_listed, false)) return false;
  (entry.previous != nullptr ? entry.previous->next : first_) = entry.next;
  (entry.next != nullptr ? entry.next->previous : last_) = entry.previous;
  entry.previous = entry.next = nullptr;
  --size_;
  return true;
}

const Waiter* WaitList::take_first() {
  Entry* first = first_;
  return first != nullptr && remove(*first) ? &first->waiter : nullptr;
}

void WaitList::wake_one() {
  if (const Waiter* first = take_first()) first->wake();
}

// A scheduler may run a fiber at once, and that may wait here again.
void WaitList::wake_all() {
  for (size_t count = size_; count > 0; --count) wake_one();
}

bool WaitList::wait_once(Context& cx, Deadline deadline, Value blocker) {
  Entry& entry = add(Waiter::current(cx, blocker));
  bool returned = false;
  // One that was chosen, but is interrupted, passes its turn on.
  const ScopeExit leave([&] {
    if (!remove(entry) && !returned) wake_one();
  });
  if (entry.waiter.is_scheduled())
    call(cx, entry.waiter.scheduler, "block"_sym, {blocker, seconds_until(cx, deadline)});
  else
    wait_for_other_thread(cx, deadline);
  returned = true;
  return !has_passed(deadline);
}

bool run_aside(Context& cx, std::function<void()> work, Deadline deadline) {
  const int descriptor = eventfd(0, EFD_CLOEXEC);
  if (descriptor < 0) raise_system_error(cx, errno);
  // Whichever thread lets go of it last closes it.
  const std::shared_ptr<void> owner(nullptr, [descriptor](void* /*unused*/) { close(descriptor); });
  try {
    std::thread([work = std::move(work), owner, descriptor] {
      work();
      eventfd_write(descriptor, 1);
    }).detach();
  } catch (const std::system_error& error) {
    raise_system_error(cx, error.code().value());
  }
  pollfd finished{descriptor, POLLIN, 0};
  WaitResult result = WaitResult::Woken;
  while (result == WaitResult::Woken) result = wait(cx, deadline, {&finished, 1});
  return result == WaitResult::Ready;
}

Deadline deadline_after(Context& cx, Value seconds) {
  return seconds.is_nil() ? Deadline() : moment_after(cx, to_interval(cx, seconds));
}

Deadline timeout_after(Context& cx, Value seconds) {
  if (seconds.is_nil()) return std::nullopt;
  const double interval = to_interval(cx, seconds);
  if (std::isnan(interval)) raise(cx, Builtin::RangeError, "NaN out of Time range");
  if (interval < 0) raise(cx, Builtin::ArgumentError, "time interval must not be negative");
  return moment_after(cx, interval);
}

void define_interrupts(Context& cx) {
  set_attention_handler(cx, attend);
  define_methods(cx, Builtin::Thread, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
