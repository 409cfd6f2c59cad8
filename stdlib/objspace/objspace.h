#pragma once

#include "vm/context.h"

namespace carmine {

void define_objspace(Context& cx);
void define_allocation_tracing(Context& cx, Module& object_space);
void define_internals(Context& cx, Module& object_space);

}  // namespace carmine
