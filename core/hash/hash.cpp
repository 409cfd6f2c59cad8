#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_hash(Context& /*cx*/) {}
}  // namespace carmine
