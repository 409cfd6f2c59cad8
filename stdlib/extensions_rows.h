#pragma once

// clang-format off
#define CARMINE_EXTENSIONS_ROWS
// clang-format on
