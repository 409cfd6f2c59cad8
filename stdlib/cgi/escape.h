#pragma once

#include "vm/context.h"

namespace carmine {

void define_cgi_escape(Context& cx);
void define_erb_escape(Context& cx);

}  // namespace carmine
