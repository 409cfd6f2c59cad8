#pragma once

#include "vm/interpreter/words.h"

namespace carmine {

// Makes the code's words: resolves its literals and names, leaves room for its caches, and chooses its handlers.
void link(Context& cx, Code& code);

// For each instruction, a handler that does only that one, and makes any call in the general way.
Vector<Handler> lone_handlers(Context& cx, Code& code);

// Whether its frame is so small that a call need only check where the stack stands.
inline bool fits_stack_slack(const Code& code) {
  return code.local_count + code.iseq->max_depth + 32 <= stack_slack / 2;
}

}  // namespace carmine
