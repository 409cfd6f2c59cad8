#pragma once

#include "core/thread/interrupts.h"
#include "support/scope_exit.h"
#include "vm/binding.h"

namespace carmine {

struct Mutex;

// Threads that wait for something, first come first.
class WaitList {
 public:
  size_t size() const { return threads_.size(); }
  void wake_one();
  void wake_all();

  // Returns whether `is_ready` became true before the deadline.
  template <typename Ready>
  bool wait_until(Context& cx, Deadline deadline, Ready is_ready) {
    while (!is_ready())
      if (!wait_once(cx, deadline)) return is_ready();
    return true;
  }
  // Returns false if the deadline has passed.
  bool wait_once(Context& cx, Deadline deadline);

 private:
  Vector<Thread*> threads_;
};

struct ThreadDetails {
  Value result;
  Value exception;  // That ended it.
  bool has_started = false;
  bool is_finished = false;
  bool is_being_killed = false;
  bool was_woken = false;    // By `wakeup`, since it went to sleep.
  bool is_stuck = false;     // It waits, without a deadline, for another thread.
  Vector<Value> interrupts;  // Exceptions, and `true` for a kill.
  Vector<Hash*> masks;
  Vector<Mutex*> mutexes;
  WaitList joiners;
};

ThreadDetails& details_of(Thread& thread);
void wake_up(Thread& thread);
// Returns false if the deadline passed. Raises in the main thread if no thread can ever go on.
bool wait_for_other_thread(Context& cx, Deadline deadline);
void check_for_deadlock(Context& cx);
void release_mutexes(Thread& thread);

// A class that is known both inside Thread and at the top level.
Module& define_thread_class(Context& cx, Symbol name, Module& superclass, Allocator allocator, MethodTable methods);
void define_interrupts(Context& cx);
void define_mutex(Context& cx);
void define_queues(Context& cx);

}  // namespace carmine
