#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "vm/context.h"

namespace carmine::openssl {

// It must own all that it uses and leave the heap alone. It should stop, if it can, once nobody waits for it.
using LongCall = std::function<int(const std::atomic<bool>& is_abandoned)>;

// Gives the call's result, and leaves its reason for failing in this thread's queue of errors. Other threads run
// meanwhile, and an interrupt ends the wait, unless the call is too brief to be worth a thread of its own.
int run_long_call(Context& cx, bool is_brief, LongCall call);
inline constexpr int most_brief_hashes = 5000;

// It is wiped with its last owner, which may be a call that has outlived its caller.
using Secret = std::shared_ptr<std::string>;
Secret make_secret(std::string bytes);
Secret copy_of_text(Context& cx, Value value);
inline unsigned char* bytes_in(const Secret& secret) { return reinterpret_cast<unsigned char*>(secret->data()); }
inline int size_in(const Secret& secret) { return static_cast<int>(secret->size()); }

}  // namespace carmine::openssl
