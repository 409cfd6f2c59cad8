// Pattern matching.
#include <algorithm>

#include "stdlib/ripper/replay.h"

namespace carmine {

Value Replay::pattern(Node* node) { return node->is<LocalNode>() ? target(node) : value_of(node); }

Value Replay::replay(MatchNode& node) {
  const Value subject = value_of(node.subject);
  return send("on_case"_sym, subject, conclude(node, "on_in"_sym, pattern(node.pattern), nil, nil));
}

// Nil for the one that a trailing comma implies.
Value Replay::pattern_splat(SplatNode& node) {
  if (tree_.source.text(node.range) == ",") return nil;
  return node.value != nullptr ? target(node.value) : conclude(node, "on_var_field"_sym, nil);
}

Value Replay::replay(ArrayPatternNode& node) {
  auto patterns = [&](auto first, auto last) {
    return array_of({first, last}, [&](Node* each) { return pattern(each); });
  };
  const NodeList all = node.elements;
  const Value constant = value_of(node.constant);
  const auto splat = std::ranges::find_if(all, &Node::is<SplatNode>);
  const Value leading = patterns(all.begin(), splat);
  if (splat == all.end()) return conclude(node, "on_aryptn"_sym, constant, leading, nil, nil);
  const Value rest = pattern_splat((*splat)->as<SplatNode>());
  if (all.back() == *splat || !all.back()->is<SplatNode>())
    return conclude(node, "on_aryptn"_sym, constant, leading, rest, patterns(splat + 1, all.end()));
  const Value wanted = patterns(splat + 1, all.end() - 1);
  return conclude(node, "on_fndptn"_sym, constant, rest, wanted, pattern_splat(all.back()->as<SplatNode>()));
}

Value Replay::replay(HashPatternNode& node) {
  const Value constant = value_of(node.constant);
  Value pairs = array_of(node.pairs, [&](Node* each) -> Value {
    const PairNode& pair = each->as<PairNode>();
    const Value key = key_text(pair.key->as<SymbolNode>());
    return Array::of(cx_, {key, pair.value->range == pair.key->range ? nil : pattern(pair.value)});
  });
  Value rest = target(node.rest);
  bool has_stars = node.rest != nullptr;
  for (; peek().range.begin < node.range.end; take()) has_stars = has_stars || at(Kind::DoubleSplat);
  if (has_stars && node.exact) rest = send("on_var_field"_sym, "nil"_sym);
  if (has_stars && pairs.is_nil()) pairs = Array::create(cx_);
  return send("on_hshptn"_sym, constant, pairs, rest);
}

Value Replay::replay(AlternativePatternNode& node) {
  Value either = pattern(node.alternatives[0]);
  for (Node* alternative : node.alternatives.subspan(1))
    either = send("on_binary"_sym, either, "|"_sym, pattern(alternative));
  return either;
}

Value Replay::replay(CapturePatternNode& node) {
  const Value matched = pattern(node.pattern);
  return send("on_binary"_sym, matched, "=>"_sym, target(node.target));
}

Value Replay::replay(PinNode& node) {
  auto* parentheses = node_cast<ParenthesesNode>(node.value);
  if (parentheses == nullptr) return variable(*node.value);
  return conclude(node, "on_begin"_sym, value_of(parentheses->body->as<StatementsNode>().statements[0]));
}

}  // namespace carmine
