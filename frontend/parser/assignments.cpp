// Assignments and what can be assigned to.
#include <algorithm>

#include "frontend/parser/parser.h"
#include "support/ascii.h"

namespace carmine {

// assignment := target ("=" | operator "=") assigned_value
Node* Parser::parse_assignment(Node* left, Start start) {
  Node* target = as_target(left);
  const bool is_constant = target->is<ConstantNode>() || target->is<ScopedConstantNode>();
  const Sharing sharing = is_constant ? lexer_.sharing() : Sharing::None;
  const Token operation = advance();
  const bool plain = operation.kind == Kind::Assign;
  Node* value = parse_assigned_value(plain ? start : std::min(start, Start::AssignedValue), false);
  if (plain) return make<AssignNode>(since(target), target, value, sharing);
  return make<OperatorAssignNode>(since(target), target, operation.value, value, sharing);
}

// assigned_value := (command | argument | values) ("rescue" argument)?
// `start` is that of the assignment.
Node* Parser::parse_assigned_value(Start start, bool is_multiple) {
  const bool splats = start == Start::Statement && at(Kind::Splat);
  Node* value = splats ? parse_splat()
                       : parse_argument(Precedence::Assignment,
                                        start >= Start::AssignedValue ? Start::AssignedValue : Start::Operand);
  if (value == label_) return fail(DiagnosticId::UnexpectedToken, value->range, "label");
  require_value(value);
  if (splats || (start == Start::Statement && at(Kind::Comma) && !is_command(value))) {
    Nodes elements(*this);
    elements.push(value);
    while (accept(Kind::Comma)) elements.push(at(Kind::Splat) ? parse_splat() : parse_value());
    value = make<ArrayNode>(since(value), elements.take(), false);
    if (!is_multiple) return value;
  }
  return at(Kind::RescueModifier) ? parse_rescue_modifier(value, !is_multiple && is_command(value)) : value;
}

// multiple_assignment := targets "=" assigned_value
// Before a closing parenthesis, it is only the targets.
Node* Parser::parse_multiple_assignment(Node* first) {
  Node* targets = first;
  if (first == nullptr || at(Kind::Comma) || at(Kind::RightParenthesis))
    targets = parse_targets(first != nullptr ? as_one_of_targets(first) : nullptr);
  accept(Kind::Newline);
  if (at(Kind::RightParenthesis)) return targets;
  expect(Kind::Assign);
  Node* value = parse_assigned_value(Start::Statement, true);
  return make<AssignNode>(since(targets), targets, value);
}

// targets := (target | "*" target?),+ ","?
Node* Parser::parse_targets(Node* first) {
  const uint32_t begin = first != nullptr ? first->range.begin : token_.range.begin;
  Nodes targets(*this);
  if (first != nullptr) targets.push(first);
  bool has_splat = false;
  while (targets.empty() || accept(Kind::Comma)) {
    if (at(Kind::Splat)) {
      const Token star = advance();
      if (std::exchange(has_splat, true)) report(DiagnosticId::MultipleSplats, star.range);
      Node* rest = at_value() ? parse_target() : nullptr;
      if (rest != nullptr && rest->is<TargetsNode>()) report(DiagnosticId::InvalidTarget, rest->range);
      targets.push(make<SplatNode>(since(star), rest));
    } else if (at_value() || has_splat || targets.empty()) {
      targets.push(parse_target());
    } else {
      break;
    }
  }
  return make<TargetsNode>(since(begin), targets.take());
}

// target := "(" targets ")" | primary postfix*
Node* Parser::parse_target() {
  const Override nested = nest();
  if (too_deep()) return make<MissingNode>(token_.range);
  return as_one_of_targets(parse_postfix(parse_primary(), Start::Operand));
}

Node* Parser::as_one_of_targets(Node* node) {
  if (auto* call = node_cast<CallNode>(node); call != nullptr && call->safe && !at(Kind::In))
    report(DiagnosticId::SafeNavigationTarget, node->range);
  return as_target(node);
}

bool Parser::could_be_target(Node* node) {
  if (auto* call = node_cast<CallNode>(node)) {
    if (call->style == CallStyle::Index) return node_cast<BlockNode>(call->block) == nullptr;
    const bool is_word =
        ascii::starts_name(call->name.front()) && !call->name.ends_with('?') && !call->name.ends_with('!');
    return call->style == CallStyle::Bare && is_word && call->block == nullptr;
  }
  return (node->kind >= NodeKind::Local && node->kind <= NodeKind::ScopedConstant) || node->is<TargetsNode>();
}

// Declares the local variable that a bare name becomes.
Node* Parser::as_target(Node* node) {
  if (!could_be_target(node)) {
    const std::string text(node->kind <= NodeKind::MatchReference ? tree_.source.text(node->range) : "");
    if (node->is<SelfNode>()) return fail(DiagnosticId::ReadOnlyTarget, node->range, "change the value of self");
    if (node->is<MatchReferenceNode>()) return fail(DiagnosticId::ReadOnlyTarget, node->range, "set variable " + text);
    if (node->kind <= NodeKind::SourceLine) return fail(DiagnosticId::ReadOnlyTarget, node->range, "assign to " + text);
    return fail(DiagnosticId::InvalidTarget, node->range);
  }
  if (auto* call = node_cast<CallNode>(node)) {
    if (call->receiver == nullptr) {
      Variable* variable = declare(call->name, node->range);
      if (at(Kind::OperatorAssign)) ++variable->reads;
      return make<LocalNode>(node->range, variable);
    }
    check_index_target(*call);
  } else if (auto* local = node_cast<LocalNode>(node)) {
    if (!at(Kind::OperatorAssign)) --local->variable->reads;
    if (local->variable == scope_->it_parameter && local->variable->reads == 0) scope_->it_parameter = nullptr;
    local->variable = declare(tree_.source.text(node->range), node->range);
  } else if ((node->is<ConstantNode>() || node->is<ScopedConstantNode>()) && !at(Kind::OperatorAssign) && in_method()) {
    report(DiagnosticId::DynamicConstant, node->range);
  }
  return node;
}

}  // namespace carmine
