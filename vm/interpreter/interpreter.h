#pragma once

#include "vm/interpreter/words.h"

namespace carmine {

// Runs the current frame until control comes back to the boundary below it.
void interpret(Context& cx);

// What a boundary's `pc` points at.
Word* exit_instruction();

// The handler of an instruction that is no call, and that no fusion covers.
Handler handler_for(const Instruction& instruction);

}  // namespace carmine
