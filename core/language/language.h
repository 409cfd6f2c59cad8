#pragma once

#include "vm/context.h"

namespace carmine {

// Gives the prelude what vm/protocols.h gives C++, out of reach of a program's redefinitions.
void define_protocol_primitives(Context& cx);
void define_pattern_primitives(Context& cx);

}  // namespace carmine
