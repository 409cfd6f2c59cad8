#pragma once

#include "stdlib/strscan/strscan.h"

// clang-format off
#define CARMINE_EXTENSIONS_ROWS \
  {"strscan", "", define_string_scanner},
// clang-format on
