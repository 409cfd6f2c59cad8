#pragma once

#include "vm/context.h"

namespace carmine {

// Tells `require` of the extensions that are linked in.
void register_extensions(Context& cx, bool is_confined);

}  // namespace carmine
