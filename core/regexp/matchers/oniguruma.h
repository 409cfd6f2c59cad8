#pragma once

#include <memory>

#include "core/regexp/matchers/alphabet.h"
#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// It takes every pattern. `pattern` must outlive it. Null, with the reason in `error`, if Oniguruma refuses this one.
std::unique_ptr<Matcher> compile_with_oniguruma(Pattern& pattern, const Alphabet& alphabet, std::string& error);

// The tree in Oniguruma's own dialect, in ASCII. With `has_callouts` each loop calls out to us, which is the only way
// to stop Oniguruma.
std::string print_for_oniguruma(const regexp::Tree& tree, const Alphabet& alphabet, bool has_callouts);

}  // namespace carmine
