#include "support/unicode/unicode.h"

#include <algorithm>
#include <optional>

namespace carmine::unicode {
namespace {

using Class = GraphemeSegmenter::Class;
using enum GraphemeSegmenter::Class;

struct CodeSpan {
  uint32_t first;
  uint32_t last;
};

// Every `stride`th code from `first` to `last` moves by `delta`.
struct CaseRun {
  uint32_t first;
  uint32_t last;
  uint32_t stride;
  int32_t delta;
};

struct GraphemeSpan {
  uint32_t first;
  uint32_t last;
  Class grapheme_class;
};

#include "support/unicode/tables.inc"

// Kana, the ideographs and Yi, which are too common to search the tables for.
constexpr CodeSpan caseless_scripts{0x2e00, 0xa63f};

template <typename Span>
const Span* find_span(std::span<const Span> spans, uint32_t code) {
  const auto found = std::ranges::lower_bound(spans, code, {}, &Span::last);
  return found != spans.end() && found->first <= code ? &*found : nullptr;
}

std::optional<Mapped> look_up(std::span<const CaseRun> runs, std::span<const CaseExpansion> expansions, uint32_t code) {
  const CaseRun* run = find_span(runs, code);
  if (run != nullptr && ((code - run->first) & (run->stride - 1)) == 0) return Mapped{{code + run->delta}};
  const auto found = std::ranges::lower_bound(expansions, code, {}, &CaseExpansion::code);
  if (found == expansions.end() || found->code != code) return std::nullopt;
  return found->mapped;
}

Class class_of(uint32_t code) {
  if (code >= ' ' && code <= '~') return Other;
  const auto* span = find_span<GraphemeSpan>(grapheme_classes, code);
  if (span == nullptr) return Other;
  constexpr uint32_t syllables_per_vowel = 28;
  const bool is_closed = span->grapheme_class == Syllable && (code - span->first) % syllables_per_vowel != 0;
  return is_closed ? ClosedSyllable : span->grapheme_class;
}

bool is_control(Class kind) { return kind >= CarriageReturn && kind <= Control; }

}  // namespace

std::string_view version() { return database_version; }

bool is_printable(uint32_t code) { return find_span<CodeSpan>(printable, code) != nullptr; }
bool is_alphabetic(uint32_t code) { return find_span<CodeSpan>(alphabetic, code) != nullptr; }
bool is_digit(uint32_t code) { return find_span<CodeSpan>(digits, code) != nullptr; }

// The tables of the last three list only what differs from the first two.
Mapped map_case(Case target, uint32_t code) {
  if (code >= caseless_scripts.first && code <= caseless_scripts.last) return {{code}};
  switch (target) {
    case Case::Upper: return look_up(upper_runs, upper_expansions, code).value_or(Mapped{{code}});
    case Case::Lower: return look_up(lower_runs, lower_expansions, code).value_or(Mapped{{code}});
    case Case::Title: return look_up(title_runs, title_expansions, code).value_or(map_case(Case::Upper, code));
    case Case::Fold: return look_up(fold_runs, fold_expansions, code).value_or(map_case(Case::Lower, code));
    case Case::Swap: break;
  }
  if (const std::optional<Mapped> special = look_up({}, swap_expansions, code)) return *special;
  return look_up(lower_runs, lower_expansions, code).value_or(map_case(Case::Upper, code));
}

uint32_t next_in_case_ring(uint32_t code) {
  return look_up(next_in_ring_runs, {}, code).value_or(Mapped{{code}}).codes[0];
}

std::span<const CaseExpansion> long_foldings() { return all_long_foldings; }

bool GraphemeSegmenter::continues_with(Class next) const {
  if (is_control(previous_) || is_control(next)) return previous_ == CarriageReturn && next == LineFeed;
  if (previous_ == Prepend || (next >= Joiner && next <= SpacingMark)) return true;
  switch (next) {
    case Leading:
    case Syllable:
    case ClosedSyllable: return previous_ == Leading;
    case Vowel: return previous_ == Leading || previous_ == Vowel || previous_ == Syllable;
    case Trailing: return previous_ >= Vowel && previous_ <= ClosedSyllable;
    case Pictograph: return sequence_ == Sequence::JoinedPictograph;
    case Consonant: return sequence_ == Sequence::LinkedConsonant;
    case Regional: return sequence_ == Sequence::HalfFlag;
    default: return false;
  }
}

GraphemeSegmenter::Sequence GraphemeSegmenter::sequence_after(Class next) const {
  if (next == Pictograph) return Sequence::Pictograph;
  if (next == Consonant) return Sequence::Consonant;
  if (next == Regional) return sequence_ == Sequence::HalfFlag ? Sequence::None : Sequence::HalfFlag;
  if (next < Joiner || next > Extend) return Sequence::None;
  if (sequence_ == Sequence::Pictograph) return next == Joiner ? Sequence::JoinedPictograph : sequence_;
  const bool in_conjunct = sequence_ == Sequence::Consonant || sequence_ == Sequence::LinkedConsonant;
  if (!in_conjunct || next == Extend) return Sequence::None;
  return next == Linker ? Sequence::LinkedConsonant : sequence_;
}

bool GraphemeSegmenter::starts_cluster(uint32_t code) {
  const Class next = class_of(code);
  const bool starts = !continues_with(next);
  sequence_ = sequence_after(next);
  previous_ = next;
  return starts;
}

}  // namespace carmine::unicode
