#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_fiber(Context& /*cx*/) {}
}  // namespace carmine
