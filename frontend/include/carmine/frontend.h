#pragma once

// Carmine's Ruby parser. Link `carmine::frontend`, and start with `carmine::SyntaxTree`.
#include "frontend/parse.h"  // IWYU pragma: export
