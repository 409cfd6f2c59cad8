#pragma once

#include "frontend/regexp/syntax.h"

namespace carmine {

// Where case is ignored, one character can match several: `ß` is `ss`, and `ﬁ` is `fi`. This writes such matches out as
// alternatives, so that a matcher of Unicode text compares one character with one. False if there would be too many.
bool spell_out_long_foldings(regexp::Node& node);

}  // namespace carmine
