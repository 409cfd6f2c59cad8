#include "vm/protocols.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/concurrency/fiber.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/hash.h"
#include "vm/objects/number.h"
#include "vm/objects/range.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

template <typename T>
bool is_a(Value value) {
  return value.is<T>();
}

constexpr Conversion by_to_int{"to_int"_sym, "Integer", [](Value value) { return value.is_integer(); }};
constexpr Conversion by_to_f{"to_f"_sym, "Float", [](Value value) { return value.is_float(); }};
constexpr Conversion by_to_str{"to_str"_sym, "String", is_a<String>};
constexpr Conversion by_to_ary{"to_ary"_sym, "Array", is_a<Array>};
constexpr Conversion by_to_a{"to_a"_sym, "Array", is_a<Array>};
constexpr Conversion by_to_hash{"to_hash"_sym, "Hash", is_a<Hash>};

[[noreturn]] void raise_wrong_result(Context& cx, Value value, Value result, const Conversion& conversion) {
  Module& klass = real_class_of(cx, value);
  raise(cx, Builtin::TypeError, "can't convert ", klass, " into ", conversion.target, " (", klass, "#", conversion.name,
        " gives ", type_name(cx, result), ")");
}

RecursionGuard*& guards_around(Context& cx, Value object) {
  constexpr size_t list_count = 256;
  RecursionGuard**& lists = cx.fiber->recursion_guards;
  if (lists == nullptr) lists = heap::allocate_array<RecursionGuard*>(list_count);
  return lists[mix(object.bits()) % list_count];
}

template <typename T>
int sign_of_difference(T left, T right) {
  return left < right ? -1 : left > right ? 1 : 0;
}

}  // namespace

Value convert(Context& cx, Value value, const Conversion& conversion) {
  if (conversion.accepts(value)) return value;
  const Value result = try_call(cx, value, conversion.name);
  if (result.is_undefined()) {
    const bool is_explicit = conversion.name.text().size() == 4;  // `to_f`, but not `to_int`.
    raise(cx, Builtin::TypeError, is_explicit ? "can't convert " : "no implicit conversion of ", type_name(cx, value),
          " into ", conversion.target);
  }
  if (!conversion.accepts(result)) raise_wrong_result(cx, value, result, conversion);
  return result;
}

Value try_convert(Context& cx, Value value, const Conversion& conversion) {
  if (conversion.accepts(value)) return value;
  const Value result = try_call(cx, value, conversion.name);
  if (result.is_undefined() || result.is_nil()) return nil;
  if (!conversion.accepts(result)) raise_wrong_result(cx, value, result, conversion);
  return result;
}

Value to_integer(Context& cx, Value value) { return value.is_integer() ? value : convert(cx, value, by_to_int); }
Value try_to_integer(Context& cx, Value value) { return try_convert(cx, value, by_to_int); }
String& to_str(Context& cx, Value value) {
  return (value.is<String>() ? value : convert(cx, value, by_to_str)).as<String>();
}
String* try_to_str(Context& cx, Value value) { return try_convert(cx, value, by_to_str).try_as<String>(); }
Array& to_ary(Context& cx, Value value) {
  return (value.is<Array>() ? value : convert(cx, value, by_to_ary)).as<Array>();
}
Array* try_to_ary(Context& cx, Value value) { return try_convert(cx, value, by_to_ary).try_as<Array>(); }
Hash& to_hash(Context& cx, Value value) {
  return (value.is<Hash>() ? value : convert(cx, value, by_to_hash)).as<Hash>();
}
Hash* try_to_hash(Context& cx, Value value) { return try_convert(cx, value, by_to_hash).try_as<Hash>(); }

Array& splat_to_array(Context& cx, Value value) {
  if (value.is<Array>()) return value.as<Array>();
  if (value.is_nil()) return Array::create(cx);
  const Value array = try_convert(cx, value, by_to_a);
  return array.is_nil() ? Array::of(cx, {value}) : array.as<Array>();
}

