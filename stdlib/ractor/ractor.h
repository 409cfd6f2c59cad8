#pragma once

#include "vm/objects/proc.h"

namespace carmine {

void define_ractor(Context& cx);
// One of the classes inside Ractor.
Module& ractor_class(Context& cx, Symbol name);

bool is_shareable(Context& cx, Value value);
// Freezes it, and all that it refers to.
Value make_shareable(Context& cx, Value value);
// A copy of all that is not shareable in it. If `moves`, the originals are of no more use.
Value copy_for_other_ractor(Context& cx, Value value, bool moves);

// Raises unless the block does without the variables and the block of the code around it.
void check_self_contained(Context& cx, const Proc& proc);
// Gives it its own copy of the outer variables that it reads, which must be shareable, and freezes it.
void isolate_proc(Context& cx, Proc& proc);
bool is_isolated_proc(Context& cx, const Proc& proc);

}  // namespace carmine
