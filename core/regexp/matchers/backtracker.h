#pragma once

#include <memory>

#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Our own matcher, for UTF-8, ASCII and binary text. `tree` must outlive it. Null for a pattern that it leaves to
// Oniguruma: one with recursion, `(?~…)`, `\X` or case folding outside ASCII.
std::unique_ptr<Matcher> compile_backtracker(const regexp::Tree& tree, Encoding encoding);

// Whether it would search any such text in time proportional to its length.
bool backtracks_in_linear_time(const regexp::Tree& tree);

}  // namespace carmine
