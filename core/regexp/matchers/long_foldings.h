#pragma once

#include "core/regexp/matchers/alphabet.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Where case is ignored, one character can match several: `ß` is `ss`, and `ﬁ` is `fi`. This writes such matches out as
// alternatives, so that a matcher compares one character with one. False if there would be too many.
bool spell_out_long_foldings(regexp::Node& node, const Alphabet& alphabet);

}  // namespace carmine
