#pragma once

#include "vm/context.h"

namespace carmine {

// Draws as `Array#shuffle` and `Array#sample` do, from what their `random:` keyword gave: a Random, the class Random,
// any object that has `rand`, or undefined for the default generator. It may run Ruby code.
// The result is less than `limit`, which is positive.
uint64_t random_index(Context& cx, Value generator, uint64_t limit);

// For a forked child, which must not repeat what its parent draws.
void forget_random_seed(Context& cx);

}  // namespace carmine
