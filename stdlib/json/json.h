#pragma once

#include "vm/context.h"

namespace carmine {

void define_json_parser(Context& cx);
void define_json_generator(Context& cx);

}  // namespace carmine