Symbol to_symbol(Context& cx, Value value) {
  if (value.is_symbol()) return Symbol(value);
  String* name = try_to_str(cx, value);
  if (name == nullptr) raise(cx, Builtin::TypeError, inspect(cx, value), " is not a symbol nor a string");
  return intern(cx, *name);
}

int64_t convert_to_int64(Context& cx, Value value) {
  if (value.is_nil()) raise(cx, Builtin::TypeError, "no implicit conversion of nil into Integer");
  if (value.is_float()) {
    const double number = value.as_float();
    if (number >= -0x1p63 && number < 0x1p63) return static_cast<int64_t>(number);
    char text[32];
    std::snprintf(text, sizeof text, "%.10g", number);
    raise(cx, Builtin::RangeError, "float ",
          std::isnan(number)    ? "NaN"
          : !std::isinf(number) ? text
          : number < 0          ? "-Inf"
                                : "Inf",
          " out of range of integer");
  }
  const std::optional<int64_t> number = integer_to_int64(to_integer(cx, value));
  if (!number) raise(cx, Builtin::RangeError, "bignum too big to convert into 'long'");
  return *number;
}

int to_int32(Context& cx, Value value) {
  const int64_t number = to_int64(cx, value);
  if (number != static_cast<int>(number))
    raise(cx, Builtin::RangeError, "integer ", number, number < 0 ? " too small" : " too big", " to convert to 'int'");
  return static_cast<int>(number);
}

double convert_to_double(Context& cx, Value value) {
  if (value.is_integer()) return integer_to_double(value);
  if (value.is<String>() || !value.is_truthy() || value == true_value)
    raise(cx, Builtin::TypeError, "no implicit conversion of ", type_name(cx, value), " into Float");
  return convert(cx, value, by_to_f).as_float();
}

bool dispatch_equal(Context& cx, Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum() && cx.is_pristine(Operator::Equal, OfInteger)) return left == right;
  if (left.is_symbol() && cx.is_pristine(Operator::Equal, OfSpecial)) return left == right;
  if (is_plain_string(cx, left) && right.is<String>() && cx.is_pristine(Operator::Equal, OfString))
    return left.as<String>().equals(right.as<String>());
  return call(cx, left, "=="_sym, {right}).is_truthy();
}

bool eql(Context& cx, Value left, Value right) {
  if (left == right) return true;
  if (!left.is_object()) return false;
  if (is_plain_string(cx, left)) return right.is<String>() && left.as<String>().equals(right.as<String>());
  return call(cx, left, "eql?"_sym, {right}).is_truthy();
}

bool case_matches(Context& cx, Value pattern, Value value) { return call(cx, pattern, "==="_sym, {value}).is_truthy(); }

uint64_t built_in_hash_code(Context& cx, Value value) {
  if (auto* string = value.try_as<String>()) return to_hash_code(string->hash(cx));
  if (auto* big = value.try_as<BigInteger>())
    return to_hash_code(hash_bytes({reinterpret_cast<const char*>(big->limbs()), big->size() * sizeof(uint64_t)},
                                   cx.hash_seed + big->signed_size));
  if (auto* box = value.try_as<BoxedFloat>())
    return identity_hash(cx, Value::from_bits(std::bit_cast<uint64_t>(box->value)));
  return identity_hash(cx, value);
}

uint64_t hash_code(Context& cx, Value value) {
  if (is_plain_string(cx, value)) return to_hash_code(value.as<String>().hash(cx));
  if (!value.is_object() || value.is_symbol() || value.is_float() || value.is_integer())
    return built_in_hash_code(cx, value);
  const Value code = to_integer(cx, call(cx, value, "hash"_sym));
  if (!code.is_fixnum()) return built_in_hash_code(cx, code);
  // A program's own codes are often small or alike, and need spreading. Those of the core are spread already.
  const auto bits = static_cast<uint64_t>(code.as_fixnum());
  return value.is<String>() ? bits : to_hash_code(mix(bits ^ cx.hash_seed));
}

