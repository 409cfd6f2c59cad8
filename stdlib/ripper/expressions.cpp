// Variables, operators and assignments.
#include <algorithm>

#include "stdlib/ripper/replay.h"
#include "vm/calls/dispatch.h"

namespace carmine {

Value Replay::variable(const Node& node) { return send("on_var_ref"_sym, take_at(node.range.begin)); }

Value Replay::replay(LocalNode& node) {
  return node.variable == node.variable->scope->it_parameter ? send("on_vcall"_sym, take()) : variable(node);
}

Value Replay::replay(MatchReferenceNode& /*node*/) { return take(); }

Value Replay::scoped_constant(ScopedConstantNode& node, Symbol scoped_handler, Symbol top_handler) {
  const Value owner = value_of(node.owner);
  const Value name = take_at(node.range.end - static_cast<uint32_t>(node.name.size()));
  return node.owner != nullptr ? send(scoped_handler, owner, name) : send(top_handler, name);
}

Value Replay::replay(ScopedConstantNode& node) {
  return scoped_constant(node, "on_const_path_ref"_sym, "on_top_const_ref"_sym);
}

Value Replay::binary(Node* left, Node* right) {
  const Value first = value_of(left);
  const Symbol name = intern(cx_, peek().value);
  const Value second = value_of(right);
  return send("on_binary"_sym, first, name, second);
}

Value Replay::replay(AndNode& node) { return binary(node.left, node.right); }
Value Replay::replay(OrNode& node) { return binary(node.left, node.right); }
Value Replay::replay(MatchAssignNode& node) { return value_of(node.call); }
Value Replay::replay(LastLineMatchNode& node) { return value_of(node.regexp); }

Value Replay::range(const Node& node, Node* left, Node* right, bool exclusive) {
  const Value first = value_of(left);
  return conclude(node, exclusive ? "on_dot3"_sym : "on_dot2"_sym, first, value_of(right));
}

Value Replay::replay(RangeNode& node) { return range(node, node.left, node.right, node.exclusive); }
Value Replay::replay(FlipFlopNode& node) { return range(node, node.left, node.right, node.exclusive); }

// Parentheses right after `not` or `defined?` are the keyword's own.
Value Replay::operand_of_keyword(Node* operand) {
  take();
  auto* parentheses =
      at(Kind::LeftParenthesis) && !peek().has(Token::SpaceBefore) ? node_cast<ParenthesesNode>(operand) : nullptr;
  if (parentheses == nullptr) return value_of(operand);
  if (parentheses->body == nullptr) return nil;
  const NodeList inner = parentheses->body->as<StatementsNode>().statements;
  return value_of(inner.size() == 1 ? inner[0] : operand);
}

Value Replay::replay(DefinedNode& node) { return conclude(node, "on_defined"_sym, operand_of_keyword(node.value)); }

// Nil for null.
Value Replay::target(Node* node) {
  if (node == nullptr) return nil;
  pass(node->range.begin);
  if (auto* several = node_cast<TargetsNode>(node)) return targets(*several);
  if (auto* constant = node_cast<ScopedConstantNode>(node))
    return scoped_constant(*constant, "on_const_path_field"_sym, "on_top_const_field"_sym);
  auto* call = node_cast<CallNode>(node);
  if (call == nullptr) return send("on_var_field"_sym, take());
  if (call->style == CallStyle::Index) return index(*call, "on_aref_field"_sym);
  const Value receiver = value_of(call->receiver);
  const Value dot = take();
  return send("on_field"_sym, receiver, dot, take());
}

Value Replay::targets(TargetsNode& node, bool are_parameters) {
  check_stack(cx_);
  pass(node.range.begin);
  auto each_target = [&](Node* each) {
    if (each == nullptr || !are_parameters) return target(each);
    return each->is<TargetsNode>() ? targets(each->as<TargetsNode>(), true) : take_at(each->range.begin);
  };
  auto gather = [&](NodeList some) {
    Value list = send("on_mlhs_new"_sym);
    for (Node* each : some) list = send("on_mlhs_add"_sym, list, each_target(each));
    return list;
  };
  const bool is_enclosed = node.range.begin < node.targets[0]->range.begin;
  const auto splat = std::ranges::find_if(node.targets, &Node::is<SplatNode>);
  const bool is_wrapper =
      is_enclosed && !are_parameters && node.targets.size() == 1 && node.targets[0]->is<TargetsNode>();
  Value list = is_wrapper ? each_target(node.targets[0]) : gather({node.targets.begin(), splat});
  if (splat != node.targets.end()) {
    list = conclude(**splat, "on_mlhs_add_star"_sym, list, each_target((*splat)->as<SplatNode>().value));
    if (splat + 1 != node.targets.end())
      list = send("on_mlhs_add_post"_sym, list, gather({splat + 1, node.targets.end()}));
  }
  return is_enclosed ? conclude(node, "on_mlhs_paren"_sym, list) : list;
}

// `a, b` or `*a`
Value Replay::value_list(NodeList values) {
  const Value leading = values.size() == 1 ? send("on_mrhs_new"_sym)
                                           : send("on_mrhs_new_from_args"_sym, list(values.first(values.size() - 1)));
  auto* splat = node_cast<SplatNode>(values.back());
  return splat != nullptr ? send("on_mrhs_add_star"_sym, leading, prefixed_value(*splat, splat->value))
                          : send("on_mrhs_add"_sym, leading, value_of(values.back()));
}

Value Replay::replay(AssignNode& node) {
  const Value left = target(node.target);
  return send(node.target->is<TargetsNode>() ? "on_massign"_sym : "on_assign"_sym, left, value_of(node.value));
}

Value Replay::replay(OperatorAssignNode& node) {
  const Value left = target(node.target);
  const Value operation = take();
  return send("on_opassign"_sym, left, operation, value_of(node.value));
}

}  // namespace carmine
