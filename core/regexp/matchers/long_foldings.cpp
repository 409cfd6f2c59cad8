#include "core/regexp/matchers/long_foldings.h"

#include <algorithm>
#include <utility>

#include "core/regexp/matchers/character_set.h"

namespace carmine {
namespace {

using regexp::Kind;
using regexp::Node;
using Codes = std::span<const uint32_t>;

// The ways to read a stretch of overlapping foldings, such as `ssss`, grow exponentially.
constexpr size_t longest_stretch = 10;

bool is_folded_character(const Node& node) { return node.kind == Kind::Character && node.ignores_case; }
Node folded_character(uint32_t code) { return {.kind = Kind::Character, .ignores_case = true, .code = code}; }

// Calls `visit(code, length)` for a character that stands for the start of `text`, once for each length.
template <typename Visit>
void for_each_contraction(const Alphabet& alphabet, Codes text, Visit visit) {
  size_t lengths_seen = 0;
  for (const unicode::CaseExpansion& each : alphabet.long_foldings()) {
    if (each.mapped.codes[0] != text[0]) continue;
    const Codes folded = each.mapped.view();
    if (folded.size() > text.size() || !std::ranges::equal(folded, text.first(folded.size()))) continue;
    if ((std::exchange(lengths_seen, lengths_seen | 1 << folded.size()) >> folded.size() & 1) == 0)
      visit(each.code, folded.size());
  }
}

Node readings_of(const Alphabet& alphabet, Codes text) {
  if (text.empty()) return {};
  Node choice{.kind = Kind::Alternation};
  const auto add = [&](uint32_t code, size_t length) {
    choice.children.push_back({.children = {folded_character(code), readings_of(alphabet, text.subspan(length))}});
  };
  add(text[0], 1);
  for_each_contraction(alphabet, text, add);
  return choice;
}

bool append_readings(const Alphabet& alphabet, std::vector<Node>& nodes, Codes text) {
  while (!text.empty()) {
    size_t stretch = 1;
    for (size_t i = 0; i < stretch; ++i)
      for_each_contraction(alphabet, text.subspan(i),
                           [&](uint32_t, size_t length) { stretch = std::max(stretch, i + length); });
    if (stretch > longest_stretch) return false;
    nodes.push_back(stretch == 1 ? folded_character(text[0]) : readings_of(alphabet, text.first(stretch)));
    text = text.subspan(stretch);
  }
  return true;
}

bool spell_out_sequence(Node& sequence, const Alphabet& alphabet) {
  std::vector<uint32_t> text;
  for (Node& child : std::exchange(sequence.children, {})) {
    if (is_folded_character(child)) {
      const unicode::Mapped folded = alphabet.fold(child.code);
      text.insert(text.end(), folded.view().begin(), folded.view().end());
      continue;
    }
    if (!append_readings(alphabet, sequence.children, std::exchange(text, {})) ||
        !spell_out_long_foldings(child, alphabet))
      return false;
    sequence.children.push_back(std::move(child));
  }
  return append_readings(alphabet, sequence.children, text);
}

void spell_out_set(Node& set, const Alphabet& alphabet) {
  Node choice{.kind = Kind::Alternation};
  for (const unicode::CaseExpansion* each : CharacterSet::long_foldings_in(set, alphabet)) {
    Node& letters = choice.children.emplace_back();
    for (uint32_t code : each->mapped.view()) letters.children.push_back(folded_character(code));
  }
  if (choice.children.empty()) return;
  choice.children.insert(choice.children.begin(), std::move(set));
  set = std::move(choice);
}

}  // namespace

bool spell_out_long_foldings(Node& node, const Alphabet& alphabet) {
  // What it looks at must keep its length.
  if (node.kind == Kind::LookBehind) return true;
  if (is_folded_character(node) && alphabet.fold(node.code).view().size() > 1) node = {.children = {node}};
  if (node.kind == Kind::Sequence) return spell_out_sequence(node, alphabet);
  if (node.kind != Kind::Set)
    return std::ranges::all_of(node.children, [&](Node& child) { return spell_out_long_foldings(child, alphabet); });
  if (node.ignores_case && !node.is_negated) spell_out_set(node, alphabet);
  return true;
}

}  // namespace carmine
