#include "vm/concurrency/thread.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "support/scope_exit.h"
#include "vm/concurrency/visit.h"
#include "vm/errors.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

// The engine's lock. It is handed to waiting threads in order, and the first of them keeps the time slice.
struct Scheduler {
  struct Waiter {
    std::condition_variable turn;
    Waiter* next = nullptr;
    bool has_lock = false;
  };

  void acquire(Thread& thread);
  void release();
  void pass(Thread& thread);
  // These two need `mutex`.
  void take_turn(Thread& thread, std::unique_lock<std::mutex>& guard);
  void hand_over();

  std::mutex mutex;
  std::atomic<bool> is_held = true;
  Waiter* first_waiter = nullptr;
  Waiter* last_waiter = nullptr;
  std::atomic<bool> slice_is_over = false;
  std::atomic<size_t> native_threads = 0;  // Other than the main one.
  Thread* main = nullptr;
  Vector<Thread*> threads;
  AttentionHandler attend = nullptr;
  const Isolate* last_isolate = nullptr;
  Thread* to_wake = nullptr;
  int polls_before_waking = 0;
};

namespace {

constexpr std::chrono::milliseconds time_slice(20);
constexpr int most_polls_before_waking = 8;
constexpr size_t thread_machine_stack = size_t{8} << 20;

int open_wake_descriptor() { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }

void retire(Thread& thread) {
  close(std::exchange(thread.wake_descriptor, -1));
  thread.root_fiber->state = Fiber::State::Finished;
  thread.root_fiber->release_stacks();
}

void wake_now(Scheduler& scheduler) {
  if (const Thread* thread = std::exchange(scheduler.to_wake, nullptr)) thread->wake();
}

void take_over(Context& cx, Fiber& fiber) {
  fiber.enter(cx);
  enter_isolate(cx, fiber.thread->isolate);
}

// `action` gives the lock up, and has it again when it returns.
template <typename Action>
void step_outside(Context& cx, Action action) {
  Fiber& fiber = *cx.fiber;
  auto outside = [&, &scheduler = *cx.scheduler] { action(scheduler, *fiber.thread); };
  fiber.leave(cx);
  heap::run_outside([](void* step) { (*static_cast<decltype(outside)*>(step))(); }, &outside);
  take_over(cx, fiber);
}

void* run_thread(void* argument) {
  const heap::ThreadScope scope;
  Thread& thread = *static_cast<Thread*>(argument);
  Context& cx = *thread.engine;
  Scheduler& scheduler = *cx.scheduler;
  heap::run_outside(
      [](void* own) { static_cast<Thread*>(own)->engine->scheduler->acquire(*static_cast<Thread*>(own)); }, &thread);
  take_over(cx, *thread.root_fiber);
  {
    const Visit visit(cx);
    thread.body(cx, thread);
  }
  thread.root_fiber->leave(cx);
  wake_now(scheduler);
  while (thread.wakers > 0) sched_yield();
  retire(thread);
  std::erase(scheduler.threads, &thread);
  scheduler.release();
  --scheduler.native_threads;
  return nullptr;
}

void attend(Context& cx, bool is_waiting) {
  if (has_to_stop(cx)) terminate_fiber(cx);
  if (cx.thread->needs_attention.exchange(false) && cx.scheduler->attend != nullptr)
    cx.scheduler->attend(cx, is_waiting);
}

std::optional<timespec> time_until(Deadline deadline) {
  if (!deadline) return std::nullopt;
  const int64_t nanoseconds =
      std::max<int64_t>(0, std::chrono::nanoseconds(*deadline - std::chrono::steady_clock::now()).count());
  return timespec{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
}

}  // namespace

void Scheduler::acquire(Thread& thread) {
  if (is_held) thread.lock_spinner.spin_until([&] { return !is_held; });
  std::unique_lock guard(mutex);
  take_turn(thread, guard);
}

void Scheduler::release() {
  const std::lock_guard guard(mutex);
  hand_over();
}

// It joins the queue before the next thread can run, or that one might pass too and find nobody to pass to. If the
// queue is empty, whoever the thread is waiting for may need its processor.
void Scheduler::pass(Thread& thread) {
  std::unique_lock guard(mutex);
  hand_over();
  if (!is_held) {
    guard.unlock();
    sched_yield();
    guard.lock();
  }
  take_turn(thread, guard);
}

void Scheduler::take_turn(Thread& thread, std::unique_lock<std::mutex>& guard) {
  if (!is_held.exchange(true)) return;
  Waiter waiter;
  (first_waiter == nullptr ? first_waiter : last_waiter->next) = &waiter;
  last_waiter = &waiter;
  while (!waiter.has_lock) {
    if (first_waiter != &waiter) {
      waiter.turn.wait(guard);
    } else if (waiter.turn.wait_for(guard, time_slice) == std::cv_status::timeout && !waiter.has_lock) {
      slice_is_over = true;
      thread.engine->stack_limit = nullptr;
    }
  }
}

void Scheduler::hand_over() {
  slice_is_over = false;
  Waiter* next = first_waiter;
  is_held = next != nullptr;
  if (next == nullptr) return;
  first_waiter = next->next;
  next->has_lock = true;
  next->turn.notify_one();
  if (first_waiter != nullptr) first_waiter->turn.notify_one();
}

Thread& Thread::create(Context& cx, Module& klass) {
  auto& thread = create_object<Thread>(cx, klass);
  thread.engine = &cx;
  thread.fiber = thread.root_fiber = &Fiber::create_root(cx, thread);
  return thread;
}

void Thread::start(Context& cx, Body its_body) {
  body = its_body;
  heap::allow_threads();
  wake_descriptor = open_wake_descriptor();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, thread_machine_stack);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t handle{};
  const int error = wake_descriptor < 0 ? errno : pthread_create(&handle, &attributes, run_thread, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    retire(*this);
    raise(cx, Builtin::ThreadError, "can't create Thread: ", std::strerror(error));
  }
  ++cx.scheduler->native_threads;
  cx.scheduler->threads.push_back(this);
}

