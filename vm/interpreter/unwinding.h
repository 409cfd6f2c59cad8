#pragma once

#include "vm/concurrency/fiber.h"
#include "vm/errors.h"

// Exceptions and jumps leave frames through their catch tables. What is on its way out is in the fiber's `unwind`.
namespace carmine {

// Leaves frames until one catches it, or up to the nearest boundary, whose `sp` it then clears.
void continue_unwinding(Context& cx);

// Makes `$!` its cause, unless it has one.
void give_cause(Context& cx, Value exception);
// Gives the exception a backtrace and a cause unless it has them, and makes it what unwinds.
void prepare_to_raise(Context& cx, Value exception);
void start_break(Context& cx, Value value);
void start_return_from_block(Context& cx, Value value);
// At the end of an ensure clause that unwinding brought about, with the two values that it was given.
void resume_unwinding(Context& cx, Value value, Value marker);
// Runs every ensure clause of the current fiber. No `rescue` stops it.
[[noreturn]] void terminate_fiber(Context& cx);

// `$!`
Value current_exception(Context& cx);

// Runs `body`, and returns whether it finished. If not, the fiber's `unwind` says why.
bool run_protected(Context& cx, void (*body)(void*), void* argument);
template <typename Body>
bool finishes(Context& cx, Body body) {
  return run_protected(cx, [](void* argument) { (*static_cast<Body*>(argument))(); }, &body);
}

// Runs `body`, and returns the exception that it raised, if any. Jumps go on.
template <typename Body>
Object* rescue(Context& cx, Body body) {
  if (finishes(cx, body)) return nullptr;
  if (!cx.fiber->unwind.is_exception) throw Unwinding{};
  return &cx.fiber->unwind.value.as_object();
}

}  // namespace carmine
