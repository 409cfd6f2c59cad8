#pragma once

#include "vm/context.h"

namespace carmine {

void define_pathname(Context& cx);

}  // namespace carmine
