#pragma once

#include "vm/objects/string.h"

// Writing one value as a `%…` directive asks.
namespace carmine {

struct FieldStyle {
  char type = 0;
  bool space = false;
  bool plus = false;
  bool alternative = false;  // `#`
  bool left = false;
  bool zeros = false;
  size_t width = 0;
  std::optional<size_t> precision;
};

// For the types `d`, `i`, `u`, `o`, `x`, `X`, `b` and `B`.
void append_integer_field(Context& cx, String& out, const FieldStyle& style, Value value);
// For the types `f`, `e`, `E`, `g`, `G`, `a` and `A`.
void append_float_field(Context& cx, String& out, const FieldStyle& style, Value value);

}  // namespace carmine
