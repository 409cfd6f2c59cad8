#pragma once

#include <span>

#include "vm/context.h"

namespace carmine {

// Draws as `Array#shuffle` and `Array#sample` do, from what their `random:` keyword gave: a Random, the class Random,
// any object that has `rand`, or undefined for the default generator. It may run Ruby code.
// The result is less than `limit`, which is positive.
uint64_t random_index(Context& cx, Value generator, uint64_t limit);

// Shuffles as a series of such draws would. Returns false, having done nothing, unless the generator is a built-in one.
bool try_shuffle(Context& cx, Value generator, std::span<Value> elements);

// For a forked child, which must not repeat what its parent draws.
void forget_random_seed(Context& cx);

}  // namespace carmine
