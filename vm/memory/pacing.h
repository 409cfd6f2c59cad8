#pragma once

#include <cstddef>

#include "vm/memory/inspection.h"

// How much garbage may build up between two collections. More of it costs memory, and less of it time.
namespace carmine::heap {

constexpr size_t least_allowance = size_t{4} << 20;

void start_pacing();

// These two need the collector's lock.
size_t allowance();
void pace_after(const Collection& latest, const Collection& previous);

}  // namespace carmine::heap
