// Reading a number from a string.
#include "core/numeric/parsing.h"
#include "core/string/string.h"

namespace carmine {
namespace {

Value to_i(Context& cx, String& self, std::optional<int64_t> base) {
  if (base && *base < 0) raise(cx, Builtin::ArgumentError, "invalid radix ", *base);
  return parse_integer_leniently(cx, self, base.value_or(10));
}

Value hex(Context& cx, String& self) { return parse_integer_leniently(cx, self, 16); }
Value oct(Context& cx, String& self) { return parse_integer_leniently(cx, self, -8); }

constexpr MethodDefinition methods[] = {
    method<to_i>("to_i"),
    method<parse_float_leniently>("to_f"),
    method<hex>("hex"),
    method<oct>("oct"),
};

}  // namespace

void define_string_numbers(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
