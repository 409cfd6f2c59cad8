#pragma once

#include "vm/objects/string.h"

// From text to numbers. All of these raise Encoding::CompatibilityError unless the encoding is ASCII-compatible.
namespace carmine {

// The lenient ones read as much as is a number, and give zero if nothing is. The strict ones want all but the
// surrounding whitespace to be one, and give undefined or nothing otherwise.

// A `base` of 0 takes it from the prefix, and -N does so with N as the default. Raises ArgumentError for a base
// past 36.
Value parse_integer_leniently(Context& cx, String& text, int64_t base = 10);
Value parse_integer_strictly(Context& cx, String& text, int64_t base = 0);
double parse_float_leniently(Context& cx, String& text);
std::optional<double> parse_float_strictly(Context& cx, String& text);
Value parse_rational_leniently(Context& cx, String& text);
Value parse_rational_strictly(Context& cx, String& text);
Value parse_complex_leniently(Context& cx, String& text);
Value parse_complex_strictly(Context& cx, String& text);

// As `Integer(value)` and `Float(value)`.
Value convert_as_integer(Context& cx, Value value);
double convert_as_float(Context& cx, Value value);

}  // namespace carmine
