#pragma once

#include "vm/context.h"

namespace carmine {

void define_etc(Context& cx);

}  // namespace carmine
