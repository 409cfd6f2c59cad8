#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace carmine::regexp {

// A set of Unicode's code points, such as `\p{Greek}`.
struct Property {
  // `name` is in lower case, without spaces, hyphens and underscores.
  static std::optional<Property> find(std::string_view name);

  bool contains(uint32_t code) const {
    return (std::ranges::upper_bound(boundaries, code) - boundaries.begin()) % 2 != 0;
  }

  std::span<const uint32_t> boundaries;  // The first code of each run, and then the one after its last.
};

}  // namespace carmine::regexp
