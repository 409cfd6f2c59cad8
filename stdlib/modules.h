#pragma once

#include <string_view>

#include "vm/context.h"

namespace carmine {

// Opens the installation's `lib/carmine/MODULE.so` and calls its `extern "C" void ENTRY(Context&)`. Raises LoadError.
void run_module(Context& cx, std::string_view module, const char* entry);

}  // namespace carmine
