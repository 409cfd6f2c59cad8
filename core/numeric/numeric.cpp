#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
namespace {
String& to_s(Context& cx, Value self) { return integer_to_string(cx, self); }
constexpr MethodDefinition methods[] = {method<to_s>("to_s", "inspect")};
}  // namespace
void define_numeric(Context& cx) { define_methods(cx, Builtin::Integer, methods); }
}  // namespace carmine
