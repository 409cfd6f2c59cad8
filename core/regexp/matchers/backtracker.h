#pragma once

#include <memory>

#include "core/regexp/matchers/alphabet.h"
#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Our own matcher. `pattern` must outlive it. Null for one that it leaves to
// Oniguruma: one with recursion or `(?~…)`.
std::unique_ptr<Matcher> compile_backtracker(Pattern& pattern, const Alphabet& alphabet);

// Whether it would search any text in time proportional to its length.
bool backtracks_in_linear_time(Context& cx, const regexp::Tree& tree);

}  // namespace carmine
