// Lists of statements, modifiers, and the statements that are no expressions.
#include "frontend/parser/parser.h"

namespace carmine {

// statements := (statement terminator)*
// Null if there are none.
Node* Parser::parse_statements(Kind closing) {
  const Override surroundings(surroundings_, {});
  Nodes statements(*this);
  while (!failed_at_ || recover(closing)) {
    skip_terminators();
    if (at_statements_end(closing)) break;
    if (at_value() || at(Kind::Splat) || at(Kind::Alias) || at(Kind::Undef) || at(Kind::UpperBegin) ||
        at(Kind::UpperEnd)) {
      Node* statement = parse_statement();
      if (!statements.empty()) check_statement(*statements.back(), *statement);
      statements.push(statement);
      if (at_terminator() || at_statements_end(closing)) continue;
    }
    fail(DiagnosticId::UnexpectedToken, token_.range, describe(token_));
  }
  if (statements.empty()) return nullptr;
  const SourceRange range{statements.view().front()->range.begin, statements.back()->range.end};
  return make<StatementsNode>({range.begin, std::max(range.begin, range.end)}, statements.take());
}

// while gets(chomp: true); $F = $_.split; body; print $_; end
// BEGIN blocks run before it all the same, as they do wherever they stand.
Node* Parser::wrap_in_line_loop(Node* body, LineLoop loop) {
  const SourceRange start{};
  auto global = [&](Text name) { return make<GlobalVariableNode>(start, name); };
  auto call = [&](Node* receiver, Text name, NodeList arguments) {
    return make<CallNode>(start, receiver, name, arguments, nullptr, CallStyle::Parenthesized);
  };
  Node* chomp = make<PairNode>(start, make<SymbolNode>(start, make<StringNode>(start, "chomp")), make<TrueNode>(start));
  Node* condition = call(nullptr, "gets", loop.chomps ? list({make<HashNode>(start, list({chomp}), false)}) : list({}));
  Nodes steps(*this);
  if (loop.splits) steps.push(make<AssignNode>(start, global("$F"), call(global("$_"), "split", {})));
  steps.push(body != nullptr ? body : make<NilNode>(start));
  if (loop.prints) steps.push(call(nullptr, "print", list({global("$_")})));
  const SourceRange whole = since(0U);
  Node* turn = make<StatementsNode>(whole, steps.take());
  return make<StatementsNode>(whole, list({make<WhileNode>(whole, condition, turn, false, Form::Keyword)}));
}

// Takes `else` or `ensure`. The clause is there even if it has no statements.
Node* Parser::parse_clause_body() {
  advance();
  Node* body = parse_statements();
  return body != nullptr ? body : make<StatementsNode>(since(previous_end_));
}

// statement := unmodified_statement modifier*
Node* Parser::parse_statement() {
  const size_t first_jump = jumps_.size();
  Node* statement = parse_unmodified_statement();
  for (int count = 1; token_.is_modifier() && !too_deep(count); ++count)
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
  Node* expression = parse_expression(Start::Statement);
  const bool starts_targets = at(Kind::Comma) || expression->is<TargetsNode>();
  return starts_targets && could_be_target(expression) ? parse_multiple_assignment(expression) : expression;
}

// modifier := ("if" | "unless" | "while" | "until" | "rescue") expression
Node* Parser::parse_modifier(Node* statement, size_t first_jump) {
  if (at(Kind::RescueModifier)) return parse_rescue_modifier(statement, true);
  const Kind kind = advance().kind;
  Node* condition = parse_condition();
  if (kind == Kind::IfModifier || kind == Kind::UnlessModifier)
    return make<IfNode>(since(statement), condition, statement, nullptr, kind == Kind::UnlessModifier, Form::Modifier);
  resolve_jumps(first_jump, false);
  return make<WhileNode>(since(statement), condition, statement, kind == Kind::UntilModifier, Form::Modifier);
}

Node* Parser::parse_rescue_modifier(Node* body, bool takes_expression) {
  advance();
  const size_t first_jump = jumps_.size();

  Node* handler = takes_expression ? parse_expression() : parse_argument();
  resolve_jumps(first_jump, true);
  return make<RescueModifierNode>(since(body), body, handler);
}

// alias := "alias" method_item method_item | "alias" global global
Node* Parser::parse_alias() {
  const Token keyword = advance();
  if (!at(Kind::GlobalVariable)) {
    Node* new_name = parse_method_item(true);
    Node* old_name = parse_method_item(false);
    return make<AliasNode>(since(keyword), new_name, old_name);
  }
  Node* new_name = make_leaf(advance());
  if (!at(Kind::GlobalVariable) && !at(Kind::BackReference)) return fail_expecting("a global variable");
  const Token old_name = advance();
  return make<AliasNode>(since(keyword), new_name, make<GlobalVariableNode>(old_name.range, old_name.value));
}

// undef := "undef" method_item ("," method_item)*
Node* Parser::parse_undef() {
  const uint32_t begin = token_.range.begin;
  Nodes names(*this);
  do {
    lexer_.set_state(LexerState::ItemName);
    advance();
    names.push(parse_method_item(false));
  } while (at(Kind::Comma));
  return make<UndefNode>(since(begin), names.take());
}

// method_item := method_name | symbol
Node* Parser::parse_method_item(bool precedes_another) {
  const Token first = token_;
  Node* text = nullptr;
  if (accept(Kind::SymbolBegin)) {
    text = parse_string_parts(first.range.begin);
  } else if (at_method_name() || at(Kind::Symbol)) {
    text = make<StringNode>(first.range, first.value);
  } else {
    return fail_expecting("a method name");
  }
  if (at(Kind::MethodName) && first.state == LexerState::Argument) lexer_.set_state(LexerState::EndOfName);
  if (precedes_another) lexer_.set_state(LexerState::ItemName);
  first.kind == Kind::SymbolBegin ? expect(Kind::StringEnd) : advance();
  return make<SymbolNode>(text->range = since(first), text);
}

// hook := ("BEGIN" | "END") "{" statements "}"
Node* Parser::parse_hook() {
  const bool is_at_top = depth_ == start_block_depth_;
  const Override nested = nest();
  const Token keyword = advance();
  if (too_deep() || !at(Kind::LeftBrace)) return fail_expecting("'{'");
  const Token opening = token_;
  if (keyword.kind == Kind::UpperEnd) {
    BodyScope scope(*this, Scope::Kind::ForBody);
    open_statements();
    Node* block = finish_block(opening, opening, scope);
    return make<AtExitNode>(since(keyword), block);
  }
  if (!is_at_top) report(DiagnosticId::BeginNotAtTopLevel, keyword.range);
  const Override may_nest(start_block_depth_, depth_);
  open_statements();
  const size_t first_jump = jumps_.size();
  Node* body = parse_statements(Kind::RightBrace);
  reject_jumps(first_jump);
  expect_closing(Kind::RightBrace, opening);
  return tree_.start_blocks.emplace_back(make<AtStartNode>(since(keyword), body));
}

}  // namespace carmine
