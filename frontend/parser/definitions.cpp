// Methods, classes, modules and blocks.
#include "frontend/parser/parser.h"
#include "support/ascii.h"

namespace carmine {

// def := "def" (singleton ("." | "::"))? method_name parameters? ("=" argument | body "end")
Node* Parser::parse_def(Start start) {
  ++tree_.method_count;
  const bool follows_heredoc = lexer_.awaits_heredoc_end();
  const Token keyword = advance();
  const bool has_expression = at(Kind::LeftParenthesis);
  Node* receiver = has_expression ? parse_singleton_expression() : nullptr;
  BodyScope scope(*this, Scope::Kind::Method);
  Token name = token_;
  if (!has_expression) {
    if (!at_method_name() && !at(Kind::InstanceVariable) && !at(Kind::ClassVariable) && !at(Kind::GlobalVariable))
      fail_expecting("a method name");
    if (at(Kind::MethodName)) lexer_.set_state(LexerState::EndOfName);
    advance();
  }
  if (has_expression || at(Kind::Dot) || at(Kind::Scope) ||
      (name.kind >= Kind::InstanceVariable && name.kind <= Kind::GlobalVariable)) {
    if (!has_expression) {
      const Override outer(scope_, scope_->parent);
      receiver = name.kind == Kind::Identifier || name.kind == Kind::Constant ? read_name(name) : make_leaf(name);
    }
    if (receiver == nullptr || (!at(Kind::Dot) && !at(Kind::Scope))) fail_expecting("'.' after a variable");
    lexer_.set_state(LexerState::MethodName);
    advance();
    if (!at_method_name()) fail_expecting("a method name");
    lexer_.set_state(LexerState::EndOfName | LexerState::Label);
    name = advance();
  }
  if (Scope::is_numbered_parameter(name.value)) report(DiagnosticId::NumberedParameterReserved, name.range, name.value);
  parse_method_parameters();
  const bool endless = at(Kind::Assign);
  Node* body = endless ? parse_endless_body(name, start) : parse_body(keyword);
  scope.close();
  const bool stands_alone = !endless && !has_expression && !follows_heredoc && !lexer_.awaits_heredoc_end();
  if (!endless) expect_closing(Kind::End, keyword);
  return make<DefNode>(since(keyword), receiver, name.value, scope.get(), scope.get()->parameters, body,
                       name.range.begin, endless, stands_alone);
}

Node* Parser::parse_singleton_expression() {
  Node* receiver = require_value(parse_enclosed_expression(false));
  const Node* value = receiver->as<ParenthesesNode>().body->as<StatementsNode>().statements[0];
  if ((value->kind > NodeKind::Self && value->kind <= NodeKind::Array) || value->is<LambdaNode>())
    report(DiagnosticId::SingletonOfLiteral, value->range);
  return receiver;
}

// method_parameters := "(" parameters ")" | parameters terminator
void Parser::parse_method_parameters() {
  if (at(Kind::LeftParenthesis)) {
    Brackets brackets(*this);
    parse_parameters(Kind::RightParenthesis);
    accept(Kind::Newline);
    if (at(Kind::RightParenthesis)) lexer_.begin_statement();
    brackets.close(Kind::RightParenthesis);
  } else if (!at(Kind::Assign)) {
    lexer_.set_newline_ends_label(true);
    if (!at_terminator()) lexer_.set_state(lexer_.state() | LexerState::Label);
    parse_parameters(Kind::Newline);
    lexer_.set_newline_ends_label(false);
    if (!at_terminator()) fail_expecting("a delimiter to close the parameters");

    advance();
    if (at(Kind::Assign)) fail_expecting("an expression");
  }
}

Node* Parser::parse_endless_body(const Token& name, Start start) {
  if (name.value.ends_with('=') && (ascii::starts_name(name.value[0]) || name.value == "[]="))
    report(DiagnosticId::EndlessSetter, name.range);
  advance();
  Node* body = parse_argument(Precedence::Assignment, std::min(start, Start::FirstArgument));
  return at(Kind::RescueModifier) ? parse_rescue_modifier(body, false) : body;
}

// class := "class" (constant_path ("<" expression terminator)? | "<<" expression terminator) body "end"
Node* Parser::parse_class() {
  const Token keyword = advance();
  const bool singleton = at(Kind::Shift, "<<");
  Node* path = singleton ? nullptr : parse_constant_path(keyword);
  Node* operand = nullptr;
  if (singleton || at(Kind::Comparison, "<")) {
    open_statements();
    operand = require_value(parse_expression());
    if (!at_terminator()) fail_expecting("a newline or ';'");
  }
  BodyScope scope(*this, singleton ? Scope::Kind::SingletonClass : Scope::Kind::Class);
  Node* body = parse_body(keyword);
  scope.close();
  expect_closing(Kind::End, keyword);
  if (singleton) return make<SingletonClassNode>(since(keyword), operand, scope.get(), body);
  return make<ClassNode>(since(keyword), path, operand, scope.get(), body);
}

// module := "module" constant_path body "end"
Node* Parser::parse_module() {
  const Token keyword = advance();
  Node* path = parse_constant_path(keyword);
  BodyScope scope(*this, Scope::Kind::Class);
  Node* body = parse_body(keyword);
  scope.close();
  expect_closing(Kind::End, keyword);
  return make<ModuleNode>(since(keyword), path, scope.get(), body);
}

Node* Parser::parse_constant_path(const Token& keyword) {
  const Override nested = nest();
  if (in_method() && !has_skipped_tokens_) report(DiagnosticId::DefinitionInMethod, keyword.range, keyword.value);
  Node* path = too_deep() ? make<MissingNode>(token_.range) : parse_postfix(parse_primary(), Start::Operand);
  if (path->is<ConstantNode>() || path->is<ScopedConstantNode>()) return path;
  return fail(DiagnosticId::ConstantNameExpected, path->range);
}

// block := "{" block_parameters? statements "}" | "do" block_parameters? body "end"
// block_parameters := "|" parameters block_locals? "|"
Node* Parser::parse_block() {
  const Token opening = token_;
  BodyScope scope(*this, Scope::Kind::Block);
  open_statements();
  if (accept(Kind::Pipe)) {
    parse_block_locals(parse_parameters(Kind::Pipe));
    accept(Kind::Newline);
    lexer_.set_statement_start(true);
    if (!accept(Kind::Pipe)) fail_expecting("the block parameters to end with `|`");
  }
  return finish_block(opening, opening, scope);
}

// lambda := "->" ("(" parameters block_locals? ")" | parameters) ("{" statements "}" | "do" body "end")
Node* Parser::parse_lambda() {
  BodyScope scope(*this, Scope::Kind::Block);
  const Token arrow = advance();
  if (at(Kind::LeftParenthesis)) {
    Brackets brackets(*this);
    parse_block_locals(parse_parameters(Kind::RightParenthesis));
    brackets.close(Kind::RightParenthesis);
  } else if (!at(Kind::LeftBrace) && !at(Kind::Do)) {
    const Override surroundings(surroundings_, {.leaves_do = true, .leaves_brace = true});
    parse_parameters(Kind::LeftBrace);
  }
  if (!at(Kind::LeftBrace) && !at(Kind::Do)) return fail_expecting("a `do` keyword or a `{` to open the lambda block");
  token_.flags |= Token::OfLambda;
  token_.state = LexerState::Beginning;
  lexer_.amend_token();
  const Token opening = token_;
  open_statements();
  Node* block = finish_block(arrow, opening, scope);
  return make<LambdaNode>(block->range, block);
}

// `start` is a lambda's arrow, or else the opening.
Node* Parser::finish_block(const Token& start, const Token& opening, BodyScope& scope) {
  const bool braces = opening.kind == Kind::LeftBrace;
  Node* body = braces ? parse_statements(Kind::RightBrace) : parse_body(start);
  if (at(Kind::RightBrace) && start.kind == Kind::Arrow) check_indentation(start);
  if (scope_->parameters == nullptr) scope_->parameters = implicit_parameters(opening.range);
  scope.close();
  expect_closing(braces ? Kind::RightBrace : Kind::End, opening);
  return make<BlockNode>(since(start), scope.get(), scope.get()->parameters, body);
}

}  // namespace carmine
