#pragma once

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>

#include "vm/context.h"

// A Ruby thread is a native thread, which runs only while it holds its engine's lock.
namespace carmine {

struct Isolate;
struct ThreadDetails;

// Waking a sleeping thread takes longer than most hand-offs do, so a wait first stays awake for a moment. It does
// that ever more rarely while it does not pay, as on a busy machine.
class Spinner {
 public:
  template <typename Ready>
  bool spin_until(Ready is_ready) {
    if (skips_left_ > 0) {
      --skips_left_;
      return false;
    }
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(30);
    bool ready = false;
    bool in_time = true;
    for (; !ready && in_time; in_time = std::chrono::steady_clock::now() < end) ready = is_ready();
    // Ready but late means that the other thread had to take this one's processor.
    failures_ = ready && in_time ? failures_ / 2 : std::min(failures_ + 1, 8U);
    skips_left_ = (1U << failures_) / 2;
    return ready;
  }

 private:
  uint32_t failures_ = 0;
  uint32_t skips_left_ = 0;
};

struct Thread : NativeObject<Thread> {
  static constexpr std::string_view type_name = "VM/thread";
  using Body = void (*)(Context& cx, Thread& thread) noexcept;

  static Thread& create(Context& cx, Module& klass);
  // Runs `its_body` on a new native thread. Raises ThreadError if the system has none.
  void start(Context& cx, Body its_body);

  // As `wake`, for the thread that holds the lock. If that is about to wait, it lets go first, so that this one does
  // not wake only to find the lock taken.
  void wake_soon();

  // Both may be called from any thread, and from a signal handler.
  // Ends its current or next `wait`.
  void wake() const;
  // Has it call the engine's `attend` soon, even if it is waiting.
  void request_attention(Context& cx);

  Fiber* root_fiber = nullptr;
  Fiber* fiber = nullptr;            // The one that it is running.
  ThreadDetails* details = nullptr;  // What Thread's methods keep.
  Isolate* isolate = nullptr;        // Null in the main Ractor.
  Value fiber_scheduler;
  Body body = nullptr;
  Context* engine = nullptr;
  void* collector_handle = nullptr;
  Spinner event_spinner;
  Spinner lock_spinner;
  int wake_descriptor = -1;
  bool is_waiting = false;
  bool ignores_stop = false;  // So that it can wait for the others to end.
  std::atomic<bool> needs_attention = false;
  std::atomic<int> wakers = 0;  // Those without the lock that are about to use `wake_descriptor`.
};

// Delivers a thread's interrupts and signals, on that thread. It may raise.
using AttentionHandler = void (*)(Context& cx, bool is_waiting);
void set_attention_handler(Context& cx, AttentionHandler handler);

// Until the reason is cleared, a thread that polls or waits unwinds, past every `rescue` and `ensure` of the program.
// Any thread may call it.
void request_stop(Context& cx, StopReason reason);
inline bool has_to_stop(const Context& cx) { return cx.stop_reason != StopReason::None && !cx.thread->ignores_stop; }

// Makes the engine's main thread, with the lock. It runs on whichever native thread visits the engine.
void adopt_main_thread(Context& cx);
// Waits until the native threads of all the others are gone, and releases the main one's resources.
void retire_main_thread(Context& cx);
// In the child of a `fork`: the calling thread is the main one, and the only one.
void reset_threads_after_fork(Context& cx);
// Moves the current thread to a Ractor, which is null for the main one.
void enter_isolate(Context& cx, Isolate* isolate);
Thread& main_thread(Context& cx);
// The main one first.
const Vector<Thread*>& living_threads(Context& cx);

// Lets other threads run if one's turn has come, and attends to interrupts. Long loops in C++ call it.
void poll_interrupts(Context& cx);
inline void check_interrupts(Context& cx) {
  if (cx.stack_limit.load(std::memory_order_relaxed) == nullptr) [[unlikely]]
    poll_interrupts(cx);
}
void restore_stack_limit(Context& cx);
void pass_to_other_threads(Context& cx);

// Runs `work`, which must not use the heap or throw, while other threads run. It keeps `errno`.
void run_without_lock(Context& cx, void (*work)(void*), void* argument);
template <typename Work>
void without_lock(Context& cx, Work work) {
  run_without_lock(cx, [](void* argument) { (*static_cast<Work*>(argument))(); }, &work);
}

using Deadline = std::optional<std::chrono::steady_clock::time_point>;
enum class WaitResult : uint8_t { Ready, Woken, TimedOut };
// Every wait goes through here. It may be woken for no reason of the caller's, and raises what interrupts it.
WaitResult wait(Context& cx, Deadline deadline, std::span<pollfd> descriptors = {});

}  // namespace carmine
