#include "core/core.h"
#include "core/string/encodings.h"

namespace carmine {
namespace {
String& to_s(Context& cx, Symbol self) { return to_string(cx, self); }
constexpr MethodDefinition methods[] = {method<to_s>("to_s")};
}  // namespace
void define_string(Context& cx) {
  define_methods(cx, Builtin::Symbol, methods);
  define_encoding(cx);
}
}  // namespace carmine
