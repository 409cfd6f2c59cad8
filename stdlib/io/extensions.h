#pragma once

#include "vm/context.h"

namespace carmine {

void define_fcntl(Context& cx);
void define_io_nonblock(Context& cx);
void define_io_console(Context& cx);
void define_io_buffer(Context& cx);

}  // namespace carmine
