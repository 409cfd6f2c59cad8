#pragma once

#include "core/thread/interrupts.h"
#include "support/scope_exit.h"
#include "vm/binding.h"

namespace carmine {

struct Mutex;

struct ThreadDetails {
  Value result;
  Value exception;  // That ended it.
  bool has_started = false;
  bool is_finished = false;
  bool is_being_killed = false;
  pid_t native_id = 0;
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
void refuse_to_dump(Context& cx, Value self);
void define_interrupts(Context& cx);
void define_mutex(Context& cx);
void define_queues(Context& cx);
void define_ractors(Context& cx);

}  // namespace carmine
