#pragma once

#include "vm/context.h"

namespace carmine {

void define_pty(Context& cx);

}  // namespace carmine
