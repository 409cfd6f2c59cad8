#pragma once

// All that a host needs. docs/embedding.md is the manual.
#include <carmine/classes.h>
#include <carmine/program.h>
