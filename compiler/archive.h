#pragma once

#include "compiler/iseq.h"

namespace carmine {

// Several compiled files in one block of bytes, in the order of their paths.
struct Archive {
  struct File {
    const CompiledUnit& unit() const { return CompiledUnit::at(bytes.begin()); }

    Slice<char> path;
    Slice<char> bytes;
  };

  Slice<File> files;
};

}  // namespace carmine
