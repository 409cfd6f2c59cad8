#pragma once

#include <ctime>

#include "vm/context.h"

namespace carmine {

// A local Time.
Value make_time(Context& cx, timespec moment);
// Of a Time, or of a number of seconds.
timespec to_timespec(Context& cx, Value time);

}  // namespace carmine
