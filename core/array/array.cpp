#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
namespace {
Array& append(Context& cx, Array& self, Value element) {
  self.push(cx, element);
  return self;
}
constexpr MethodDefinition methods[] = {method<append>("<<")};
}  // namespace
void define_array(Context& cx) { define_methods(cx, Builtin::Array, methods); }
}  // namespace carmine
