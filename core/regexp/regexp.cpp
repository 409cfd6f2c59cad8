#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void define_regexp(Context& /*cx*/) {}
}  // namespace carmine
