#pragma once

#include "vm/binding.h"

namespace carmine {

// For the few methods that CRuby writes in Ruby, whose `arity` tells how many arguments they require.
consteval MethodDefinition requiring_one(MethodDefinition definition) {
  definition.arity = -2;
  return definition;
}

}  // namespace carmine