void Thread::wake() const {
  if (wake_descriptor >= 0) eventfd_write(wake_descriptor, 1);
}

void Thread::wake_soon() {
  Scheduler& scheduler = *engine->scheduler;
  wake_now(scheduler);
  scheduler.to_wake = this;
  scheduler.polls_before_waking = most_polls_before_waking;
  engine->stack_limit = nullptr;
}

void Thread::request_attention(Context& cx) {
  needs_attention = true;
  cx.stack_limit = nullptr;
  wake();
}

void request_stop(Context& cx, StopReason reason) {
  StopReason none = StopReason::None;
  cx.stop_reason.compare_exchange_strong(none, reason);
  main_thread(cx).request_attention(cx);
}

void set_attention_handler(Context& cx, AttentionHandler handler) { cx.scheduler->attend = handler; }

void adopt_main_thread(Context& cx) {
  cx.scheduler = &heap::make<Scheduler>();
  Thread& thread = Thread::create(cx, cx.builtin(Builtin::Thread));
  thread.wake_descriptor = open_wake_descriptor();
  cx.scheduler->threads.push_back(cx.scheduler->main = &thread);
  thread.root_fiber->enter(cx);
}

void retire_main_thread(Context& cx) {
  while (cx.scheduler->native_threads > 0) without_lock(cx, [] { usleep(100); });
  cx.fiber->leave(cx);
  retire(*cx.thread);
}

void reset_threads_after_fork(Context& cx) {
  const Scheduler& inherited = *cx.scheduler;
  cx.scheduler = &heap::make<Scheduler>();
  cx.scheduler->attend = inherited.attend;
  cx.scheduler->threads.push_back(cx.scheduler->main = cx.thread);
  cx.thread->fiber_scheduler = nil;
  cx.thread->isolate = nullptr;
  for (Thread* thread : inherited.threads)
    if (thread != cx.thread) retire(*thread);
  close(cx.thread->wake_descriptor);
  cx.thread->wake_descriptor = open_wake_descriptor();
}

// The main Ractor may have left constants in inline caches that another must not read.
void enter_isolate(Context& cx, Isolate* isolate) {
  cx.thread->isolate = isolate;
  if (std::exchange(cx.scheduler->last_isolate, isolate) == nullptr && isolate != nullptr)
    for (uint64_t& version : cx.constant_versions) ++version;
}

Thread& main_thread(Context& cx) { return *cx.scheduler->main; }
const Vector<Thread*>& living_threads(Context& cx) { return cx.scheduler->threads; }

// A request that comes between the two steps clears the limit again by itself.
void restore_stack_limit(Context& cx) {
  cx.stack_limit = cx.fiber->stack_end;
  if (cx.thread->needs_attention || cx.scheduler->slice_is_over || cx.scheduler->to_wake != nullptr || has_to_stop(cx))
    cx.stack_limit = nullptr;
}

void poll_interrupts(Context& cx) {
  if (cx.scheduler->to_wake != nullptr && --cx.scheduler->polls_before_waking == 0) wake_now(*cx.scheduler);
  if (cx.scheduler->slice_is_over) pass_to_other_threads(cx);
  const ScopeExit restore([&] { restore_stack_limit(cx); });
  attend(cx, false);
}

void pass_to_other_threads(Context& cx) {
  wake_now(*cx.scheduler);
  step_outside(cx, [](Scheduler& scheduler, Thread& thread) { scheduler.pass(thread); });
}

void run_without_lock(Context& cx, void (*work)(void*), void* argument) {
  int error = 0;
  Thread* next = std::exchange(cx.scheduler->to_wake, nullptr);
  if (next != nullptr) ++next->wakers;
  step_outside(cx, [&](Scheduler& scheduler, Thread& thread) {
    scheduler.release();
    if (next != nullptr) {
      next->wake();
      --next->wakers;
    }
    work(argument);
    error = errno;
    scheduler.acquire(thread);
  });
  errno = error;
}

WaitResult wait(Context& cx, Deadline deadline, std::span<pollfd> descriptors) {
  Thread& thread = *cx.thread;
  attend(cx, true);
  std::vector<pollfd> polled(descriptors.begin(), descriptors.end());
  polled.push_back({thread.wake_descriptor, POLLIN, 0});
  int ready = 0;
  const bool has_company = cx.scheduler->threads.size() > 1 && !deadline;
  thread.is_waiting = true;
  without_lock(cx, [&] {
    if (has_company &&
        thread.event_spinner.spin_until([&] { return (ready = poll(polled.data(), polled.size(), 0)) != 0; }))
      return;
    const std::optional<timespec> timeout = time_until(deadline);
    ready = ppoll(polled.data(), polled.size(), timeout ? &*timeout : nullptr, nullptr);
  });
  thread.is_waiting = false;
  if (ready < 0 && errno != EINTR) raise_system_error(cx, errno);
  if (eventfd_t count = 0; polled.back().revents != 0) {
    eventfd_read(thread.wake_descriptor, &count);
    --ready;
  }
  std::copy_n(polled.begin(), descriptors.size(), descriptors.begin());
  attend(cx, true);
  if (ready > 0) return WaitResult::Ready;
  return deadline && std::chrono::steady_clock::now() >= *deadline ? WaitResult::TimedOut : WaitResult::Woken;
}

}  // namespace carmine
