#pragma once

#include <carmine/program.h>

#include "frontend/line_loop.h"

// How a Program's source is to be parsed.
namespace carmine {

inline std::optional<LineLoop> line_loop_of(const Program& program) {
  if (!program.loops_over_lines) return std::nullopt;
  return LineLoop{.chomps = program.chomps_lines, .splits = program.splits_lines, .prints = program.prints_lines};
}

}  // namespace carmine
