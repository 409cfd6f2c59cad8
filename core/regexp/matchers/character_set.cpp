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
bool any_other_case(uint32_t code, Visit visit) {
  for (uint32_t other = code; (other = unicode::next_in_case_ring(other)) != code;)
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

}  // namespace

ByteTable to_table(const ByteSet& bytes) {
  ByteTable table{};
  for (size_t start = 0; start < table.size(); start += 64)
    for (uint64_t word = (bytes >> start & ByteSet(UINT64_MAX)).to_ullong(); word != 0; word &= word - 1)
      table[start + std::countr_zero(word)] = true;
  return table;
}

CharacterSet::Member::Member(const Node& node, bool is_utf8)
    : kind(node.kind),
      is_negated(node.is_negated),
      is_ascii_only(node.is_ascii_only || !is_utf8),
      first(node.code),
      last(node.kind == Kind::Range ? node.last_code : node.code) {
  if (kind == Kind::Property) property = *regexp::Property::find(node.name);
  for (const Node& child : node.children) children.emplace_back(child, is_utf8);
}

ByteSet CharacterSet::Member::low_codes(uint32_t limit) const {
  const auto span = [&](uint32_t from, uint32_t to) { return byte_span(from, std::min(to, limit)); };
  if (kind == Kind::Character || kind == Kind::Range) return span(first, last + 1);
  ByteSet codes = kind == Kind::Intersection ? span(0, limit) : ByteSet();
  for (size_t i = 0; i < property.boundaries.size() && property.boundaries[i] < 0x80; i += 2)
    codes |= span(property.boundaries[i], std::min(property.boundaries[i + 1], 0x80U));
  for (const Member& child : children)
    codes = kind == Kind::Set ? codes | child.low_codes(limit) : codes & child.low_codes(limit);
  return is_negated ? codes ^ span(0, limit) : codes;
}

bool CharacterSet::Member::contains(uint32_t code) const {
  const auto child_contains = [&](const Member& child) { return child.contains(code); };
  switch (kind) {
    case Kind::Set: return std::ranges::any_of(children, child_contains) != is_negated;
    case Kind::Intersection: return std::ranges::all_of(children, child_contains);
    case Kind::Property: return ((code < 0x80 || !is_ascii_only) && property.contains(code)) != is_negated;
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

CharacterSet::Member CharacterSet::members_of(const Node& node, bool is_utf8) {
  if (node.kind == Kind::Set) return {node, is_utf8};
  Member set(Kind::Set, 0);
  set.is_negated = node.kind == Kind::Any;
  if (!node.matches_newline) set.children.emplace_back(Kind::Character, set.is_negated ? '\n' : node.code);
  return set;
}

CharacterSet::CharacterSet(const Node& node, Encoding encoding)
    : members_(members_of(node, encoding == Encoding::Utf8)), is_utf8_(encoding == Encoding::Utf8) {
  if (node.ignores_case) add_other_cases();
  fill_tables();
}

std::vector<const unicode::CaseExpansion*> CharacterSet::long_foldings_in(const Node& set) {
  const Member members(set, true);
  std::vector<const unicode::CaseExpansion*> found;
  if (members.coverage() == Coverage::None) return found;
  for (const unicode::CaseExpansion& each : unicode::long_foldings()) {
    const auto is_found = [&](uint32_t other) { return other < each.code && members.lists(other); };
    if (members.lists(each.code) && !any_other_case(each.code, is_found)) found.push_back(&each);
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
    if (!is_utf8_ || member.coverage() != Coverage::Some) continue;
    if (member.kind != Kind::Character)
      folds_ = true;
    else
      for (uint32_t other = member.first; (other = unicode::next_in_case_ring(other)) != member.first;)
        others.push_back(other);
  }
  for (auto [letter, code] : std::span(distant_cases, is_utf8_ ? 2 : 0))
    if (members_.lists(letter) || members_.lists(ascii::to_upper(letter)) || members_.lists(code))
      others.insert(others.end(),
                    {code, static_cast<uint32_t>(letter), static_cast<uint32_t>(ascii::to_upper(letter))});
  for (char lower = 'a'; lower <= 'z'; ++lower)
    if (low[lower] != low[ascii::to_upper(lower)]) others.push_back(low[lower] ? ascii::to_upper(lower) : lower);
  for (uint32_t code : others) members_.children.emplace_back(Kind::Character, code);
}

bool CharacterSet::contains(uint32_t code) const {
  if (folds_ && any_other_case(code, [&](uint32_t other) { return members_.lists(other); }))
    return !members_.is_negated;
  return members_.contains(code);
}

void CharacterSet::fill_tables() {
  bytes_ = members_.low_codes(is_utf8_ ? 0x80 : 0x100);
  if (is_utf8_) coverage_ = members_.coverage();
  if (coverage_ != Coverage::None)
    bytes_ |= coverage_ == Coverage::All || folds_ ? byte_span(0x80, end_of_text) : members_.lead_bytes();
  table_ = to_table(bytes_);
  if (bytes_.count() == end_of_text - 1)
    only_missing_byte_ = static_cast<int>(std::ranges::find(table_, false) - table_.begin());
}

size_t CharacterSet::match_multibyte(const uint8_t* position, const uint8_t* end) const {
  const std::string_view rest(reinterpret_cast<const char*>(position), end - position);
  const size_t length = utf8::character_length(rest);
  if (length == 0 || coverage_ == Coverage::All) return length;
  const uint32_t code = utf8::decode(rest.substr(0, length));
  if (answers_ == nullptr) answers_ = std::make_unique<uint32_t[]>(answer_count);
  uint32_t& answer = answers_[code % answer_count];
  if (answer / 2 != code) answer = 2 * code + (contains(code) ? 1 : 0);
  return answer % 2 * length;
}

}  // namespace carmine
