#pragma once

#include <memory>

#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Our own matcher, for UTF-8, ASCII and binary text. `pattern` must outlive it. Null for one that it leaves to
// Oniguruma: one with recursion or `(?~…)`.
std::unique_ptr<Matcher> compile_backtracker(Pattern& pattern, Encoding encoding);

// Whether it would search any such text in time proportional to its length.
bool backtracks_in_linear_time(const regexp::Tree& tree);

}  // namespace carmine
