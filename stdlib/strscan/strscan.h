#pragma once

#include "vm/context.h"

namespace carmine {

void define_string_scanner(Context& cx);

}  // namespace carmine