void raise_comparison_failed(Context& cx, Value left, Value right) {
  String& other = !right.is_object() || right.is_float() || right.is_symbol()
                      ? inspect(cx, right)
                      : display_name(cx, real_class_of(cx, right));
  raise(cx, Builtin::ArgumentError, "comparison of ", real_class_of(cx, left), " with ", other, " failed");
}

int comparison_sign(Context& cx, Value result, Value left, Value right) {
  if (result.is_fixnum()) return sign_of_difference<int64_t>(result.as_fixnum(), 0);
  if (result.is_nil()) raise_comparison_failed(cx, left, right);
  if (call(cx, result, ">"_sym, {Value::fixnum(0)}).is_truthy()) return 1;
  return call(cx, result, "<"_sym, {Value::fixnum(0)}).is_truthy() ? -1 : 0;
}

int compare(Context& cx, Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum() && cx.is_pristine(Operator::Compare, OfInteger))
    return sign_of_difference(left.as_fixnum(), right.as_fixnum());
  if (left.is_flonum() && right.is_flonum() && cx.is_pristine(Operator::Compare, OfFloat))
    return sign_of_difference(left.as_flonum(), right.as_flonum());
  return comparison_sign(cx, call(cx, left, "<=>"_sym, {right}), left, right);
}

String& stringify(Context& cx, Value value) {
  if (value.is<String>()) return value.as<String>();
  if (value.is_fixnum() && cx.is_pristine(Operator::ToString, OfInteger)) return integer_to_string(cx, value);
  const Value text = call(cx, value, "to_s"_sym);
  return text.is<String>() ? text.as<String>() : default_to_string(cx, value);
}

String& inspect(Context& cx, Value value) { return stringify(cx, call(cx, value, "inspect"_sym)); }

String& default_to_string(Context& cx, Value value) {
  char address[20];
  std::snprintf(address, sizeof address, "0x%016" PRIx64, value.bits());
  check_stack(cx);
  return join_text(cx, "#<", real_class_of(cx, value), ":", static_cast<const char*>(address), ">");
}

std::optional<Extent> clip_extent(int64_t start, int64_t length, int64_t size) {
  if (start < 0) start += size;
  if (start < 0 || start > size || length < 0) return std::nullopt;
  return Extent{start, std::min(length, size - start)};
}

std::optional<Extent> range_extent(Context& cx, const Range& range, int64_t size) {
  int64_t start = range.begin.is_nil() ? 0 : to_int64(cx, range.begin);
  __int128_t end = range.end.is_nil() ? -1 : to_int64(cx, range.end);
  if (start < 0) start += size;
  if (start < 0) return std::nullopt;
  if (end < 0) end += size;
  if (!range.excludes_end || range.end.is_nil()) ++end;
  return Extent{start, static_cast<int64_t>(std::clamp<__int128_t>(end - start, 0, INT64_MAX))};
}

std::optional<Extent> clip_extent(Context& cx, const Range& range, int64_t size) {
  const std::optional<Extent> extent = range_extent(cx, range, size);
  return extent ? clip_extent(extent->start, extent->length, size) : std::nullopt;
}

RecursionGuard::RecursionGuard(Context& cx, Symbol operation, Value object, Value other)
    : innermost_(guards_around(cx, object)), outer_(innermost_), operation_(operation), object_(object), other_(other) {
  check_stack(cx);
  innermost_ = this;
}

bool RecursionGuard::is_recursive() const {
  for (const RecursionGuard* guard = outer_; guard != nullptr; guard = guard->outer_)
    if (guard->object_ == object_ && guard->operation_ == operation_ && guard->other_ == other_) return true;
  return false;
}

}  // namespace carmine
