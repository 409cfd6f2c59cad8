#pragma once

// clang-format off
#define CARMINE_SYSTEM_ROWS
// clang-format on
