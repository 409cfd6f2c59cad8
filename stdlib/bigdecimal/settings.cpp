#include "core/io/file/file.h"
#include "stdlib/bigdecimal/big_decimal.h"
#include "stdlib/definitions.h"
#include "support/ascii.h"
#include "vm/concurrency/fiber.h"
#include "vm/objects/fields.h"

namespace carmine::decimal {
namespace {

constexpr int64_t rounding_mode_key = 256;

struct RoundingName {
  Symbol name;
  Rounding rounding;
};
constexpr RoundingName rounding_names[] = {
    {"up"_sym, Rounding::Up},           {"down"_sym, Rounding::Down},          {"truncate"_sym, Rounding::Down},
    {"half_up"_sym, Rounding::HalfUp},  {"default"_sym, Rounding::HalfUp},     {"half_down"_sym, Rounding::HalfDown},
    {"ceiling"_sym, Rounding::Ceiling}, {"ceil"_sym, Rounding::Ceiling},       {"floor"_sym, Rounding::Floor},
    {"banker"_sym, Rounding::HalfEven}, {"half_even"_sym, Rounding::HalfEven},
};

struct FiberSettings : NativeObject<FiberSettings> {
  Settings settings;
};

FiberSettings* find_settings(Context& cx) {
  return get_field(cx, *cx.fiber, "decimal_settings"_sym).try_as<FiberSettings>();
}

Settings& own_settings(Context& cx) {
  if (find_settings(cx) == nullptr)
    force_field(cx, *cx.fiber, "decimal_settings"_sym, create_object<FiberSettings>(cx, cx.builtin(Builtin::Object)));
  return find_settings(cx)->settings;
}

[[noreturn]] void raise_invalid_rounding(Context& cx, Value mode) {
  raise(cx, Builtin::ArgumentError, "invalid rounding mode (", stringify(cx, mode), ")");
}

Rounding rounding_of_half(Context& cx, Value half) {
  if (half.is_nil()) return settings(cx).rounding;
  const String* text = half.is_symbol() ? &to_string(cx, Symbol(half)) : try_to_str(cx, half);
  const std::string_view name = text != nullptr ? text->view() : "";
  if (ascii::equal_ignoring_case(name, "up")) return Rounding::HalfUp;
  if (ascii::equal_ignoring_case(name, "down")) return Rounding::HalfDown;
  if (ascii::equal_ignoring_case(name, "even")) return Rounding::HalfEven;
  raise_invalid_rounding(cx, half);
}

int mode(Context& cx, Value /*self*/, Value which, std::optional<Value> given) {
  if (!which.is_fixnum()) raise_wrong_type(cx, which, "Integer");
  const Value wanted = given.value_or(nil);
  const int chosen = static_cast<int>(which.as_fixnum() & OnAll);
  if (chosen == 0 && which.as_fixnum() != rounding_mode_key)
    raise(cx, Builtin::TypeError, "first argument for BigDecimal.mode invalid");
  Settings& own = own_settings(cx);
  if (chosen == 0) return static_cast<int>(wanted.is_nil() ? own.rounding : own.rounding = to_rounding(cx, wanted));
  if (wanted == true_value)
    own.traps |= chosen & (OnInfinity | OnNaN | OnUnderflow | OnZeroDivision);
  else if (wanted == false_value)
    own.traps &= ~chosen;
  else if (!wanted.is_nil())
    raise(cx, Builtin::ArgumentError, "second argument must be true or false");
  return own.traps;
}

int64_t limit(Context& cx, Value /*self*/, std::optional<Value> given) {
  if (given.value_or(nil).is_nil()) return settings(cx).limit;
  const int digits = to_int32(cx, *given);
  if (digits < 0) raise(cx, Builtin::ArgumentError, "argument must be positive");
  return std::exchange(own_settings(cx).limit, digits);
}

int64_t digits_of_float(Context& /*cx*/, Value /*self*/) { return float_digits; }

constexpr MethodDefinition functions[] = {method<mode>("mode"), method<limit>("limit"),
                                          method<digits_of_float>("double_fig")};

constexpr NamedNumber constants[] = {
    {"EXCEPTION_ALL"_sym, OnAll},
    {"EXCEPTION_INFINITY"_sym, OnInfinity},
    {"EXCEPTION_OVERFLOW"_sym, OnInfinity},
    {"EXCEPTION_NaN"_sym, OnNaN},
    {"EXCEPTION_UNDERFLOW"_sym, OnUnderflow},
    {"EXCEPTION_ZERODIVIDE"_sym, OnZeroDivision},
    {"ROUND_MODE"_sym, rounding_mode_key},
    {"ROUND_UP"_sym, static_cast<int>(Rounding::Up)},
    {"ROUND_DOWN"_sym, static_cast<int>(Rounding::Down)},
    {"ROUND_HALF_UP"_sym, static_cast<int>(Rounding::HalfUp)},
    {"ROUND_HALF_DOWN"_sym, static_cast<int>(Rounding::HalfDown)},
    {"ROUND_CEILING"_sym, static_cast<int>(Rounding::Ceiling)},
    {"ROUND_FLOOR"_sym, static_cast<int>(Rounding::Floor)},
    {"ROUND_HALF_EVEN"_sym, static_cast<int>(Rounding::HalfEven)},
};

}  // namespace

Settings settings(Context& cx) {
  const FiberSettings* found = find_settings(cx);
  return found != nullptr ? found->settings : Settings();
}

void signal(Context& cx, Trap trap, std::string_view message) {
  if ((settings(cx).traps & trap) != 0) raise(cx, Builtin::FloatDomainError, message);
}

Rounding to_rounding(Context& cx, Value mode) {
  if (mode.is<Hash>()) return rounding_of_half(cx, Keywords(&mode.as<Hash>()).get(cx, "half"_sym, nil));
  const int64_t number = mode.is_symbol() ? 0 : to_int64(cx, mode);
  for (const auto& [name, rounding] : rounding_names)
    if (mode == name || number == static_cast<int>(rounding)) return rounding;
  raise_invalid_rounding(cx, mode);
}

int64_t to_digit_count(Context& cx, Value count) {
  const int64_t digits = to_int64(cx, count);
  if (digits < 0) raise(cx, Builtin::ArgumentError, "negative precision");
  return digits;
}

void define_settings(Context& cx, Module& klass) {
  define_singleton_methods(cx, klass, functions);
  define_numbers(cx, klass, constants);
}

}  // namespace carmine::decimal
