#include "support/unicode/decomposition.h"

#include <algorithm>
#include <utility>

namespace carmine::unicode {
namespace {

struct Decomposition {
  char16_t code;
  char16_t parts[5];  // Up to a zero.
};

struct Composition {
  std::pair<char16_t, char16_t> parts;
  char16_t code;
};

#include "support/unicode/decompositions.inc"

// A Hangul syllable is a leading consonant, a vowel and maybe a trailing consonant, and its code counts through them.
namespace hangul {
constexpr uint32_t first_syllable = 0xac00;
constexpr uint32_t first_leading = 0x1100;
constexpr uint32_t first_vowel = 0x1161;
constexpr uint32_t no_trailing = 0x11a7;
constexpr uint32_t leadings = 19;
constexpr uint32_t vowels = 21;
constexpr uint32_t trailings = 28;
constexpr uint32_t syllables = leadings * vowels * trailings;
}  // namespace hangul

}  // namespace

std::u32string decompose_for_mac(uint32_t code) {
  using namespace hangul;
  if (const uint32_t index = code - first_syllable; index < syllables) {
    const char32_t parts[] = {first_leading + index / trailings / vowels, first_vowel + index / trailings % vowels,
                              no_trailing + index % trailings};
    return {parts, index % trailings == 0 ? 2U : 3U};
  }
  const Decomposition* found = std::ranges::lower_bound(decompositions, code, {}, &Decomposition::code);
  if (found == std::end(decompositions) || found->code != code) return {static_cast<char32_t>(code)};
  return {found->parts, std::ranges::find(found->parts, 0)};
}

std::optional<uint32_t> compose_for_mac(uint32_t first, uint32_t second) {
  using namespace hangul;
  if (first - first_leading < leadings && second - first_vowel < vowels)
    return first_syllable + ((first - first_leading) * vowels + second - first_vowel) * trailings;
  if (first - first_syllable < syllables && (first - first_syllable) % trailings == 0 &&
      second - no_trailing - 1 < trailings - 1)
    return first + second - no_trailing;
  if (second < 0x300 || std::max(first, second) > 0xffff) return std::nullopt;
  const std::pair<char16_t, char16_t> parts(first, second);
  const Composition* found = std::ranges::lower_bound(compositions, parts, {}, &Composition::parts);
  return found != std::end(compositions) && found->parts == parts ? std::optional(found->code) : std::nullopt;
}

}  // namespace carmine::unicode
