#pragma once

// clang-format off
#define CARMINE_REFLECTION_ROWS
// clang-format on
