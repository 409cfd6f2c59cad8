#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_enumerable(Context& /*cx*/) {}
}  // namespace carmine
