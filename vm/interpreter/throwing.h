#pragma once

#include "vm/context.h"

// How unwinding crosses C++ frames.
namespace carmine {

// As `throw Unwinding{}`, but many times as fast where no frame on the way has anything to clean up.
[[noreturn]] void throw_unwinding(Context& cx);

}  // namespace carmine
