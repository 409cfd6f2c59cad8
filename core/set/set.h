#pragma once

#include "vm/objects/hash.h"

namespace carmine {

struct Set : NativeObject<Set> {
  Hash* table;  // Its keys are the elements, and its values are all true. No program can reach it.
};

}  // namespace carmine
