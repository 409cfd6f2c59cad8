#pragma once

#include <carmine/program.h>

#include "support/encoding.h"
#include "vm/context.h"

namespace carmine {

// Raises RuntimeError if there is none of that name.
Encoding encoding_option(Context& cx, std::string_view name);

// Gives the engine the arguments, variables, encodings and load path that the program asks for.
void prepare_for(Context& cx, const Program& program);

}  // namespace carmine
