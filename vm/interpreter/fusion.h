#pragma once

#include <optional>

#include "vm/interpreter/words.h"

// Handlers that fetch their operands, compute, and deliver the result in one step.
namespace carmine {

// Where an operand comes from. All but `Stack` stand for the instruction that would push it.
enum class Origin : uint8_t { Stack, Local, Outer, Constant, Field, Self, Pick, Count };

// Where a result goes. All but `Push` stand for the instruction that would pop it.
enum class Sink : uint8_t { Push, Local, Outer, Field, JumpIf, JumpUnless, Return, Discard, Count };

// Ruby's operators, and then the prelude's hottest primitives and a plain move.
enum class Operation : uint8_t {
#define X(name, ...) name,
  CARMINE_OPERATORS(X)
#undef X
      ArrayHasIndex,
  ArrayElement,
  ArrayAppend,
  IsTruthy,
  Move,
  Count,
};

constexpr uint32_t operand_count(Operation operation) {
  if (operation >= Operation::IsTruthy) return 1;
  return operation >= Operation::ArrayHasIndex ? 2 : operator_methods[static_cast<size_t>(operation)].arity + 1;
}

// Null if that combination has no handler. A unary operation's `left` is `Stack`.
Handler fused_handler(Operation operation, Origin left, Origin right, Sink sink);
// Pushes both.
Handler pair_handler(Origin first, Origin second);

}  // namespace carmine
