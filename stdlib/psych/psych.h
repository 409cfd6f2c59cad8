#pragma once

#include "vm/binding.h"

namespace carmine {

void define_yaml_parser(Context& cx, Module& psych);
void define_yaml_emitter(Context& cx, Module& psych);

}  // namespace carmine
