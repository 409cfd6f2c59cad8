#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace carmine::cli {

inline constexpr std::string_view blanks = " \t\r\n";

// Removes the text up to the first of `separators`, and that too.
inline std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Leaves out the empty parts.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty())
    if (const std::string_view part = take_until(text, separators); !part.empty()) parts.push_back(part);
  return parts;
}

// Of an environment variable such as PATH.
inline std::vector<std::string_view> folders_in(const char* variable) {
  const char* list = std::getenv(variable);
  return split(list != nullptr ? list : "", ":");
}

}  // namespace carmine::cli
