#pragma once

#include "vm/context.h"

namespace carmine {

void define_big_decimal(Context& cx);

}  // namespace carmine
