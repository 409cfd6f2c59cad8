#pragma once

#include <carmine/program.h>

#include "vm/context.h"

namespace carmine {

// Runs the program and its exit handlers, reports what nothing rescued, and returns the exit status.
int run_whole_program(Context& cx, const Program& program);

}  // namespace carmine
