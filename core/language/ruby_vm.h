#pragma once

#include "vm/calls/frame.h"

// Gems take `defined?(RubyVM)` to mean CRuby, yet some that see TracePoint use `RubyVM::InstructionSequence` without
// asking. So no such constant exists, and `const_missing` gives a stand-in that can compile and run source.
namespace carmine {

Module& ruby_vm_stand_in(Context& cx);
Value instruction_sequence_of(Context& cx, Unit& unit);

}  // namespace carmine
