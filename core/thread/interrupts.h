#pragma once

#include "vm/concurrency/thread.h"

namespace carmine {

// Runs on the main thread whenever that has been asked for attention, before its other interrupts. It may raise.
void set_signal_dispatcher(Context& cx, void (*dispatch)(Context& cx));

// Has `thread` raise the exception as soon as `Thread.handle_interrupt` lets it.
void interrupt_thread(Context& cx, Thread& thread, Value exception);

// In the child of a `fork`: ends the other threads, and releases their mutexes.
void forget_other_threads(Context& cx);

// The moment so many seconds from now, as `sleep` takes them. None for nil.
Deadline deadline_after(Context& cx, Value seconds);

}  // namespace carmine
