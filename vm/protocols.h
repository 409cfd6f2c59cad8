#pragma once

#include <optional>

#include "vm/context.h"

// What the core asks of any object: conversions, equality, order and text. All of these may run Ruby code.
namespace carmine {

struct Array;
struct Hash;
struct Range;
struct String;

// Calls the conversion method `name` and checks its result with `accepts`. `target` names the type in errors.
struct Conversion {
  Symbol name;
  std::string_view target;
  bool (*accepts)(Value value);
};
Value convert(Context& cx, Value value, const Conversion& conversion);
// Nil if the value has no such method, or the method gives nil.
Value try_convert(Context& cx, Value value, const Conversion& conversion);

// By `to_int`, `to_str`, `to_ary` and `to_hash`. The `try_` ones give nil or null for what is not convertible.
Value to_integer(Context& cx, Value value);
Value try_to_integer(Context& cx, Value value);
String& to_str(Context& cx, Value value);
String* try_to_str(Context& cx, Value value);
Array& to_ary(Context& cx, Value value);
Array* try_to_ary(Context& cx, Value value);
Hash& to_hash(Context& cx, Value value);
Hash* try_to_hash(Context& cx, Value value);
// As `*value`. It may be the value itself.
Array& splat_to_array(Context& cx, Value value);
// Of a Symbol or a String.
Symbol to_symbol(Context& cx, Value value);

int64_t convert_to_int64(Context& cx, Value value);
double convert_to_double(Context& cx, Value value);
// By `to_int`. Raises RangeError if it does not fit.
inline int64_t to_int64(Context& cx, Value value) {
  return value.is_fixnum() ? value.as_fixnum() : convert_to_int64(cx, value);
}
int to_int32(Context& cx, Value value);
// Of a number, or by `to_f`, but not of a String, nil, true or false.
inline double to_double(Context& cx, Value value) {
  return value.is_flonum() ? value.as_flonum() : convert_to_double(cx, value);
}

bool dispatch_equal(Context& cx, Value left, Value right);
// By identity, or else `==`.
inline bool equal(Context& cx, Value left, Value right) { return left == right || dispatch_equal(cx, left, right); }
// By identity, or else `eql?`.
bool eql(Context& cx, Value left, Value right);
// `pattern === value`
bool case_matches(Context& cx, Value pattern, Value value);

// Hash codes have 62 bits, so that `hash` can return one as a fixnum and a Hash sees the same code either way.
constexpr uint64_t to_hash_code(uint64_t bits) { return bits >> 2; }
inline uint64_t identity_hash(const Context& cx, Value value) { return to_hash_code(mix(value.bits() ^ cx.hash_seed)); }
// What `hash` gives for a value of a core class other than a collection, and for a plain object.
uint64_t built_in_hash_code(Context& cx, Value value);
// By `hash`.
uint64_t hash_code(Context& cx, Value value);

// -1, 0 or 1, by `<=>`. Raises ArgumentError if that gives nil.
int compare(Context& cx, Value left, Value right);
// The same, from what `<=>` or a block gave for the two.
int comparison_sign(Context& cx, Value result, Value left, Value right);
[[noreturn]] void raise_comparison_failed(Context& cx, Value left, Value right);

// As `"#{value}"`. A String is returned itself.
String& stringify(Context& cx, Value value);
String& inspect(Context& cx, Value value);
// `#<Class:0x…>`
String& default_to_string(Context& cx, Value value);

struct Extent {
  int64_t start;
  int64_t length;
};
// The part of a sequence of `size` elements that a start and a length, or a Range, select, clipped to its end.
// Nothing if the start lies outside it.
std::optional<Extent> clip_extent(int64_t start, int64_t length, int64_t size);
std::optional<Extent> clip_extent(Context& cx, const Range& range, int64_t size);
// Not clipped: the start may lie past the end. Nothing if it lies before the beginning.
std::optional<Extent> range_extent(Context& cx, const Range& range, int64_t size);

// Notices that an operation has come back to an object, or a pair, that it is already working on.
class RecursionGuard {
 public:
  RecursionGuard(Context& cx, Symbol operation, Value object, Value other = undefined);
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard() { innermost_ = outer_; }

  bool is_recursive() const;

 private:
  RecursionGuard*& innermost_;  // Of those whose objects hash alike.
  RecursionGuard* outer_;
  Symbol operation_;
  Value object_;
  Value other_;
};

}  // namespace carmine
