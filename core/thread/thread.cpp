#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
void end_other_threads(Context& /*cx*/) {}
void define_thread(Context& /*cx*/) {}
}  // namespace carmine
