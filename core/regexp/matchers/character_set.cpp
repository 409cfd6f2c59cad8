#include "core/regexp/matchers/character_set.h"

#include <algorithm>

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

CharacterSet::Member::Member(const Node& node, Encoding encoding)
    : kind(node.kind),
      is_negated(node.is_negated),
      is_ascii_only(node.is_ascii_only),
      first(node.code),
      last(node.kind == Kind::Range ? node.last_code : node.code) {
  if (kind == Kind::Property) property = CharacterProperty::find(encoding, node.name);
  for (const Node& child : node.children) children.emplace_back(child, encoding);
}

bool CharacterSet::Member::contains(uint32_t code) const {
  const auto child_contains = [&](const Member& child) { return child.contains(code); };
  switch (kind) {
    case Kind::Set: return std::ranges::any_of(children, child_contains) != is_negated;
    case Kind::Intersection: return std::ranges::all_of(children, child_contains);
    case Kind::Property: return ((code < 0x80 || !is_ascii_only) && property && property->contains(code)) != is_negated;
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
  CharacterSet set(node.kind == Kind::Set ? Member(node, encoding) : Member(as_set(node), encoding),
                   encoding == Encoding::Utf8);
  if (node.ignores_case) {
    if (set.is_utf8_ && set.members_.coverage() == Coverage::Some) return std::nullopt;
    set.add_other_cases();
  }
  set.fill_tables();
  return set;
}

// Ruby does this before it negates the whole set, and leaves `\w` and its kin within ASCII.
void CharacterSet::add_other_cases() {
  const size_t count = members_.children.size();
  const auto has = [&](char letter, bool counts_classes) {
    return std::any_of(members_.children.begin(), members_.children.begin() + count, [&](const Member& member) {
      return (counts_classes || member.kind != Kind::Property) && member.contains(letter);
    });
  };
  const auto add = [&](uint32_t code) { members_.children.emplace_back(character(code), Encoding::UsAscii); };
  for (char lower = 'a'; lower <= 'z'; ++lower) {
    const bool has_lower = has(lower, true);
    if (has_lower != has(ascii::to_upper(lower), true)) add(has_lower ? ascii::to_upper(lower) : lower);
  }
  for (auto [letter, code] : distant_cases)
    if (is_utf8_ && (has(letter, false) || has(ascii::to_upper(letter), false))) add(code);
}

void CharacterSet::fill_tables() {
  const Coverage beyond_ascii = members_.coverage();
  if (is_utf8_) coverage_ = beyond_ascii;
  for (uint32_t byte = 0; byte < table_.size(); ++byte) {
    const bool is_known = byte >= 0x80 && (is_utf8_ || beyond_ascii != Coverage::Some);
    bytes_[byte] = table_[byte] = is_known ? beyond_ascii != Coverage::None : members_.contains(byte);
  }
  if (bytes_.count() == table_.size() - 1)
    only_missing_byte_ = static_cast<int>(std::ranges::find(table_, false) - table_.begin());
}

size_t CharacterSet::match_multibyte(const uint8_t* position, const uint8_t* end) const {
  const std::string_view rest(reinterpret_cast<const char*>(position), end - position);
  const size_t length = utf8::character_length(rest);
  return length > 0 && (coverage_ == Coverage::All || members_.contains(utf8::decode(rest.substr(0, length)))) ? length
                                                                                                               : 0;
}

}  // namespace carmine
