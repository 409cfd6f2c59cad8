#pragma once

#include "vm/context.h"

namespace carmine {

void define_date(Context& cx);

}  // namespace carmine
