#pragma once

#include <optional>

#include "vm/classes/method.h"
#include "vm/context.h"

namespace carmine {

struct ArithmeticSequence {
  Value begin;
  Value end;
  Value step;
  bool excludes_end;
};

// The bounds of an Enumerator::ArithmeticSequence. Nothing for any other value.
std::optional<ArithmeticSequence> as_arithmetic_sequence(Context& cx, Value value);

// An Enumerator over `receiver.name(*arguments)`. `size` is what `Enumerator.new` takes.
Value make_enumerator(Context& cx, Value receiver, Symbol name, Arguments arguments = {}, Value size = nil);

}  // namespace carmine
