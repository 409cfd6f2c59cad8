#pragma once

#include <string_view>

// What the command itself says. `print` and `fail` return the exit status.
namespace carmine::cli {

int print(std::string_view text);
int fail(std::string_view message);
void warn(std::string_view message);

extern const char* const usage;

}  // namespace carmine::cli
