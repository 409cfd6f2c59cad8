#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_process(Context& /*cx*/) {}
}  // namespace carmine
