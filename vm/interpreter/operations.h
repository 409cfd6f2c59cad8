#pragma once

#include "vm/classes/module.h"
#include "vm/interpreter/fusion.h"
#include "vm/objects/array.h"
#include "vm/objects/hash.h"
#include "vm/objects/number.h"
#include "vm/objects/string.h"

// What the operators compute for the most common operands, without calling or allocating. Each function returns
// whether it could, and changes nothing if not.
namespace carmine {

constexpr bool is_comparison(Operation operation) {
  return operation >= Operation::Less && operation <= Operation::CaseEqual;
}
constexpr bool is_equality(Operation operation) {
  return operation >= Operation::Equal && operation <= Operation::CaseEqual;
}
constexpr bool is_arithmetic(Operation operation) { return operation <= Operation::Divide; }

template <Operation Op>
bool is_pristine(const Context& cx, uint8_t operands) {
  return cx.is_pristine(static_cast<Operator>(Op), operands);
}

inline bool is_exactly(const Context& cx, Value value, Builtin klass) {
  return value.is_object() && value.as_object().klass == &cx.builtin(klass);
}

template <Operation Op, typename Number>
constexpr bool compare_numbers(Number left, Number right) {
  if constexpr (Op == Operation::Less)
    return left < right;
  else if constexpr (Op == Operation::LessOrEqual)
    return left <= right;
  else if constexpr (Op == Operation::Greater)
    return left > right;
  else if constexpr (Op == Operation::GreaterOrEqual)
    return left >= right;
  else if constexpr (Op == Operation::NotEqual)
    return left != right;
  else
    return left == right;
}

template <Operation Op>
constexpr double calculate(double left, double right) {
  if constexpr (Op == Operation::Add)
    return left + right;
  else if constexpr (Op == Operation::Subtract)
    return left - right;
  else if constexpr (Op == Operation::Multiply)
    return left * right;
  else
    return left / right;
}

// A fixnum `n` is `2n + 1`, so most of these work on the tagged words, and overflow just when a fixnum would.
template <Operation Op>
[[gnu::always_inline]] inline bool compute_fixnums(Value left, Value right, Value& result) {
  const auto tagged = static_cast<int64_t>(left.bits());
  const auto other = static_cast<int64_t>(right.bits());
  int64_t bits = 0;
  if constexpr (is_comparison(Op)) {
    bits = static_cast<int64_t>(Value::boolean(compare_numbers<Op>(tagged, other)).bits());
  } else if constexpr (Op == Operation::Add) {
    if (__builtin_add_overflow(tagged, other - 1, &bits)) return false;
  } else if constexpr (Op == Operation::Subtract) {
    if (__builtin_sub_overflow(tagged, other - 1, &bits)) return false;
  } else if constexpr (Op == Operation::Multiply) {
    if (__builtin_mul_overflow(tagged - 1, right.as_fixnum(), &bits)) return false;
    bits |= 1;
  } else if constexpr (Op == Operation::Divide || Op == Operation::Modulo) {
    if (right.as_fixnum() <= 0) return false;
    bits =
        2 * (Op == Operation::Divide ? floored_quotient : floored_remainder)(left.as_fixnum(), right.as_fixnum()) + 1;
  } else if constexpr (Op == Operation::And) {
    bits = tagged & other;
  } else if constexpr (Op == Operation::Or) {
    bits = tagged | other;
  } else if constexpr (Op == Operation::Xor) {
    bits = (tagged ^ other) | 1;
  } else {
    const auto shift = static_cast<uint64_t>(right.as_fixnum());
    if (shift > 62) return false;
    if constexpr (Op == Operation::ShiftLeft) {
      bits = (tagged - 1) << shift;
      if (bits >> shift != tagged - 1) return false;
      bits |= 1;
    } else {
      bits = Op == Operation::ShiftRight ? tagged >> shift | 1 : (tagged >> shift & 2) | 1;
    }
  }
  result = Value::from_bits(bits);
  return true;
}

// The low bit is set only if both have it.
inline bool both_fixnums(Value left, Value right) { return (left.bits() & right.bits() & 1) != 0; }
inline bool both_flonums(Value left, Value right) { return (((left.bits() - 2) | (right.bits() - 2)) & 3) == 0; }

template <Operation Op>
[[gnu::always_inline]] inline bool compute_floats(double left, double right, Value& result) {
  if constexpr (is_arithmetic(Op)) return Value::to_flonum(calculate<Op>(left, right), result);
  result = Value::boolean(compare_numbers<Op>(left, right));
  return true;
}

template <Operation Op>
[[gnu::always_inline]] inline bool compute_binary(const Context& cx, Value left, Value right, Value& result) {
  if constexpr (Op == Operation::ArrayHasIndex) {
    result = Value::boolean(static_cast<uint64_t>(right.as_fixnum()) < left.as<Array>().size());
    return true;
  } else if constexpr (Op == Operation::ArrayElement) {
    result = left.as<Array>().at(right.as_fixnum());
    return true;
  } else if constexpr (Op == Operation::ArrayAppend) {
    result = left;
    return left.as<Array>().try_push(right);
  } else {
    if (Op == Operation::Index && is_exactly(cx, left, Builtin::Array)) [[likely]] {
      if (!right.is_fixnum() || !is_pristine<Op>(cx, OfArray)) [[unlikely]]
        return false;
      const auto& array = left.as<Array>();
      const auto index = static_cast<uint64_t>(right.as_fixnum());
      result = __builtin_expect(index < array.size(), 1) ? array[index] : array.at(right.as_fixnum());
      return true;
    }
    if (both_fixnums(left, right)) [[likely]]
      return is_pristine<Op>(cx, OfInteger) && compute_fixnums<Op>(left, right, result);
    if constexpr (is_arithmetic(Op) || is_comparison(Op)) {
      if (both_flonums(left, right))
        return is_pristine<Op>(cx, OfFloat) && compute_floats<Op>(left.as_flonum(), right.as_flonum(), result);
      if (left.is_flonum() && right.is_fixnum() && is_arithmetic(Op))
        return is_pristine<Op>(cx, OfFloat) &&
               compute_floats<Op>(left.as_flonum(), static_cast<double>(right.as_fixnum()), result);
    }
    if constexpr (is_equality(Op)) {
      result = Value::boolean(compare_numbers<Op>(left.bits(), right.bits()));
      const bool is_special = (left.bits() & 3) == 0 && (!left.is_object() || left.as_object().type == Type::Symbol);
      return is_special && is_pristine<Op>(cx, OfSpecial);
    }
    result = left;
    return Op == Operation::ShiftLeft && is_exactly(cx, left, Builtin::Array) && is_pristine<Op>(cx, OfArray) &&
           left.as<Array>().try_push(right);
  }
}

template <Operation Op>
[[gnu::always_inline]] inline bool compute_unary(const Context& cx, Value operand, Value& result) {
  if constexpr (Op == Operation::Move || Op == Operation::IsTruthy) {
    result = Op == Operation::Move ? operand : Value::boolean(operand.is_truthy());
    return true;
  } else if constexpr (Op == Operation::Not) {
    result = Value::boolean(!operand.is_truthy());
    return is_pristine<Op>(cx, OfAnything);
  } else if constexpr (Op == Operation::IsNil) {
    // A BasicObject has no `nil?`, and a proxy passes it on.
    result = Value::boolean(operand.is_nil());
    return is_pristine<Op>(cx, OfAnything) && (!operand.is_object() || operand.as_object().klass->descends_from_object);
  } else {
    size_t size = 0;
    if (is_exactly(cx, operand, Builtin::Array) && is_pristine<Op>(cx, OfArray)) [[likely]] {
      size = operand.as<Array>().size();
    } else if (is_exactly(cx, operand, Builtin::String) && is_pristine<Op>(cx, OfString) &&
               (Op == Operation::IsEmpty || operand.as<String>().known_code_range() == CodeRange::Ascii)) {
      size = operand.as<String>().size();
    } else if (is_exactly(cx, operand, Builtin::Hash) && is_pristine<Op>(cx, OfHash)) {
      size = operand.as<Hash>().size();
    } else {
      return false;
    }
    result = Op == Operation::IsEmpty ? Value::boolean(size == 0) : Value::fixnum(static_cast<int64_t>(size));
    return true;
  }
}

}  // namespace carmine
