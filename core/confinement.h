#pragma once

#include "vm/context.h"

namespace carmine {

// Calls `define`, and has those of the folder's methods that reach outside the engine raise SecurityError.
void define_confined(Context& cx, std::string_view folder, void (*define)(Context& cx));

}  // namespace carmine
