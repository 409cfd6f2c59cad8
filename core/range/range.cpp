#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_range(Context& /*cx*/) {}
}  // namespace carmine
