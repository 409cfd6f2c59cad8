// Statements and the control structures.
#include "frontend/parser/parser.h"

namespace carmine {

// statements := (statement terminator)*
// Null if there are none.
Node* Parser::parse_statements() {
  const Override surroundings(surroundings_, {});
  const Override depth(statement_depth_, statement_depth_ + 1);
  Nodes statements;
  skip_terminators();
  while (at_value() || at(Kind::Splat) || at(Kind::Alias) || at(Kind::Undef) || at(Kind::UpperBegin) ||
         at(Kind::UpperEnd)) {
    statements.push_back(parse_statement());
    if (!at_terminator()) break;
    skip_terminators();
  }
  if (statements.empty()) return nullptr;
  return make<StatementsNode>({statements.front()->range.begin, statements.back()->range.end}, list(statements));
}

// statement := unmodified_statement modifier*
Node* Parser::parse_statement() {
  const size_t first_jump = jumps_.size();
  Node* statement = parse_unmodified_statement();
  while (token_.kind >= Kind::IfModifier && token_.kind <= Kind::RescueModifier)
    statement = parse_modifier(statement, first_jump);
  return statement;
}

Node* Parser::parse_unmodified_statement() {
  switch (token_.kind) {
    case Kind::Alias: return parse_alias();
    case Kind::Undef: return parse_undef();
    case Kind::UpperBegin:
    case Kind::UpperEnd: return parse_hook();
    case Kind::Splat: return parse_multiple_assignment(nullptr);
    default: break;
  }
  statement_offset_ = token_.range.begin;
  Node* expression = parse_expression();
  const bool starts_targets = at(Kind::Comma) || expression->is<TargetsNode>();
  return starts_targets && could_be_target(expression) ? parse_multiple_assignment(expression) : expression;
}

// modifier := ("if" | "unless" | "while" | "until") expression | "rescue" statement
Node* Parser::parse_modifier(Node* statement, size_t first_jump) {
  if (at(Kind::RescueModifier)) return parse_rescue_modifier(statement, true);
  const Kind kind = advance().kind;
  Node* condition = parse_condition();
  if (kind == Kind::IfModifier) return make<IfNode>(since(statement), condition, statement, nullptr);
  if (kind == Kind::UnlessModifier) return make<IfNode>(since(statement), condition, nullptr, statement);
  resolve_jumps(first_jump, false);
  const bool body_first = statement->is<BeginNode>() && statement->as<BeginNode>().keyword;
  return make<WhileNode>(since(statement), condition, statement, kind == Kind::UntilModifier, body_first);
}

Node* Parser::parse_rescue_modifier(Node* body, bool takes_statement) {
  const Token keyword = advance();
  const size_t first_jump = jumps_.size();
  Node* handler = takes_statement ? parse_unmodified_statement() : parse_argument();
  resolve_jumps(first_jump, true);
  return make<BeginNode>(since(body), body, list({make<RescueNode>(since(keyword), NodeList{}, nullptr, handler)}));
}

// alias := "alias" method_item method_item | "alias" global global
Node* Parser::parse_alias() {
  lexer_.set_state(LexerState::MethodName | LexerState::MethodItem);
  const Token keyword = advance();
  if (at(Kind::GlobalVariable)) {
    Node* new_name = make<GlobalVariableNode>(token_.range, token_.value);
    advance();
    if (!at(Kind::GlobalVariable) && !at(Kind::BackReference)) return fail_expecting("a global variable");
    const Token old_name = advance();
    return make<AliasNode>(since(keyword), new_name, make<GlobalVariableNode>(old_name.range, old_name.value));
  }
  Node* new_name = nullptr;
  if (at(Kind::SymbolBegin)) {
    const Token opening = advance();
    Nodes parts;
    for (std::vector<StringNode*> line_starts; parse_string_part(parts, line_starts);) continue;
    new_name = make<SymbolNode>(since(opening), join_parts(parts, since(opening)));
  } else {
    new_name = make_symbol(token_.value, token_.range);
  }
  lexer_.set_state(LexerState::MethodName | LexerState::MethodItem);
  advance();
  Node* old_name = parse_method_item();
  return make<AliasNode>(since(keyword), new_name, old_name);
}

// undef := "undef" method_item ("," method_item)*
Node* Parser::parse_undef() {
  const uint32_t begin = token_.range.begin;
  Nodes names;
  do {
    lexer_.set_state(LexerState::MethodName | LexerState::MethodItem);
    advance();
    names.push_back(parse_method_item());
  } while (at(Kind::Comma));
  return make<UndefNode>(since(begin), list(names));
}

// method_item := method_name | symbol
Node* Parser::parse_method_item() {
  if (at(Kind::SymbolBegin)) return parse_primary();
  const bool is_name =
      at(Kind::Identifier) || at(Kind::MethodName) || at(Kind::Constant) || token_.kind >= Kind::SourceEncoding;
  if (!is_name && !at(Kind::Symbol)) return fail_expecting("a method name");
  lexer_.set_state(LexerState::End);
  const Token name = advance();
  return make_symbol(name.value, name.range);
}

// hook := ("BEGIN" | "END") "{" statements "}"
Node* Parser::parse_hook() {
  const Token keyword = advance();
  if (!at(Kind::LeftBrace)) return fail_expecting("'{'");
  const Token opening = token_;
  if (keyword.kind == Kind::UpperEnd) {
    BodyScope scope(*this, Scope::Kind::ForBody);
    open_statements();
    Node* block = finish_block(opening, nullptr, scope);
    return make<AtExitNode>(since(keyword), block);
  }
  if (statement_depth_ > 1) complain(DiagnosticId::BeginNotAtTopLevel, keyword.range);
  open_statements();
  if (Node* body = parse_statements()) begin_blocks_.push_back(body);
  expect_closing(Kind::RightBrace, opening);
  return make<NilNode>(since(keyword));
}

Node* Parser::parse_condition() { return as_condition(require_value(parse_expression())); }

// In a condition, a range is a flip-flop and a regexp is matched against `$_`.
Node* Parser::as_condition(Node* node) {
  if (node == nullptr || too_deep()) return node;
  Node** operand = &node;
  // Chains of `&&` and `||` lean left, and may be long.
  for (;;) {
    if (auto* conjunction = node_cast<AndNode>(*operand)) {
      conjunction->right = as_condition(conjunction->right);
      operand = &conjunction->left;
    } else if (auto* disjunction = node_cast<OrNode>(*operand)) {
      disjunction->right = as_condition(disjunction->right);
      operand = &disjunction->left;
    } else if (auto* parentheses = node_cast<ParenthesesNode>(*operand)) {
      operand = &parentheses->body;
    } else if (auto* body = node_cast<StatementsNode>(*operand); body != nullptr && body->statements.size() == 1) {
      operand = body->statements.data();
    } else {
      break;
    }
  }
  if (auto* range = node_cast<RangeNode>(*operand);
      range != nullptr && range->left != nullptr && range->right != nullptr) {
    auto side = [&](Node* bound) {
      if (!bound->is<IntegerNode>()) return as_condition(bound);
      warn(DiagnosticId::LiteralInCondition, bound->range, "integer", "flip-flop");
      return make_operator(bound, "==", bound->range.begin, make<GlobalVariableNode>(bound->range, "$."));
    };
    Scope* owner = scope_;
    while (owner != tree_.scope && owner->sees_parent()) owner = owner->parent;
    *operand = make<FlipFlopNode>(range->range, side(range->left), side(range->right), range->exclusive,
                                  declare_hidden(*owner));
  } else if (auto* regexp = node_cast<RegexpNode>(*operand)) {
    if (regexp->text->is<StringNode>()) warn(DiagnosticId::LiteralInCondition, regexp->range, "regex", "condition");
    *operand = make_operator(regexp, "=~", regexp->range.begin, make<GlobalVariableNode>(regexp->range, "$_"));
  }
  return node;
}

// then := terminator | "then" | terminator "then"
void Parser::parse_then() {
  if (!at_terminator() && !at(Kind::Then)) fail_expecting("`then` or ';' or '\\n'");
  skip_terminators();
  accept(Kind::Then);
}

// if := "if" expression then statements ("elsif" expression then statements)* ("else" statements)? "end"
Node* Parser::parse_if(const Token& opening) {
  Node* first = nullptr;
  Node** next = &first;
  do {
    const Token keyword = advance();
    Node* condition = parse_condition();
    parse_then();
    Node* body = parse_statements();
    auto* branch = make<IfNode>(since(keyword), condition, body);
    *next = branch;
    next = &branch->else_branch;
  } while (at(Kind::Elsif));
  *next = parse_else();
  expect_closing(Kind::End, opening);
  first->range = since(opening);
  return first;
}

// unless := "unless" expression then statements ("else" statements)? "end"
Node* Parser::parse_unless() {
  const Token keyword = advance();
  Node* condition = parse_condition();
  parse_then();
  Node* body = parse_statements();
  Node* else_branch = parse_else();
  expect_closing(Kind::End, keyword);
  return make<IfNode>(since(keyword), condition, else_branch, body);
}

// Null if there is no `else`.
Node* Parser::parse_else() {
  if (!accept(Kind::Else)) return nullptr;
  Node* body = parse_statements();
  return body != nullptr ? body : make<NilNode>(since(previous_end_));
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
  expect_closing(Kind::End, keyword);
  return make<WhileNode>(since(keyword), condition, body, keyword.kind == Kind::Until);
}

// for := "for" targets "in" loop_header statements "end"
// It is a call of `each` with a block that first assigns what it was given.
Node* Parser::parse_for() {
  const Token keyword = advance();
  Node* target = at(Kind::Splat) ? nullptr : parse_target();
  const bool multiple = target == nullptr || at(Kind::Comma);
  if (multiple) target = parse_targets(target);
  expect(Kind::In);
  Node* collection = parse_loop_header();

  BodyScope scope(*this, Scope::Kind::ForBody);
  Variable* given = declare_hidden(*scope_);
  auto* parameters = make<ParametersNode>(target->range);
  Node* value = make<LocalNode>(target->range, given);
  if (multiple) {
    parameters->rest = make<ParameterNode>(target->range, given);
    Node* size = make_operator(value, "size", target->range.begin);
    Node* is_single = make_operator(size, "==", target->range.begin, make<IntegerNode>(target->range, "1", 10));
    value = make<IfNode>(target->range, is_single, make_operator(value, "first", target->range.begin), value);
  } else {
    parameters->required = list({make<ParameterNode>(target->range, given)});
  }
  Nodes statements{make<AssignNode>(target->range, target, value)};
  Node* body = parse_statements();
  statements.push_back(body != nullptr ? body : make<NilNode>(target->range));
  scope_->parameters = parameters;
  scope.close();
  expect_closing(Kind::End, keyword);
  Node* block =
      make<BlockNode>(since(keyword), scope.get(), parameters, make<StatementsNode>(since(keyword), list(statements)));
  return make<CallNode>(since(keyword), collection, "each", NodeList{}, block, CallStyle::Parenthesized, false,
                        keyword.range.begin);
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
  Nodes clauses;
  while (at(matches_patterns ? Kind::In : Kind::When))
    clauses.push_back(matches_patterns ? parse_in_clause() : parse_when());
  if (clauses.empty()) return fail_expecting("a `when` or `in` clause after `case`");
  Node* else_branch = parse_else();
  expect_closing(Kind::End, keyword);
  if (matches_patterns) return make<CaseInNode>(since(keyword), subject, list(clauses), else_branch);
  return make<CaseNode>(since(keyword), subject, list(clauses), else_branch);
}

// when := "when" (argument | splat) ("," (argument | splat))* then statements
Node* Parser::parse_when() {
  const Token keyword = advance();
  Nodes conditions;
  do conditions.push_back(at(Kind::Splat) ? parse_splat() : parse_value());
  while (accept(Kind::Comma));
  parse_then();
  Node* body = parse_statements();
  return make<WhenNode>(since(keyword), list(conditions), body);
}

// begin := "begin" body "end"
Node* Parser::parse_begin() {
  const Token keyword = advance();
  Node* body = parse_body(true);
  expect_closing(Kind::End, keyword);
  body->range = since(keyword);
  return body;
}

// body := statements rescue* ("else" statements)? ("ensure" statements)?
// Null if it is empty, unless it follows the keyword `begin`.
Node* Parser::parse_body(bool keyword) {
  const uint32_t begin = token_.range.begin;
  Node* body = parse_statements();
  Nodes rescues;
  while (at(Kind::Rescue)) rescues.push_back(parse_rescue());
  if (at(Kind::Else) && rescues.empty()) complain(DiagnosticId::ElseWithoutRescue, token_.range);
  Node* else_branch = parse_else();
  Node* ensure = accept(Kind::Ensure) ? parse_statements() : nullptr;
  if (!keyword && rescues.empty() && ensure == nullptr) return body;
  return make<BeginNode>(since(begin), body, list(rescues), else_branch, ensure, keyword);
}

// rescue := "rescue" (argument | splat),* ("=>" target)? then statements
Node* Parser::parse_rescue() {
  const Token keyword = advance();
  Nodes classes;
  if (at_value() || at(Kind::Splat)) {
    do classes.push_back(at(Kind::Splat) ? parse_splat() : parse_value());
    while (accept(Kind::Comma));
  }
  Node* target = accept(Kind::HashRocket) ? parse_target() : nullptr;
  parse_then();
  const size_t first_jump = jumps_.size();
  Node* body = parse_statements();
  resolve_jumps(first_jump, true);
  return make<RescueNode>(since(keyword), list(classes), target, body);
}

// jump := ("return" | "break" | "next") arguments? | "redo" | "retry"
Node* Parser::parse_jump() {
  const Token keyword = advance();
  if (keyword.kind != Kind::Return && defined_depth_ == 0) jumps_.push_back({keyword.kind, keyword.range});
  if (keyword.kind == Kind::Redo) return make<RedoNode>(keyword.range);
  if (keyword.kind == Kind::Retry) return make<RetryNode>(keyword.range);
  Node* value = nullptr;
  if (at_value() || at(Kind::Splat) || at(Kind::DoubleSplat) || at(Kind::Label)) {
    const Arguments arguments = parse_arguments(Kind::EndOfInput);
    if (arguments.block != nullptr) complain(DiagnosticId::BlockArgumentNotAllowed, arguments.block->range);
    const bool single = arguments.list.size() == 1 && !arguments.list[0]->is<SplatNode>();
    value = single ? arguments.list[0] : make<ArrayNode>(since(keyword), arguments.list);
  }
  if (keyword.kind == Kind::Break) return make<BreakNode>(since(keyword), value);
  if (keyword.kind == Kind::Next) return make<NextNode>(since(keyword), value);
  if (scope_->kind == Scope::Kind::Class && scope_->parent->home().kind != Scope::Kind::Method)
    complain(DiagnosticId::ReturnInClassBody, keyword.range);
  return make<ReturnNode>(since(keyword), value);
}

}  // namespace carmine
