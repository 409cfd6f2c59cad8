#pragma once

#include <cstdint>
#include <optional>

#include "vm/value.h"

// The methods that the interpreter computes itself, for as long as nobody has redefined them: X(name, method, arity).
// clang-format off
#define CARMINE_OPERATORS(X) \
  X(Add, "+", 1) X(Subtract, "-", 1) X(Multiply, "*", 1) X(Divide, "/", 1) X(Modulo, "%", 1) \
  X(And, "&", 1) X(Or, "|", 1) X(Xor, "^", 1) X(ShiftLeft, "<<", 1) X(ShiftRight, ">>", 1) X(Index, "[]", 1) \
  X(Less, "<", 1) X(LessOrEqual, "<=", 1) X(Greater, ">", 1) X(GreaterOrEqual, ">=", 1) \
  X(Equal, "==", 1) X(NotEqual, "!=", 1) X(CaseEqual, "===", 1) X(SetIndex, "[]=", 2) \
  X(Not, "!", 0) X(IsNil, "nil?", 0) X(Size, "size", 0) X(Length, "length", 0) X(IsEmpty, "empty?", 0) \
  X(ToString, "to_s", 0) X(Compare, "<=>", 1)
// clang-format on

namespace carmine {

enum class Operator : uint8_t {
#define X(name, ...) name,
  CARMINE_OPERATORS(X)
#undef X
      Count,
};

// The receivers for which an operator can be redefined, as bits. `Special` is Symbol, nil, true and false.
enum Operand : uint8_t {
  OfInteger = 1,
  OfFloat = 2,
  OfArray = 4,
  OfHash = 8,
  OfString = 16,
  OfSpecial = 32,
  OfAnything = 64
};

struct OperatorMethod {
  Symbol name;
  uint32_t arity;
};

inline constexpr OperatorMethod operator_methods[] = {
#define X(name, method, arity) {Symbol::built_in(method), arity},
    CARMINE_OPERATORS(X)
#undef X
};

constexpr std::optional<Operator> operator_named(Symbol name) {
  switch (name.bits()) {
#define X(operator_name, method, arity) \
  case Symbol::built_in(method).bits(): return Operator::operator_name;
    CARMINE_OPERATORS(X)
#undef X
    default: return std::nullopt;
  }
}

struct Method;

// Takes the operators as they are now to be the ones that the interpreter's fast paths stand for.
void seal_operators(Context& cx);
// Call when the method of that name may have changed anywhere.
void review_operator(Context& cx, Operator changed);
// From its next review on, the interpreter always calls it, as it must for one that is refined somewhere.
void withdraw_operator(Context& cx, Operator which);
// Whether the interpreter has a fast path that stands for this method.
bool is_computed_in_place(Context& cx, const Module& owner, Symbol name);
// Integer's method as it was when the operators were sealed, or null.
Method* original_integer_operator(Context& cx, Operator wanted);

}  // namespace carmine
