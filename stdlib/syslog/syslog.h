#pragma once

#include "vm/context.h"

namespace carmine {

void define_syslog(Context& cx);

}  // namespace carmine
