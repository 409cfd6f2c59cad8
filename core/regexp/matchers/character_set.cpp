#include "core/regexp/matchers/character_set.h"

#include <algorithm>
#include <bit>

#include "support/ascii.h"

namespace carmine {
namespace {

using regexp::Kind;
using regexp::Node;

// The only characters outside ASCII that are another case of one letter in it.
constexpr std::pair<char, uint32_t> distant_cases[] = {{'k', 0x212a}, {'s', 0x17f}};

Node character(uint32_t code) { return {.kind = Kind::Character, .code = code}; }

Node as_set(const Node& node) {
  if (node.kind == Kind::Character) return {.kind = Kind::Set, .children = {node}};
  Node set{.kind = Kind::Set, .is_negated = true};
  if (!node.matches_newline) set.children.push_back(character('\n'));
  return set;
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
  const auto span = [&](uint32_t from, uint32_t to) {
    return from < limit ? ~ByteSet() >> (end_of_text + 1 - (std::min(to, limit) - from)) << from : ByteSet();
  };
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

std::optional<CharacterSet> CharacterSet::of(const Node& node, Encoding encoding) {
  const bool is_utf8 = encoding == Encoding::Utf8;
  CharacterSet set(node.kind == Kind::Set ? Member(node, is_utf8) : Member(as_set(node), is_utf8), is_utf8);
  if (node.ignores_case) {
    if (set.is_utf8_ && set.members_.coverage() == Coverage::Some) return std::nullopt;
    set.add_other_cases();
  }
  set.fill_tables();
  return set;
}

// Ruby does this before it negates the whole set, and leaves `\w` and its kin within ASCII.
void CharacterSet::add_other_cases() {
  ByteSet all;
  ByteSet written;
  for (const Member& member : members_.children)
    (member.kind == Kind::Property ? all : written) |= member.low_codes(0x80);
  all |= written;
  const auto add = [&](uint32_t code) { members_.children.emplace_back(character(code), is_utf8_); };
  for (char lower = 'a'; lower <= 'z'; ++lower)
    if (all[lower] != all[ascii::to_upper(lower)]) add(all[lower] ? ascii::to_upper(lower) : lower);
  for (auto [letter, code] : distant_cases)
    if (is_utf8_ && (written[letter] || written[ascii::to_upper(letter)])) add(code);
}

void CharacterSet::fill_tables() {
  bytes_ = members_.low_codes(is_utf8_ ? 0x80 : 0x100);
  if (is_utf8_) coverage_ = members_.coverage();
  if (coverage_ != Coverage::None) bytes_ |= (~ByteSet() << 0x80).reset(end_of_text);
  table_ = to_table(bytes_);
  if (bytes_.count() == end_of_text - 1)
    only_missing_byte_ = static_cast<int>(std::ranges::find(table_, false) - table_.begin());
}

size_t CharacterSet::match_multibyte(const uint8_t* position, const uint8_t* end) const {
  const std::string_view rest(reinterpret_cast<const char*>(position), end - position);
  const size_t length = utf8::character_length(rest);
  return length > 0 && (coverage_ == Coverage::All || members_.contains(utf8::decode(rest.substr(0, length)))) ? length
                                                                                                               : 0;
}

}  // namespace carmine
