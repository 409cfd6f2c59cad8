#pragma once

namespace carmine {

// The `while gets … end` that the option -n puts around a program.
struct LineLoop {
  bool chomps = false;  // -l
  bool splits = false;  // -a
  bool prints = false;  // -p
};

}  // namespace carmine
