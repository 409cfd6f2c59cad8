#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_time(Context& /*cx*/) {}
}  // namespace carmine
