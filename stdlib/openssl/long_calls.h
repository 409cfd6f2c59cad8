#pragma once

#include <atomic>
#include <functional>

#include "vm/context.h"

namespace carmine::openssl {

// It must own all that it uses and leave the heap alone. It should stop, if it can, once nobody waits for it.
using LongCall = std::function<int(const std::atomic<bool>& is_abandoned)>;

// Gives the call's result, and leaves its reason for failing in this thread's queue of errors. Other threads run
// meanwhile, and an interrupt ends the wait, unless the call is too brief to be worth a thread of its own.
int run_long_call(Context& cx, bool is_brief, LongCall call);

}  // namespace carmine::openssl
