#pragma once

#include "vm/context.h"

namespace carmine {

// Lets a C library call back into Ruby during one call to it, through which no C++ exception may pass.
class Callbacks {
 public:
  // What a callback raised or threw goes on once `library_call` has returned. No other callback runs after it.
  template <typename Call>
  static void allow(Context& cx, Value subject, Call library_call) {
    allow(cx, subject, [](void* work) { (*static_cast<Call*>(work))(); }, &library_call);
  }

  // On this thread.
  static bool are_allowed();

  // Calls `body(cx, subject)` if that is allowed, and returns whether it ran to its end.
  template <typename Body>
  static bool run(Body body) {
    return run([](Context& cx, Value subject, void* work) { (*static_cast<Body*>(work))(cx, subject); }, &body);
  }

 private:
  static void allow(Context& cx, Value subject, void (*library_call)(void*), void* work);
  static bool run(void (*body)(Context&, Value, void*), void* work);
};

}  // namespace carmine
