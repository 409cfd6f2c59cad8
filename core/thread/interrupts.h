#pragma once

#include <functional>

#include "vm/concurrency/thread.h"

namespace carmine {

// A thread that waits, or a fiber that its scheduler has set aside.
struct Waiter {
  // `blocker` is what the scheduler is told that the fiber waits for.
  static Waiter current(Context& cx, Value blocker = nil);

  bool operator==(const Waiter&) const = default;
  bool is_scheduled() const { return !scheduler.is_nil(); }
  // Neither throws: what the scheduler raises interrupts the calling thread instead.
  void wake() const;
  void interrupt(Value exception) const;

  Fiber* fiber;
  Value scheduler;
  Value blocker;
};

// Those who wait for something, first come first.
class WaitList {
 public:
  struct Entry {
    Waiter waiter;
    Entry* previous;
    Entry* next = nullptr;
    bool is_listed = true;
  };

  size_t size() const { return size_; }
  Entry& add(Waiter waiter);
  // Returns whether it was still listed.
  bool remove(Entry& entry);
  // Null if nobody waits.
  const Waiter* take_first();
  void wake_one();
  void wake_all();

  // Returns whether `is_ready` became true before the deadline.
  template <typename Ready>
  bool wait_until(Context& cx, Value blocker, Deadline deadline, Ready is_ready) {
    while (!is_ready())
      if (!wait_once(cx, deadline, blocker)) return is_ready();
    return true;
  }
  // Returns false if the deadline has passed.
  bool wait_once(Context& cx, Deadline deadline, Value blocker = nil);

 private:
  Entry* first_ = nullptr;
  Entry* last_ = nullptr;
  size_t size_ = 0;
};

// Runs on the main thread whenever that has been asked for attention, before its other interrupts. It may raise.
void set_signal_dispatcher(Context& cx, void (*dispatch)(Context& cx));

// Has `thread` raise the exception as soon as `Thread.handle_interrupt` lets it.
void interrupt_thread(Context& cx, Thread& thread, Value exception);

// In the child of a `fork`: ends the other threads, and releases their mutexes.
void forget_other_threads(Context& cx);

// For a call that nothing can interrupt. `work` runs on a thread of its own, which goes on alone if the deadline passes
// or an interrupt comes, so it must own all that it uses and leave the heap alone. Returns whether it finished.
bool run_aside(Context& cx, std::function<void()> work, Deadline deadline = std::nullopt);

// The moment so many seconds from now, as `sleep` takes them. None for nil.
Deadline deadline_after(Context& cx, Value seconds);
// Likewise, but a negative interval is an error.
Deadline timeout_after(Context& cx, Value seconds);
inline bool has_passed(Deadline deadline) { return deadline && std::chrono::steady_clock::now() >= *deadline; }

}  // namespace carmine
