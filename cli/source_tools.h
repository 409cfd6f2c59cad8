#pragma once

#include "cli/options.h"

// The actions that need no engine. Each returns the exit status.
namespace carmine::cli {

// `-c` and `--dump`
int examine_program(const Options& options);
int check_files(const Options& options);
int precompile_paths(const Options& options);

}  // namespace carmine::cli
