#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_struct(Context& /*cx*/) {}
}  // namespace carmine
