#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Properties of Unicode's code points.
namespace carmine::unicode {

std::string_view version();

bool is_printable(uint32_t code);
bool is_alphabetic(uint32_t code);
bool is_digit(uint32_t code);

enum class Case : uint8_t { Upper, Lower, Title, Fold, Swap };

// One character can become as many as three.
struct Mapped {
  std::span<const uint32_t> view() const { return {codes, codes[1] == 0 ? 1U : codes[2] == 0 ? 2U : 3U}; }

  uint32_t codes[3];
};
// The full mapping, without regard to language or context.
Mapped map_case(Case target, uint32_t code);
// The characters that fold alike form a ring, such as `K`, `k` and the Kelvin sign. Most are alone in theirs.
uint32_t next_in_case_ring(uint32_t code);

struct CaseExpansion {
  uint32_t code;
  Mapped mapped;
};
// The characters that fold to several.
std::span<const CaseExpansion> long_foldings();

// Finds where extended grapheme clusters start, by the rules of Unicode Standard Annex #29.
class GraphemeSegmenter {
 public:
  enum class Class : uint8_t {
    Other,
    CarriageReturn,
    LineFeed,
    Control,
    Joiner,
    Linker,
    ConjunctExtend,
    Extend,
    SpacingMark,
    Regional,
    Prepend,
    Leading,
    Vowel,
    Trailing,
    Syllable,  // Hangul, without a trailing consonant.
    ClosedSyllable,
    Pictograph,
    Consonant,
  };

  // Give it each code point in turn.
  bool starts_cluster(uint32_t code);

 private:
  // The unfinished sequence that the text ends in.
  enum class Sequence : uint8_t { None, Pictograph, JoinedPictograph, Consonant, LinkedConsonant, HalfFlag };

  bool continues_with(Class next) const;
  Sequence sequence_after(Class next) const;

  Class previous_ = Class::Control;
  Sequence sequence_ = Sequence::None;
};

}  // namespace carmine::unicode
