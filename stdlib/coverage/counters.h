#pragma once

#include "vm/context.h"

namespace carmine {

void define_coverage(Context& cx);

}  // namespace carmine
