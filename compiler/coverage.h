#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace carmine {

// A place whose runs are counted, or a choice between such places.
struct CoveragePoint {
  static constexpr uint32_t no_choice = UINT32_MAX;

  std::string_view kind;  // "line", "callable", or Coverage's name for a choice or for one of its branches.
  uint32_t offset;
  int first_line;
  uint32_t first_column;
  int last_line;
  uint32_t last_column;
  uint32_t choice = no_choice;  // The index of a branch's.
};

// Asks the compiler for code that counts, and receives what it counts.
struct CoveragePlan {
  bool lines = false;
  bool branches = false;
  bool methods = false;
  int64_t first_counter = 0;  // The code names a point by this plus its index.
  std::vector<CoveragePoint> points = {};
};

}  // namespace carmine
