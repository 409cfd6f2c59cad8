#pragma once

#include "vm/context.h"

namespace carmine {

// RbConfig::SIZEOF and RbConfig::LIMITS.
void define_c_sizes(Context& cx);

}  // namespace carmine
