#pragma once

#include "vm/context.h"

namespace carmine {

void define_string_io(Context& cx);

}  // namespace carmine
