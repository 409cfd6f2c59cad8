#pragma once

#include "vm/binding.h"

namespace carmine::marshal {

// The class or module that a name such as "A::B" stands for. Raises ArgumentError if there is none.
Module& module_at_path(Context& cx, String& path);
// Raises TypeError unless the module has a name that leads back to it.
String& path_of(Context& cx, Module& module);

}  // namespace carmine::marshal
