// Assignments and what can be assigned to.
#include <algorithm>

#include "frontend/parser/parser.h"
#include "support/ascii.h"

namespace carmine {

// assignment := target ("=" | operator "=") assigned_value
Node* Parser::parse_assignment(Node* left, bool is_statement, bool may_be_command) {
  Node* target = as_target(left);
  const Token operation = advance();
  const bool plain = operation.kind == Kind::Assign;
  Node* value = parse_assigned_value(is_statement && plain, may_be_command, false);
  if (plain) return make<AssignNode>(since(target), target, value);
  return make<OperatorAssignNode>(since(target), target, operation.value, value);
}

// assigned_value := (command | argument | (argument | splat),+) ("rescue" argument)?
Node* Parser::parse_assigned_value(bool takes_list, bool may_be_command, bool is_multiple) {
  if (may_be_command) allow_command();
  const bool splats = takes_list && at(Kind::Splat);
  Node* value = splats ? parse_splat() : parse_argument();
  if (!at(Kind::RescueModifier)) require_value(value);
  if (splats || (takes_list && at(Kind::Comma))) {
    Nodes elements{value};
    while (accept(Kind::Comma)) elements.push_back(at(Kind::Splat) ? parse_splat() : parse_value());
    value = make<ArrayNode>(since(value), list(elements));
    if (!is_multiple) return value;
  }
  if (!at(Kind::RescueModifier)) return value;
  auto* call = node_cast<CallNode>(value);
  return parse_rescue_modifier(value, is_multiple || (call != nullptr && call->style == CallStyle::Command));
}

// multiple_assignment := targets "=" assigned_value
// Before a closing parenthesis, it is only the targets.
Node* Parser::parse_multiple_assignment(Node* first) {
  Node* targets = first;
  if (first == nullptr || at(Kind::Comma) || (first->is<TargetsNode>() && at(Kind::RightParenthesis)))
    targets = parse_targets(first != nullptr ? as_target(first) : nullptr);
  if (at(Kind::RightParenthesis)) return targets;
  expect(Kind::Assign);
  Node* value = parse_assigned_value(true, true, true);
  return make<AssignNode>(since(targets), targets, value);
}

// targets := (target | "*" target?),+ ","?
Node* Parser::parse_targets(Node* first) {
  const uint32_t begin = first != nullptr ? first->range.begin : token_.range.begin;
  Nodes targets;
  if (first != nullptr) targets.push_back(first);
  while (targets.empty() || accept(Kind::Comma)) {
    if (at(Kind::Splat)) {
      const Token star = advance();
      if (std::ranges::any_of(targets, &Node::is<SplatNode>)) complain(DiagnosticId::MultipleSplats, star.range);
      Node* rest = at_value() ? parse_target() : nullptr;
      targets.push_back(make<SplatNode>(since(star), rest));
    } else if (at_value() || targets.empty()) {
      targets.push_back(parse_target());
    } else {
      break;
    }
  }
  return make<TargetsNode>(since(begin), list(targets));
}

// target := "(" targets ")" | primary postfix*
Node* Parser::parse_target() {
  if (too_deep()) return make<NilNode>(token_.range);
  Node* target = parse_postfix(parse_primary(), false);
  if (auto* parentheses = node_cast<ParenthesesNode>(target); parentheses != nullptr && parentheses->body != nullptr)
    return make<TargetsNode>(target->range, list({as_target(parentheses->body->as<StatementsNode>().statements[0])}));
  return as_target(target);
}

bool Parser::could_be_target(Node* node) const {
  if (auto* call = node_cast<CallNode>(node)) {
    const bool is_attribute = call->style == CallStyle::Bare && ascii::continues_name(call->name.back());
    return (is_attribute && call->block == nullptr) || call->style == CallStyle::Index;
  }
  return (node->kind >= NodeKind::Local && node->kind <= NodeKind::ScopedConstant) || node->is<TargetsNode>();
}

// Declares the local variable that a bare name becomes.
Node* Parser::as_target(Node* node) {
  if (!could_be_target(node)) {
    const std::string text(tree_.source.text(node->range));
    if (node->is<SelfNode>()) return fail(DiagnosticId::ReadOnlyTarget, node->range, "change the value of self");
    if (node->is<MatchReferenceNode>()) return fail(DiagnosticId::ReadOnlyTarget, node->range, "set variable " + text);
    if (node->kind <= NodeKind::SourceEncoding)
      return fail(DiagnosticId::ReadOnlyTarget, node->range, "assign to " + text);
    return fail(DiagnosticId::InvalidTarget, node->range);
  }
  if (auto* call = node_cast<CallNode>(node); call != nullptr && call->receiver == nullptr)
    return make<LocalNode>(node->range, declare(call->name, node->range));
  if (auto* call = node_cast<CallNode>(node)) check_index_target(*call);
  if (auto* local = node_cast<LocalNode>(node)) {
    if (local->variable == scope_->it_parameter && at(Kind::Assign)) scope_->it_parameter = nullptr;
    local->variable = declare(tree_.source.text(node->range), node->range);
  }
  const bool is_constant = node->is<ConstantNode>() || node->is<ScopedConstantNode>();
  if (is_constant && !at(Kind::OperatorAssign) && scope_->home().kind == Scope::Kind::Method &&
      &scope_->home() != &tree_.scope->home())
    complain(DiagnosticId::DynamicConstant, node->range);
  return node;
}

}  // namespace carmine
