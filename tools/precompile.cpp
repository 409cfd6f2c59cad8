// Usage: precompile PATH…
//
// Does what `carmine --precompile` does, but links no VM, so that changing the VM leaves the library precompiled.
// Ruby's library has a few templates named `.rb` that are no Ruby, so a syntax error is not a failure here.
#include <iostream>

#include "compiler/precompiled/files.h"

int main(int count, char** arguments) {
  const std::vector<std::string> paths(arguments + 1, arguments + count);
  for (const std::string& failure : carmine::precompile_files(paths, {})) std::cerr << failure << '\n';
}
