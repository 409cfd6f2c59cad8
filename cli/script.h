#pragma once

#include "cli/options.h"

namespace carmine::cli {

// The whole file, or standard input for "-". Throws CommandError.
std::string read_file(const std::string& path);

// Finds and reads the program's file, sees where its Ruby starts, and takes the options of its `#!` line.
void open_script(Options& options);

}  // namespace carmine::cli
