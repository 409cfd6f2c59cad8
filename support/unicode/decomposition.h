#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The form of text in the file names of macOS: Unicode 3.2's canonical decomposition, except for symbols and
// ideographs.
namespace carmine::unicode {

std::u32string decompose_for_mac(uint32_t code);
// Nothing unless the two are the parts of one character.
std::optional<uint32_t> compose_for_mac(uint32_t first, uint32_t second);

}  // namespace carmine::unicode
