// The operators of Integer, Rational and Float, and the `coerce` protocol that they fall back on.
#include <cmath>

#include "core/numeric/complex.h"
#include "core/numeric/numeric.h"
#include "vm/calls/call.h"
#include "vm/objects/big_integer.h"

namespace carmine {
namespace {

[[noreturn]] void raise_not_coercible(Context& cx, Value left, Value right) {
  const bool shows_value = !right.is_object() || right.is_symbol() || right.is_float();
  raise(cx, Builtin::TypeError, shows_value ? inspect(cx, right) : display_name(cx, real_class_of(cx, right)),
        " can't be coerced into ", real_class_of(cx, left));
}

std::pair<Value, Value> checked_pair(Context& cx, Value pair) {
  if (!pair.is<Array>() || pair.as<Array>().size() != 2) raise(cx, Builtin::TypeError, "coerce must return [x, y]");
  return {pair.as<Array>()[0], pair.as<Array>()[1]};
}

struct Addition {
  static constexpr Symbol name = "+"_sym;
  static constexpr auto of_integers = integer_add;
  static constexpr auto of_rationals = rational_add;
  static double of_floats(Context& /*cx*/, double left, double right) { return left + right; }
};

struct Subtraction {
  static constexpr Symbol name = "-"_sym;
  static constexpr auto of_integers = integer_subtract;
  static constexpr auto of_rationals = rational_subtract;
  static double of_floats(Context& /*cx*/, double left, double right) { return left - right; }
};

struct Multiplication {
  static constexpr Symbol name = "*"_sym;
  static constexpr auto of_integers = integer_multiply;
  static constexpr auto of_rationals = rational_multiply;
  static double of_floats(Context& /*cx*/, double left, double right) { return left * right; }
};

struct Division {
  static constexpr Symbol name = "/"_sym;
  static constexpr auto of_integers = integer_divide;
  static constexpr auto of_rationals = rational_divide;
  static double of_floats(Context& /*cx*/, double left, double right) { return left / right; }
};

Value rational_floored_quotient(Context& cx, Value dividend, Value divisor) {
  const Value quotient = rational_divide(cx, dividend, divisor);
  return integer_divide(cx, numerator_of(quotient), denominator_of(quotient));
}

struct Modulo {
  static constexpr Symbol name = "%"_sym;
  static constexpr auto of_integers = integer_modulo;
  static Value of_rationals(Context& cx, Value dividend, Value divisor) {
    return rational_subtract(cx, dividend,
                             rational_multiply(cx, divisor, rational_floored_quotient(cx, dividend, divisor)));
  }
  static double of_floats(Context& cx, double dividend, double divisor) {
    if (divisor == 0) raise_zero_division(cx);
    const double remainder = std::fmod(dividend, divisor);
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
  }
};

struct FlooredDivision {
  static constexpr Symbol name = "div"_sym;
  static constexpr auto of_integers = integer_divide;
  static constexpr auto of_rationals = rational_floored_quotient;
  static Value of_floats(Context& cx, double dividend, double divisor) {
    if (divisor == 0) raise_zero_division(cx);
    return integer_from_double(cx, std::floor(dividend / divisor));
  }
};

struct DivisionWithModulo {
  static constexpr Symbol name = "divmod"_sym;
  static Value of_integers(Context& cx, Value dividend, Value divisor) {
    const auto [quotient, remainder] = integer_divmod(cx, dividend, divisor);
    return Array::of(cx, {quotient, remainder});
  }
  static Value of_rationals(Context& cx, Value dividend, Value divisor) {
    return Array::of(cx,
                     {rational_floored_quotient(cx, dividend, divisor), Modulo::of_rationals(cx, dividend, divisor)});
  }
  static Value of_floats(Context& cx, double dividend, double divisor) {
    const double modulo = Modulo::of_floats(cx, dividend, divisor);
    const double remainder = std::fmod(dividend, divisor);
    const double truncated =
        std::isinf(dividend) && std::isfinite(divisor) ? dividend : std::round((dividend - remainder) / divisor);
    const bool rounds_down = remainder != 0 && (remainder < 0) != (divisor < 0);
    return Array::of(cx, {integer_from_double(cx, rounds_down ? truncated - 1 : truncated), make_float(cx, modulo)});
  }
};

struct FloatDivision {
  static constexpr Symbol name = "fdiv"_sym;
  static double of_integers(Context& /*cx*/, Value dividend, Value divisor) { return integer_ratio(dividend, divisor); }
  static double of_rationals(Context& cx, Value dividend, Value divisor) {
    if (numerator_of(dividend) == zero && numerator_of(divisor) != zero) return 0;
    return integer_ratio(integer_multiply(cx, numerator_of(dividend), denominator_of(divisor)),
                         integer_multiply(cx, denominator_of(dividend), numerator_of(divisor)));
  }
  static constexpr auto of_floats = Division::of_floats;
};

struct Power {
  static constexpr Symbol name = "**"_sym;
  static Value of_integers(Context& cx, Value base, Value exponent) {
    if (integer_sign(exponent) >= 0 || (base != zero && integer_bit_count(base) == 1))
      return integer_power(cx, base, integer_abs(cx, exponent));
    return rational_power(cx, base, exponent);
  }
  static Value of_rationals(Context& cx, Value base, Value exponent) {
    if (denominator_of(exponent) == one) return rational_power(cx, base, numerator_of(exponent));
    if (numerator_of(base) == zero) return rational_power(cx, base, numerator_of(exponent));
    if (rational_compare(base, one) == 0) return Rational::of_lowest_terms(cx, one);
    return of_floats(cx, real_to_double(base), real_to_double(exponent));
  }
  static Value of_floats(Context& cx, double base, double exponent) {
    if (exponent == 2) return make_float(cx, base * base);
    if (base < 0 && exponent != std::trunc(exponent)) return power_of_negative(cx, base, exponent);
    return make_float(cx, std::pow(base, exponent));
  }
};

// The method, whose receiver is a built-in real.
template <typename Operation>
Value operate(Context& cx, Value self, Value other) {
  switch (common_kind(self, other)) {
    case NumberKind::Integer: return binding::to_value(cx, Operation::of_integers(cx, self, other));
    case NumberKind::Rational: return binding::to_value(cx, Operation::of_rationals(cx, self, other));
    case NumberKind::Float:
      return binding::to_value(cx, Operation::of_floats(cx, real_to_double(self), real_to_double(other)));
    default: break;
  }
  // Coercing would multiply by an imaginary zero too, and so turn exact parts into Floats.
  if (Operation::name == Multiplication::name && self.is_fixnum() && other.is<Complex>())
    return call(cx, other, Operation::name, {self});
  return coerce_and_call(cx, self, Operation::name, other);
}

template <typename Operation>
Value operate_on_any(Context& cx, Value left, Value right) {
  if (kind_of_number(left) == NumberKind::Other) return call(cx, left, Operation::name, {right});
  return operate<Operation>(cx, left, right);
}

Value float_quo(Context& cx, Value self, Value other) { return call(cx, self, "/"_sym, {other}); }

Value rational_fdiv(Context& cx, Value self, Value other) {
  if (kind_of_number(other) != NumberKind::Other) return operate<FloatDivision>(cx, self, other);
  return call(cx, operate<Division>(cx, self, other), "to_f"_sym);
}

// The modulus has at most 32 bits.
int64_t small_modular_power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1 % modulus;
  for (; exponent != 0; exponent >>= 1, base = base * base % modulus)
    if ((exponent & 1) != 0) result = result * base % modulus;
  return static_cast<int64_t>(result);
}

Value pow(Context& cx, Value self, Value exponent, std::optional<Value> modulus) {
  if (!modulus) return operate<Power>(cx, self, exponent);
  if (!exponent.is_integer())
    raise(cx, Builtin::TypeError, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer");
  if (integer_sign(exponent) < 0)
    raise(cx, Builtin::RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified");
  if (!modulus->is_integer())
    raise(cx, Builtin::TypeError, "Integer#pow() 2nd argument not allowed unless all arguments are integers");
  if (*modulus == zero) raise_zero_division(cx);
  if (exponent.is_fixnum() && modulus->is_fixnum() && modulus->as_fixnum() > 0 && modulus->as_fixnum() <= UINT32_MAX)
    return Value::fixnum(small_modular_power(integer_modulo(cx, self, *modulus).as_fixnum(), exponent.as_fixnum(),
                                             modulus->as_fixnum()));
  const Value power = compute_integer(cx, mpz_powm, IntegerView(self), IntegerView(exponent), IntegerView(*modulus));
  return integer_modulo(cx, power, *modulus);
}

Value order(Context& cx, Value self, Value other) {
  if (kind_of_number(other) != NumberKind::Other) return binding::to_value(cx, real_compare(self, other));
  if (self.is_float() && std::isinf(self.as_float())) {
    const int own_sign = self.as_float() < 0 ? -1 : 1;
    if (const Value infinite = try_call(cx, other, "infinite?"_sym); !infinite.is_undefined())
      return Value::fixnum(
          infinite.is_truthy() && comparison_sign(cx, infinite, self, other) * own_sign >= 0 ? 0 : own_sign);
  }
  return try_coerce_and_call(cx, self, "<=>"_sym, other);
}

template <Operator Which, int Least, int Most>
Value is_ordered(Context& cx, Value self, Value other) {
  if (kind_of_number(other) != NumberKind::Other) {
    const std::optional<int> sign = real_compare(self, other);
    return Value::boolean(sign && *sign >= Least && *sign <= Most);
  }
  const Value result = try_coerce_and_call(cx, self, operator_methods[static_cast<size_t>(Which)].name, other);
  if (result.is_nil()) raise_comparison_failed(cx, self, other);
  return result;
}

bool is_equal(Context& cx, Value self, Value other) {
  if (kind_of_number(other) != NumberKind::Other) return real_compare(self, other) == 0;
  return call(cx, other, "=="_sym, {self}).is_truthy();
}

bool compares_with_zero(Context& cx, Value number, Symbol name, int wanted) {
  if (kind_of_number(number) != NumberKind::Other) return real_compare(number, zero) == wanted;
  const Value result = try_call(cx, number, name, {zero});
  if (result.is_undefined()) raise_comparison_failed(cx, number, zero);
  return result.is_truthy();
}

constexpr MethodDefinition shared_methods[] = {
    method<operate<Addition>>("+"), method<operate<Subtraction>>("-"), method<operate<Multiplication>>("*"),
    method<operate<Power>>("**"),   method<number_negate>("-@"),       method<order>("<=>"),
};

constexpr MethodDefinition integer_and_float_methods[] = {
    method<operate<Division>>("/"),
    method<operate<Modulo>>("%", "modulo"),
    method<operate<DivisionWithModulo>>("divmod"),
    method<is_equal>("==", "==="),
    method<is_ordered<Operator::Less, -1, -1>>("<"),
    method<is_ordered<Operator::LessOrEqual, -1, 0>>("<="),
    method<is_ordered<Operator::Greater, 1, 1>>(">"),
    method<is_ordered<Operator::GreaterOrEqual, 0, 1>>(">="),
};

constexpr MethodDefinition integer_methods[] = {
    method<operate<FlooredDivision>>("div"),
    method<operate<FloatDivision>>("fdiv"),
    method<pow>("pow"),
};

constexpr MethodDefinition float_methods[] = {method<float_quo>("quo", "fdiv")};

constexpr MethodDefinition rational_methods[] = {
    method<operate<Division>>("/", "quo"),
    method<rational_fdiv>("fdiv"),
    method<is_equal>("=="),
};

}  // namespace

std::pair<Value, Value> coerce_pair(Context& cx, Value left, Value right) {
  const Value pair = try_call(cx, right, "coerce"_sym, {left});
  if (pair.is_undefined()) raise_not_coercible(cx, left, right);
  return checked_pair(cx, pair);
}

Value coerce_and_call(Context& cx, Value left, Symbol name, Value right) {
  const auto [receiver, argument] = coerce_pair(cx, left, right);
  return call(cx, receiver, name, {argument});
}

Value try_coerce_and_call(Context& cx, Value left, Symbol name, Value right) {
  const Value pair = try_call(cx, right, "coerce"_sym, {left});
  if (pair.is_undefined() || pair.is_nil()) return nil;
  const auto [receiver, argument] = checked_pair(cx, pair);
  return call(cx, receiver, name, {argument});
}

Value number_add(Context& cx, Value left, Value right) { return operate_on_any<Addition>(cx, left, right); }
Value number_subtract(Context& cx, Value left, Value right) { return operate_on_any<Subtraction>(cx, left, right); }
Value number_multiply(Context& cx, Value left, Value right) { return operate_on_any<Multiplication>(cx, left, right); }
Value number_divide(Context& cx, Value left, Value right) { return operate_on_any<Division>(cx, left, right); }
Value number_power(Context& cx, Value base, Value exponent) { return operate_on_any<Power>(cx, base, exponent); }

Value number_negate(Context& cx, Value number) {
  switch (kind_of_number(number)) {
    case NumberKind::Integer: return integer_negate(cx, number);
    case NumberKind::Rational:
      return Rational::of_lowest_terms(cx, integer_negate(cx, numerator_of(number)), denominator_of(number));
    case NumberKind::Float: return make_float(cx, -number.as_float());
    default: return call(cx, number, "-@"_sym);
  }
}

std::optional<int> real_compare(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum())
    return (left.as_fixnum() > right.as_fixnum() ? 1 : 0) - (left.as_fixnum() < right.as_fixnum() ? 1 : 0);
  const NumberKind kind = common_kind(left, right);
  if (kind == NumberKind::Integer) return integer_compare(left, right);
  if (kind == NumberKind::Rational) return rational_compare(left, right);
  const double left_number = real_to_double(left);
  const double right_number = real_to_double(right);
  if (std::isunordered(left_number, right_number)) return std::nullopt;
  if (left.is_integer()) return integer_compare(left, right_number);
  if (right.is_integer()) return -integer_compare(right, left_number);
  return left_number < right_number ? -1 : left_number > right_number ? 1 : 0;
}

bool is_zero(Context& cx, Value number) { return compares_with_zero(cx, number, "=="_sym, 0); }
bool is_negative(Context& cx, Value number) { return compares_with_zero(cx, number, "<"_sym, -1); }
bool is_positive(Context& cx, Value number) { return compares_with_zero(cx, number, ">"_sym, 1); }

void define_arithmetic(Context& cx) {
  for (Builtin klass : {Builtin::Integer, Builtin::Float, Builtin::Rational}) define_methods(cx, klass, shared_methods);
  for (Builtin klass : {Builtin::Integer, Builtin::Float}) define_methods(cx, klass, integer_and_float_methods);
  define_methods(cx, Builtin::Integer, integer_methods);
  define_methods(cx, Builtin::Float, float_methods);
  define_methods(cx, Builtin::Rational, rational_methods);
}

}  // namespace carmine
