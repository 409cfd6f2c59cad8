#pragma once

#include "vm/context.h"

namespace carmine {

void define_garbage_collector(Context& cx);
void define_weak_maps(Context& cx, Module& object_space);

// No other object of the engine ever has the same one.
Value object_id_of(Context& cx, Value object);

// Runs the finalizers of the objects that have been collected, or at the end of the program, all of them.
void run_finalizers(Context& cx, bool at_exit);

}  // namespace carmine
