#pragma once

#include "stdlib/pathname/pathname.h"
#include "stdlib/ractor/ractor.h"

// clang-format off
#define CARMINE_SYSTEM_ROWS \
  {"pathname", "stdlib/pathname/", define_pathname}, \
  {"ractor", "stdlib/ractor/", define_ractor},
// clang-format on
