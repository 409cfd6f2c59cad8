#include "frontend/regexp/unicode/properties.h"

#include <array>

namespace carmine::regexp {
namespace {

struct Entry {
  std::string_view name;
  uint32_t offset;
  uint32_t count;
};

#include "frontend/regexp/unicode/properties.inc"

// The file has the differences between them, which are much shorter to write.
constexpr auto all_boundaries = [] {
  std::array<uint32_t, std::size(boundary_steps)> codes{};
  uint32_t* next = codes.data();
  uint32_t code = 0;
  for (int32_t step : boundary_steps) *next++ = code += step;
  return codes;
}();

}  // namespace

std::optional<Property> Property::find(std::string_view name) {
  const Entry* entry = std::ranges::lower_bound(entries, name, {}, &Entry::name);
  if (entry == std::end(entries) || entry->name != name) return std::nullopt;
  return Property{std::span(all_boundaries).subspan(entry->offset, entry->count)};
}

}  // namespace carmine::regexp
