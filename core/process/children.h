#pragma once

#include <sys/types.h>

#include "vm/context.h"

namespace carmine {

// As waitpid(2), but other threads run meanwhile. It sets `$?`.
pid_t wait_for_child(Context& cx, pid_t pid, int flags);

void define_children(Context& cx, Module& process);
void define_spawning(Context& cx);

}  // namespace carmine
