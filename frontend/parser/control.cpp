// Conditions, loops, `case`, `begin` and jumps.
#include "frontend/parser/parser.h"

namespace carmine {

Node* Parser::parse_condition() { return as_condition(require_value(parse_expression())); }

// In a condition, a range is a flip-flop and a regexp is matched against `$_`. Literals earn no warning without a
// `place`.
Node* Parser::as_condition(Node* node, Text place) {
  const Override nested = nest();
  if (node == nullptr || too_deep()) return node;
  Node** operand = &node;
  // Chains of `&&` and `||` lean left, and may be long.
  while (*operand != nullptr) {
    if (auto* conjunction = node_cast<AndNode>(*operand)) {
      conjunction->right = as_condition(conjunction->right, place = "condition");
      operand = &conjunction->left;
    } else if (auto* disjunction = node_cast<OrNode>(*operand)) {
      disjunction->right = as_condition(disjunction->right, place = "condition");
      operand = &disjunction->left;
    } else if (auto* parentheses = node_cast<ParenthesesNode>(*operand)) {
      operand = &parentheses->body;
    } else if (auto* body = node_cast<StatementsNode>(*operand); body != nullptr && body->statements.size() == 1) {
      operand = body->statements.data();
    } else {
      check_condition(**operand, place);
      if ((*operand)->is<RangeNode>()) *operand = as_flip_flop((*operand)->as<RangeNode>());
      if ((*operand)->is<RegexpNode>()) *operand = make<LastLineMatchNode>((*operand)->range, *operand);
      break;
    }
  }
  return node;
}

// Its state lasts as long as the method's call does.
Node* Parser::as_flip_flop(RangeNode& range) {
  if (range.left == nullptr || range.right == nullptr) return &range;
  Scope* owner = scope_;
  while (owner != tree_.scope && owner->sees_parent()) owner = owner->parent;
  Node* left = as_condition(range.left, "flip-flop");
  Node* right = as_condition(range.right, "flip-flop");
  return make<FlipFlopNode>(range.range, left, right, range.exclusive, declare_hidden(*owner));
}

// then := terminator | "then" | terminator "then"
void Parser::parse_then() {
  const bool terminated = accept(Kind::Newline) || accept(Kind::Semicolon);
  if (!accept(Kind::Then) && !terminated) fail_expecting("`then` or ';' or '\\n'");
}

// if := "if" expression then statements ("elsif" expression then statements)* ("else" statements)? "end"
Node* Parser::parse_if() {
  const Token opening = token_;
  Nodes branches(*this);
  do {
    if (!branches.empty()) check_indentation(opening);
    if (at_line_end()) report(DiagnosticId::KeywordAtLineEnd, token_.range, token_.value);
    const Token keyword = advance();
    Node* condition = parse_condition();
    parse_then();
    Node* body = parse_statements();
    Node* branch =
        make<IfNode>(keyword.range, condition, body, nullptr, false, branches.empty() ? Form::Keyword : Form::Elsif);
    if (!branches.empty()) branches.back()->as<IfNode>().else_branch = branch;
    branches.push(branch);
  } while (at(Kind::Elsif));
  Token last_keyword = opening;
  Node* else_branch = parse_else(last_keyword);
  branches.back()->as<IfNode>().else_branch = else_branch;
  for (Node* branch : branches.view()) branch->range = since(branch);
  expect_end(last_keyword);
  branches.view().front()->range = since(opening);
  return branches.view().front();
}

// unless := "unless" expression then statements ("else" statements)? "end"
Node* Parser::parse_unless() {
  Token keyword = advance();
  const uint32_t begin = keyword.range.begin;
  Node* condition = parse_condition();
  parse_then();
  Node* body = parse_statements();
  Node* else_branch = parse_else(keyword);
  expect_end(keyword);
  return make<IfNode>(since(begin), condition, body, else_branch, true, Form::Keyword);
}

// Null if there is no `else`. If there is, it becomes the keyword that `end` lines up with.
Node* Parser::parse_else(Token& opening) {
  if (!at(Kind::Else)) return nullptr;
  check_indentation(opening);
  opening = token_;
  return parse_clause_body();
}

// loop_header := expression ("do" | terminator)
Node* Parser::parse_loop_header() {
  const Override surroundings(surroundings_, {.leaves_do = true});
  Node* value = require_value(parse_expression());
  if (!accept(Kind::Do) && !at_terminator()) fail_expecting("`do` or ';' or '\\n'");
  return value;
}

// while := ("while" | "until") loop_header statements "end"
Node* Parser::parse_while() {
  const Token keyword = advance();
  const size_t first_jump = jumps_.size();
  Node* condition = as_condition(parse_loop_header());
  Node* body = parse_statements();
  resolve_jumps(first_jump, false);
  expect_end(keyword);
  return make<WhileNode>(since(keyword), condition, body, keyword.kind == Kind::Until, Form::Keyword);
}

// for := "for" targets "in" loop_header statements "end"
Node* Parser::parse_for() {
  const Token keyword = advance();
  Node* target = at(Kind::Splat) ? nullptr : parse_target();
  if (target == nullptr || at(Kind::Comma)) target = parse_targets(target);
  expect(Kind::In);
  Node* collection = parse_loop_header();
  BodyScope scope(*this, Scope::Kind::ForBody);
  Node* body = parse_statements();
  scope.close();
  expect_end(keyword);
  return make<ForNode>(since(keyword), target, collection, scope.get(), body);
}

// case := "case" expression? (when+ | in_clause+) ("else" statements)? "end"
Node* Parser::parse_case() {
  const Token keyword = advance();
  Node* subject = nullptr;
  if (at_value()) {
    const Override surroundings(surroundings_, {.leaves_in = true});
    subject = require_value(parse_expression());
  }
  skip_terminators();
  const bool matches_patterns = subject != nullptr && at(Kind::In);
  Nodes clauses(*this);
  while (at(matches_patterns ? Kind::In : Kind::When)) {
    if (!matches_patterns) check_indentation(keyword, true);
    clauses.push(matches_patterns ? parse_in_clause() : parse_when());
  }
  if (clauses.empty()) return fail_expecting("a `when` or `in` clause after `case`");
  Node* else_branch = at(Kind::Else) ? parse_clause_body() : nullptr;
  expect_end(keyword);
  if (matches_patterns) return make<CaseInNode>(since(keyword), subject, clauses.take(), else_branch);
  return make<CaseNode>(since(keyword), subject, clauses.take(), else_branch);
}

// when := "when" values then statements
Node* Parser::parse_when() {
  const Token keyword = advance();
  const NodeList conditions = parse_values();
  parse_then();
  Node* body = parse_statements();
  return make<WhenNode>(since(keyword), conditions, body);
}

// values := (argument | splat),+
NodeList Parser::parse_values() {
  Nodes values(*this);
  do values.push(at(Kind::Splat) ? parse_splat() : parse_value());
  while (accept(Kind::Comma));
  return values.take();
}

// begin := "begin" body "end"
Node* Parser::parse_begin() {
  const Token keyword = advance();
  Node* body = parse_body(keyword, true);
  expect_closing(Kind::End, keyword);
  body->range = since(keyword);
  return body;
}

// body := statements rescue* ("else" statements)? ("ensure" statements)?
// Null if it is empty, unless it follows the keyword `begin`. It stops on the `end`.
Node* Parser::parse_body(Token opening, bool keyword) {
  const uint32_t begin = token_.range.begin;
  Node* body = parse_statements();
  Nodes rescues(*this);
  while (at(Kind::Rescue)) {
    check_indentation(opening);
    rescues.push(parse_rescue());
  }
  if (at(Kind::Else) && rescues.empty()) report(DiagnosticId::ElseWithoutRescue, token_.range);
  Node* else_branch = parse_else(opening);
  Node* ensure = nullptr;
  if (at(Kind::Ensure)) {
    check_indentation(opening);
    ensure = parse_clause_body();
    if (const NodeList statements = ensure->as<StatementsNode>().statements;
        !statements.empty() && opening.kind != Kind::Do)
      check_unused_value(*statements.back());
  }
  if (at(Kind::End)) check_indentation(opening);
  if (!keyword && rescues.empty() && ensure == nullptr) return body;
  return make<BeginNode>(since(body != nullptr ? body->range.begin : begin), body, rescues.take(), else_branch, ensure,
                         keyword);
}

// rescue := "rescue" values? ("=>" target)? then statements
Node* Parser::parse_rescue() {
  const Token keyword = advance();
  const NodeList classes = at_value() || at(Kind::Splat) ? parse_values() : NodeList{};
  Node* target = accept(Kind::HashRocket) ? parse_postfix(parse_primary(), Start::Operand) : nullptr;
  if (target != nullptr && !target->is<ConstantNode>()) target = as_target(target);
  if (target != nullptr && target->is<TargetsNode>()) fail(DiagnosticId::InvalidTarget, target->range);
  parse_then();
  const size_t first_jump = jumps_.size();
  Node* body = parse_statements();
  resolve_jumps(first_jump, true);
  return make<RescueNode>(since(keyword), classes, target, body);
}

// jump := ("return" | "break" | "next") arguments? | "redo" | "retry"
Node* Parser::parse_jump(Start start) {
  const Token keyword = advance();
  if (keyword.kind != Kind::Return && !in_defined_) jumps_.push_back({keyword.kind, keyword.range});
  if (keyword.kind == Kind::Redo) return make<RedoNode>(keyword.range);
  if (keyword.kind == Kind::Retry) return make<RetryNode>(keyword.range);
  Arguments arguments;
  if (at_value() || at(Kind::Splat) || at(Kind::DoubleSplat) || at(Kind::Label)) {
    if (start == Start::Operand) return fail(DiagnosticId::UnexpectedToken, token_.range, describe(token_));
    arguments = parse_arguments(Kind::EndOfInput);
  }
  if (arguments.block != nullptr) report(DiagnosticId::BlockArgumentNotAllowed, arguments.block->range);
  if (keyword.kind == Kind::Break) return make<BreakNode>(since(keyword), arguments.list);
  if (keyword.kind == Kind::Next) return make<NextNode>(since(keyword), arguments.list);
  return make<ReturnNode>(since(keyword), arguments.list);
}

}  // namespace carmine
