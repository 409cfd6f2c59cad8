#pragma once

#include "vm/concurrency/fiber.h"
#include "vm/concurrency/thread.h"

// The Fiber scheduler: an object of the program's that runs other fibers while one waits.
namespace carmine {

// Nil if the thread has none, or the fiber is a blocking one.
inline Value current_scheduler(const Context& cx) { return cx.fiber->is_blocking ? nil : cx.thread->fiber_scheduler; }
// Whether there is a current one, and it has this optional method.
bool has_scheduler_hook(Context& cx, Symbol name);
// While the thread has an interrupt that it is putting off, gives the scheduler a turn in which to notice. Returns
// whether it did.
bool yield_if_interrupted(Context& cx);
// Lets it run its fibers to their end. The thread has none afterwards.
void close_scheduler(Context& cx);

// For a hook that may be called while a stack unwinds. If it raises, that interrupts the thread, and this gives nil.
Value call_hook_safely(Context& cx, Value scheduler, Symbol hook, Arguments arguments);

// As a hook takes a timeout: a Float, or nil.
Value seconds_until(Context& cx, Deadline deadline);

// As the system calls, by `io_read` and `io_write`, or with a position by `io_pread` and `io_pwrite`.
ssize_t read_by_scheduler(Context& cx, Value io, std::span<char> bytes, std::optional<int64_t> position = {});
ssize_t write_by_scheduler(Context& cx, Value io, std::string_view bytes, std::optional<int64_t> position = {});

// Whether `io_close` has done it. This does not throw.
bool is_closed_by_scheduler(Context& cx, int descriptor);

void define_scheduling(Context& cx);

}  // namespace carmine
