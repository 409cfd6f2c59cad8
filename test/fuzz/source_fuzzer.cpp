// Any text gives a tree or errors, and a valid one compiles to the same verified code by every route.
#include <cstdio>
#include <cstdlib>

#include "test/support/consistency.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  const std::string fault = carmine::find_inconsistency({reinterpret_cast<const char*>(data), size});
  if (fault.empty()) return 0;
  std::fprintf(stderr, "%s\n", fault.c_str());
  std::abort();
}
