#pragma once

#include "vm/context.h"

namespace carmine {

// Ends a run, in which `error` was not rescued unless it is nil: runs the exit handlers, reports the error and
// flushes. Returns the exit status; but if the engine `owns_process`, a signal's exception ends that by the signal.
int finish_program(Context& cx, Value error);

// What `ps` shows.
void set_process_title(Context& cx, const String& title);

// Of a resource limit, which may be "INFINITY" or its like.
uint64_t to_limit(Context& cx, Value limit);

void define_environment(Context& cx);
void define_identities(Context& cx, Module& process);
void define_resources(Context& cx, Module& process);

}  // namespace carmine
