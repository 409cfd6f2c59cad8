// Mutex and ConditionVariable.
#include "core/fiber/scheduler.h"
#include "core/process/signals.h"
#include "core/thread/details.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

struct Mutex : NativeObject<Mutex> {
  Fiber* owner = nullptr;
  WaitList waiters;
};

namespace {

struct ConditionVariable : NativeObject<ConditionVariable> {
  WaitList sleepers;
};

bool is_locked(Context& /*cx*/, Mutex& self) { return self.owner != nullptr; }
bool is_owned(Context& cx, Mutex& self) { return self.owner == cx.fiber; }

bool try_lock(Context& cx, Mutex& self) {
  if (self.owner != nullptr) return false;
  self.owner = cx.fiber;
  details_of(*cx.thread).mutexes.push_back(&self);
  return true;
}

// Without a scheduler, no other fiber of this thread runs while this one waits.
bool would_wait_forever(Context& cx, const Mutex& mutex) {
  return mutex.owner != nullptr && mutex.owner->thread == cx.thread &&
         (mutex.owner == cx.fiber || current_scheduler(cx).is_nil());
}

Mutex& lock(Context& cx, Mutex& self) {
  if (is_running_trap(cx)) raise(cx, Builtin::ThreadError, "can't be called from trap context");
  if (self.owner == cx.fiber) raise(cx, Builtin::ThreadError, "deadlock; recursive locking");
  if (would_wait_forever(cx, self))
    raise(cx, Builtin::ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread");
  self.waiters.wait_until(cx, self, std::nullopt, [&] { return try_lock(cx, self); });
  return self;
}

void release(Mutex& mutex) {
  std::erase(details_of(*std::exchange(mutex.owner, nullptr)->thread).mutexes, &mutex);
  mutex.waiters.wake_one();
}

Mutex& unlock(Context& cx, Mutex& self) {
  if (self.owner == nullptr) raise(cx, Builtin::ThreadError, "Attempt to unlock a mutex which is not locked");
  if (self.owner != cx.fiber)
    raise(cx, Builtin::ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber");
  release(self);
  return self;
}

// However it ends, the mutex is held again afterwards.
std::optional<int64_t> sleep(Context& cx, Mutex& self, std::optional<Value> seconds) {
  const auto began = std::chrono::steady_clock::now();
  const Deadline deadline = timeout_after(cx, seconds.value_or(nil));
  unlock(cx, self);
  bool& was_woken = details_of(*cx.thread).was_woken = false;
  const Value scheduler = current_scheduler(cx);
  bool finished = finishes(cx, [&] {
    if (scheduler.is_nil())
      while (wait_for_other_thread(cx, deadline) && !was_woken) continue;
    else
      call(cx, scheduler, "kernel_sleep"_sym, {seconds.value_or(nil)});
  });
  while (!finishes(cx, [&] { lock(cx, self); }) && !would_wait_forever(cx, self)) finished = false;
  if (!finished || self.owner != cx.fiber) throw Unwinding{};
  if (scheduler.is_nil() && !was_woken) return std::nullopt;
  return std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - began).count();
}

Value wait_for_signal(Context& cx, ConditionVariable& self, Value mutex, std::optional<Value> seconds) {
  WaitList::Entry& entry = self.sleepers.add(Waiter::current(cx, mutex));
  const ScopeExit leave([&] { self.sleepers.remove(entry); });
  return call(cx, mutex, "sleep"_sym, {seconds.value_or(nil)});
}

ConditionVariable& signal(Context& /*cx*/, ConditionVariable& self) {
  const Waiter* first = self.sleepers.take_first();
  if (first == nullptr) return self;
  if (!first->is_scheduled()) details_of(*first->fiber->thread).was_woken = true;
  first->wake();
  return self;
}

ConditionVariable& broadcast(Context& cx, ConditionVariable& self) {
  for (size_t count = self.sleepers.size(); count > 0; --count) signal(cx, self);
  return self;
}

void initialize(Context& /*cx*/, Value /*self*/) {}

constexpr MethodDefinition mutex_methods[] = {
    private_method<initialize>("initialize"),
    method<lock>("lock"),
    method<try_lock>("try_lock"),
    method<unlock>("unlock"),
    method<is_locked>("locked?"),
    method<is_owned>("owned?"),
    method<sleep>("sleep"),
};
constexpr MethodDefinition condition_methods[] = {
    private_method<initialize>("initialize"), method<wait_for_signal>("wait"), method<signal>("signal"),
    method<broadcast>("broadcast"), method<refuse_to_dump>("marshal_dump")};
constexpr MethodDefinition primitives[] = {method<lock>("mutex_lock"), method<unlock>("mutex_unlock")};

}  // namespace

void release_mutexes(Thread& thread) {
  while (!details_of(thread).mutexes.empty()) release(*details_of(thread).mutexes.back());
}

void define_mutex(Context& cx) {
  define_thread_class(cx, "Mutex"_sym, cx.builtin(Builtin::Object), allocate<Mutex>, mutex_methods);
  Module& condition = define_thread_class(cx, "ConditionVariable"_sym, cx.builtin(Builtin::Object),
                                          allocate<ConditionVariable>, condition_methods);
  add_method(cx, condition, "initialize_copy"_sym, {});
  define_primitives(cx, primitives);
}

}  // namespace carmine
