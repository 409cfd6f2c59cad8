#include "core/regexp/matchers/character_set.h"

#include <algorithm>
#include <bit>

#include "support/ascii.h"

namespace carmine {
namespace {

using regexp::Kind;
using regexp::Node;

// Calls `visit` for the other characters that fold as this one does, until it gives true.
template <typename Visit>
bool any_other_case(const Alphabet& alphabet, uint32_t code, Visit visit) {
  for (uint32_t other = code; (other = alphabet.next_in_case_ring(other)) != code;)
    if (visit(other)) return true;
  return false;
}

// From `from` up to `to`, which is left out.
ByteSet byte_span(uint32_t from, uint32_t to) {
  return from < to ? ~ByteSet() >> (end_of_text + 1 - (to - from)) << from : ByteSet();
}

uint32_t lead_byte(uint32_t code) {
  return code < 0x800 ? 0xc0 | code >> 6 : code < 0x10000 ? 0xe0 | code >> 12 : 0xf0 | code >> 18;
}

uint32_t first_lead_byte_in(Encoding encoding) {
  return is_single_byte(encoding) ? end_of_text : is_ascii_compatible(encoding) ? 0x80 : 0;
}

}  // namespace

ByteTable to_table(const ByteSet& bytes) {
  ByteTable table{};
  for (size_t start = 0; start < table.size(); start += 64)
    for (uint64_t word = (bytes >> start & ByteSet(UINT64_MAX)).to_ullong(); word != 0; word &= word - 1)
      table[start + std::countr_zero(word)] = true;
  return table;
}

CharacterSet::Member::Member(const Node& node, const Alphabet& alphabet)
    : kind(node.kind),
      is_negated(node.is_negated),
      is_ascii_only(node.is_ascii_only || alphabet.knows_only_ascii()),
      first(node.code),
      last(node.kind == Kind::Range ? node.last_code : node.code),
      alphabet(&alphabet) {
  if (kind == Kind::Property) property = alphabet.class_named(node.name);
  for (const Node& child : node.children) children.emplace_back(child, alphabet);
}

ByteSet CharacterSet::Member::low_codes(uint32_t limit) const {
  const auto span = [&](uint32_t from, uint32_t to) { return byte_span(from, std::min(to, limit)); };
  if (kind == Kind::Character || kind == Kind::Range) return span(first, last + 1);
  ByteSet codes = kind == Kind::Intersection ? span(0, limit) : ByteSet();
  const std::span<const uint32_t> boundaries = property.in_unicode.boundaries;
  for (size_t i = 0; i < boundaries.size() && boundaries[i] < 0x80; i += 2)
    codes |= span(boundaries[i], std::min(boundaries[i + 1], 0x80U));
  for (const Member& child : children)
    codes = kind == Kind::Set ? codes | child.low_codes(limit) : codes & child.low_codes(limit);
  return is_negated ? codes ^ span(0, limit) : codes;
}

bool CharacterSet::Member::contains(uint32_t code) const {
  const auto child_contains = [&](const Member& child) { return child.contains(code); };
  switch (kind) {
    case Kind::Set: return std::ranges::any_of(children, child_contains) != is_negated;
    case Kind::Intersection: return std::ranges::all_of(children, child_contains);
    case Kind::Property:
      return ((code < 0x80 || !is_ascii_only) && alphabet->is_in_class(code, property)) != is_negated;
    default: return code >= first && code <= last;
  }
}

CharacterSet::Coverage CharacterSet::Member::coverage() const {
  Coverage covered = kind == Kind::Intersection ? Coverage::All : Coverage::None;
  if (kind == Kind::Property ? !is_ascii_only : last >= 0x80) covered = Coverage::Some;
  for (const Member& child : children)
    covered = kind == Kind::Set ? std::max(covered, child.coverage()) : std::min(covered, child.coverage());
  if (!is_negated || covered == Coverage::Some) return covered;
  return covered == Coverage::None ? Coverage::All : Coverage::None;
}

bool CharacterSet::Member::names(uint32_t code) const {
  const auto child_names = [&](const Member& child) { return child.names(code); };
  switch (kind) {
    case Kind::Set: return std::ranges::any_of(children, child_names) != is_negated;
    case Kind::Intersection: return std::ranges::all_of(children, child_names);
    default: return (kind != Kind::Property || !is_ascii_only) && contains(code);
  }
}

bool CharacterSet::Member::lists(uint32_t code) const {
  return std::ranges::any_of(children, [&](const Member& child) {
    return (child.kind != Kind::Property || !child.is_ascii_only) && child.contains(code);
  });
}

// Of the members that take several bytes in UTF-8, and maybe more.
ByteSet CharacterSet::Member::lead_bytes() const {
  if (is_negated || (kind == Kind::Property && !is_ascii_only)) return byte_span(0x80, end_of_text);
  ByteSet bytes = last < 0x80 ? ByteSet() : byte_span(lead_byte(std::max(first, 0x80U)), lead_byte(last) + 1);
  for (const Member& child : children) bytes |= child.lead_bytes();
  return bytes;
}

CharacterSet::Member CharacterSet::members_of(const Node& node, const Alphabet& alphabet) {
  if (node.kind == Kind::Set) return {node, alphabet};
  Member set(Kind::Set, 0);
  set.is_negated = node.kind == Kind::Any;
  if (!node.matches_newline) set.children.emplace_back(Kind::Character, set.is_negated ? '\n' : node.code);
  return set;
}

CharacterSet::CharacterSet(const Node& node, const Alphabet& alphabet)
    : first_lead_byte_(first_lead_byte_in(alphabet.encoding())),
      alphabet_(alphabet),
      members_(members_of(node, alphabet)) {
  if (node.ignores_case) add_other_cases();
  fill_tables();
}

std::vector<const unicode::CaseExpansion*> CharacterSet::long_foldings_in(const Node& set, const Alphabet& alphabet) {
  const Member members(set, alphabet);
  std::vector<const unicode::CaseExpansion*> found;
  if (members.coverage() == Coverage::None) return found;
  for (const unicode::CaseExpansion& each : alphabet.long_foldings()) {
    const auto is_found = [&](uint32_t other) { return other < each.code && members.lists(other); };
    if (members.lists(each.code) && !any_other_case(alphabet, each.code, is_found)) found.push_back(&each);
  }
  return found;
}

// Ruby does this before it negates the whole set, and leaves `\w` and its kin within ASCII.
void CharacterSet::add_other_cases() {
  // The only characters outside ASCII that are another case of one letter in it.
  constexpr std::pair<char, uint32_t> distant_cases[] = {{'k', 0x212a}, {'s', 0x17f}};
  std::vector<uint32_t> others;
  ByteSet low;
  for (const Member& member : members_.children) {
    low |= member.low_codes(0x80);
    if (alphabet_.knows_only_ascii() || member.coverage() != Coverage::Some) continue;
    if (member.kind != Kind::Character)
      folds_ = true;
    else
      for (uint32_t other = member.first; (other = alphabet_.next_in_case_ring(other)) != member.first;)
        others.push_back(other);
  }
  const auto crosses = [&](uint32_t code) {
    return std::ranges::any_of(members_.children,
                               [&](const Member& member) { return member.contains(code) && member.names(code); });
  };
  for (auto [letter, code] : std::span(distant_cases, alphabet_.is_unicode() ? 2 : 0))
    if (crosses(letter) || crosses(ascii::to_upper(letter)) || crosses(code))
      others.insert(others.end(),
                    {code, static_cast<uint32_t>(letter), static_cast<uint32_t>(ascii::to_upper(letter))});
  for (char lower = 'a'; lower <= 'z'; ++lower)
    if (low[lower] != low[ascii::to_upper(lower)]) others.push_back(low[lower] ? ascii::to_upper(lower) : lower);
  for (uint32_t code : others) members_.children.emplace_back(Kind::Character, code);
}

bool CharacterSet::contains(uint32_t code) const {
  if (folds_ && any_other_case(alphabet_, code, [&](uint32_t other) { return other >= 0x80 && members_.lists(other); }))
    return !members_.is_negated;
  return members_.contains(code);
}

void CharacterSet::fill_tables() {
  bytes_ = members_.low_codes(first_lead_byte_);
  if (alphabet_.layout() != Alphabet::Layout::SingleByte) {
    coverage_ = first_lead_byte_ == 0 ? Coverage::Some : members_.coverage();
  } else if (!alphabet_.knows_only_ascii()) {
    for (uint32_t code = 0x80; code < end_of_text; ++code) bytes_[code] = contains(code);
  }
  if (coverage_ == Coverage::Some && !folds_ && alphabet_.layout() == Alphabet::Layout::Utf8)
    bytes_ |= members_.lead_bytes();
  else if (coverage_ != Coverage::None)
    bytes_ |= byte_span(first_lead_byte_, end_of_text);
  table_ = to_table(bytes_);
  if (bytes_.count() == end_of_text - 1)
    only_missing_byte_ = static_cast<int>(std::ranges::find(table_, false) - table_.begin());
}

size_t CharacterSet::match_multibyte(const uint8_t* position, const uint8_t* end) const {
  const std::string_view rest(reinterpret_cast<const char*>(position), end - position);
  const bool is_utf8 = alphabet_.layout() == Alphabet::Layout::Utf8;
  const size_t length = is_utf8 ? utf8::character_length(rest) : character_length(alphabet_.encoding(), rest);
  if (length == 0 || coverage_ == Coverage::All) return length;
  const std::string_view character = rest.substr(0, length);
  const uint32_t code = is_utf8 ? utf8::decode(character) : decode_character(alphabet_.encoding(), character);
  if (answers_ == nullptr) answers_ = std::make_unique<uint64_t[]>(answer_count);
  uint64_t& answer = answers_[code % answer_count];
  if (answer / 2 != code + uint64_t{1}) answer = 2 * (code + uint64_t{1}) + (contains(code) ? 1 : 0);
  return answer % 2 * length;
}

}  // namespace carmine
