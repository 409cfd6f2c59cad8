#pragma once

#include "vm/context.h"

namespace carmine {

// At the program's end, the files that ARGF is still editing are replaced if it has succeeded, and else left as they
// were.
void end_in_place_edits(Context& cx, bool has_succeeded);

void define_in_place_editing(Context& cx);

}  // namespace carmine
