#pragma once

#include "vm/classes/module.h"

// The classes are Ruby, on thin primitives. An address crosses between the two as the bytes of a `sockaddr`.
namespace carmine {

void define_socket(Context& cx);
void define_socket_constants(Context& cx, Module& socket);
void define_name_lookup(Context& cx);

}  // namespace carmine
