// Methods, classes, modules, blocks and their parameters.
#include "frontend/parser/parser.h"
#include "support/ascii.h"

namespace carmine {

// def := "def" (singleton ".")? method_name parameters? ("=" argument | body "end")
Node* Parser::parse_def() {
  const Token keyword = advance();
  Node* receiver = nullptr;
  const Text name = parse_method_name(receiver);
  const SourceRange name_range = token_.range;
  BodyScope scope(*this, Scope::Kind::Method);
  lexer_.set_state(LexerState::EndOfName | LexerState::Label);
  lexer_.set_newline_ends_label(true);
  advance();

  if (at(Kind::LeftParenthesis)) {
    lexer_.set_newline_ends_label(false);
    const Token opening = advance();
    scope_->parameters = parse_parameters(Kind::RightParenthesis);
    skip_newlines();
    if (at(Kind::RightParenthesis)) lexer_.begin_statement();
    expect_closing(Kind::RightParenthesis, opening);
  } else if (!at(Kind::Assign)) {
    scope_->parameters = parse_parameters(Kind::Newline);
    if (!at_terminator()) fail_expecting("a delimiter to close the parameters");
  }
  lexer_.set_newline_ends_label(false);

  const bool endless = at(Kind::Assign);
  Node* body = endless ? parse_endless_body(name, name_range) : parse_body();
  scope.close();
  if (!endless) expect_closing(Kind::End, keyword);
  return make<DefNode>(since(keyword), receiver, name, scope.get(), scope.get()->parameters, body);
}

// Stops on the name itself, so that the token after it is lexed in the method's scope.
Text Parser::parse_method_name(Node*& receiver) {
  const Text rest = tree_.source.text().substr(token_.range.end);
  const Text following = rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()));
  if (at(Kind::LeftParenthesis) || (following.starts_with('.') && !following.starts_with("..")) ||
      following.starts_with("::")) {
    receiver = parse_primary();
    if (!at(Kind::Dot) && !at(Kind::Scope)) fail_expecting("'.'");
    lexer_.set_state(LexerState::MethodName);
    advance();
  }
  if (!at(Kind::Identifier) && !at(Kind::MethodName) && !at(Kind::Constant) && token_.kind < Kind::SourceEncoding)
    fail_expecting("a method name");
  return token_.value;
}

Node* Parser::parse_endless_body(Text name, SourceRange name_range) {
  if (name.ends_with('=') && (ascii::starts_name(name[0]) || name == "[]="))
    complain(DiagnosticId::EndlessSetter, name_range);
  advance();
  allow_command();
  Node* body = parse_argument();
  return at(Kind::RescueModifier) ? parse_rescue_modifier(body, false) : body;
}

// class := "class" (constant_path ("<" expression)? | "<<" expression) body "end"
Node* Parser::parse_class() {
  const Token keyword = advance();
  const bool singleton = at(Kind::Shift, "<<");
  Node* path = singleton ? nullptr : parse_constant_path(keyword);
  Node* operand = nullptr;
  if (singleton || at(Kind::Comparison, "<")) {
    advance();
    operand = require_value(parse_expression());
    if (!at_terminator()) fail_expecting("a newline or ';'");
  }
  BodyScope scope(*this, Scope::Kind::Class);
  Node* body = parse_body();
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
  Node* body = parse_body();
  scope.close();
  expect_closing(Kind::End, keyword);
  return make<ModuleNode>(since(keyword), path, scope.get(), body);
}

Node* Parser::parse_constant_path(const Token& keyword) {
  if (scope_->home().kind == Scope::Kind::Method && &scope_->home() != &tree_.scope->home())
    complain(DiagnosticId::DefinitionInMethod, keyword.range, keyword.value);
  Node* path = parse_postfix(parse_primary(), false);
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
    scope_->parameters = parse_parameters(Kind::Pipe);
    parse_block_locals();
    if (!at(Kind::Pipe)) fail_expecting("the block parameters to end with `|`");
    open_statements();
  }
  return finish_block(opening, scope_->parameters, scope);
}

// lambda := "->" ("(" parameters block_locals? ")" | parameters) ("{" statements "}" | "do" body "end")
Node* Parser::parse_lambda() {
  BodyScope scope(*this, Scope::Kind::Block);
  const Token arrow = advance();
  if (at(Kind::LeftParenthesis)) {
    const Token opening = advance();
    scope_->parameters = parse_parameters(Kind::RightParenthesis);
    parse_block_locals();
    expect_closing(Kind::RightParenthesis, opening);
  } else if (!at(Kind::LeftBrace) && !at(Kind::Do)) {
    const Override surroundings(surroundings_, {.leaves_do = true, .leaves_in = true});
    scope_->parameters = parse_parameters(Kind::LeftBrace);
  }
  if (!at(Kind::LeftBrace) && !at(Kind::Do)) return fail_expecting("a `do` keyword or a `{` to open the lambda block");
  const Token opening = token_;
  open_statements();
  Node* block = finish_block(opening, scope_->parameters, scope);
  block->range = since(arrow);
  return make<LambdaNode>(since(arrow), block);
}

Node* Parser::finish_block(const Token& opening, ParametersNode* parameters, BodyScope& scope) {
  const bool braces = opening.kind == Kind::LeftBrace;
  Node* body = braces ? parse_statements() : parse_body();
  if (parameters == nullptr) parameters = scope_->parameters = implicit_parameters(opening.range);
  scope.close();
  expect_closing(braces ? Kind::RightBrace : Kind::End, opening);
  return make<BlockNode>(since(opening), scope.get(), parameters, body);
}

// Null if the block used neither `it` nor a numbered parameter.
ParametersNode* Parser::implicit_parameters(SourceRange range) {
  Nodes required;
  if (scope_->it_parameter != nullptr) required.push_back(make<ParameterNode>(range, scope_->it_parameter));
  for (int number = 1; number <= scope_->numbered_parameters; ++number)
    required.push_back(make<ParameterNode>(range, scope_->find_here("_" + std::to_string(number))));
  return required.empty() ? nullptr : make<ParametersNode>(range, list(required));
}

// block_locals := ";" identifier,+
void Parser::parse_block_locals() {
  skip_newlines();
  if (!accept(Kind::Semicolon)) return;
  do declare_parameter(expect(Kind::Identifier));
  while (accept(Kind::Comma));
  skip_newlines();
}

// parameters := required,* optional,* rest? required,* keyword,* keyword_rest? block?
ParametersNode* Parser::parse_parameters(Kind closing) {
  enum Section : uint8_t { Required, Optional, Rest, Post, Keywords, KeywordRest, Block, Done };
  auto* parameters = make<ParametersNode>(token_.range);
  Nodes lists[Keywords + 1];
  Section section = Required;
  auto enter = [&](Section next, bool repeats) {
    if (next < section || (next == section && !repeats)) fail(DiagnosticId::ParameterOrder, token_.range);
    section = next;
  };
  if (at(closing) || at_terminator()) return parameters;
  do {
    const Token token = token_;
    if (at(Kind::Pipe) && closing == Kind::Pipe && section == Required) {
      parameters->trailing_comma = true;
    } else if (token.value == "*") {
      enter(Rest, false);
      parameters->rest = parse_prefixed_parameter("*");
    } else if (token.value == "**") {
      enter(KeywordRest, false);
      parameters->keyword_rest = parse_prefixed_parameter("**");
      parameters->refuses_keywords = parameters->keyword_rest == nullptr;
    } else if (token.value == "&") {
      enter(Block, false);
      parameters->block = parse_prefixed_parameter("&");
    } else if (token.value == "..." && scope_->kind == Scope::Kind::Method) {
      enter(Rest, false);
      section = Done;
      scope_->forwards_all = true;
      parameters->rest = make<ParameterNode>(token.range, scope_->add("*"));
      parameters->keyword_rest = make<ParameterNode>(token.range, scope_->add("**"));
      parameters->block = make<ParameterNode>(token.range, scope_->add("&"));
      scope_->add("...");
      advance();
    } else if (at(Kind::Label) && !ascii::is_upper(token.value[0]) && ascii::continues_name(token.value.back())) {
      enter(Keywords, true);
      Variable* variable = declare_parameter(token);
      advance();
      Node* value = at_value() && !at(closing) ? parse_parameter_default(closing) : nullptr;
      lists[Keywords].push_back(make<ParameterNode>(since(token), variable, value));
    } else {
      const bool spreads = at(Kind::LeftParenthesis);
      if (!spreads && !at(Kind::Identifier)) fail_expecting("a parameter");
      Variable* variable = spreads ? declare_hidden(*scope_) : declare_parameter(token);
      Node* value = spreads ? parse_parameter_targets() : nullptr;
      if (!spreads) {
        lexer_.set_state(LexerState::EndOfName);
        advance();
      }
      const bool optional = !spreads && accept(Kind::Assign);
      if (optional) value = parse_parameter_default(closing);
      enter(optional ? Optional : section == Required ? Required : Post, true);
      lists[section].push_back(make<ParameterNode>(since(token), variable, value));
    }
  } while (accept(Kind::Comma));
  parameters->required = list(lists[Required]);
  parameters->optional = list(lists[Optional]);
  parameters->post = list(lists[Post]);
  parameters->keywords = list(lists[Keywords]);
  parameters->range = since(parameters);
  return parameters;
}

Node* Parser::parse_parameter_default(Kind closing) {
  const Override leaves_pipe(surroundings_.leaves_pipe, closing == Kind::Pipe);
  return parse_value();
}

// prefixed_parameter := ("*" | "**" | "&") identifier? | "**" "nil"
// Null for `**nil`.
Node* Parser::parse_prefixed_parameter(Text anonymous_name) {
  lexer_.set_state(LexerState::EndOfName);
  const Token prefix = advance();
  if (anonymous_name == "**" && accept(Kind::Nil)) return nullptr;
  if (!at(Kind::Identifier)) return make<ParameterNode>(prefix.range, scope_->add(anonymous_name));
  Variable* variable = declare_parameter(token_);
  advance();
  return make<ParameterNode>(since(prefix), variable);
}

// parameter_targets := "(" (identifier | "*" identifier? | parameter_targets),+ ")"
Node* Parser::parse_parameter_targets() {
  if (too_deep()) return make<NilNode>(token_.range);
  const Token opening = advance();
  Nodes targets;
  auto parse_local = [&] {
    const Token name = expect(Kind::Identifier);
    return make<LocalNode>(name.range, declare_parameter(name));
  };
  do {
    if (at(Kind::Splat)) {
      const Token star = advance();
      targets.push_back(make<SplatNode>(star.range, at(Kind::Identifier) ? parse_local() : nullptr));
    } else {
      targets.push_back(at(Kind::LeftParenthesis) ? parse_parameter_targets() : parse_local());
    }
  } while (accept(Kind::Comma));
  expect_closing(Kind::RightParenthesis, opening);
  return make<TargetsNode>(since(opening), list(targets));
}

// A name that starts with an underscore may repeat. It then refers to the first.
Variable* Parser::declare_parameter(const Token& name) {
  if (name.value.size() == 2 && name.value[0] == '_' && name.value[1] >= '1' && name.value[1] <= '9')
    complain(DiagnosticId::NumberedParameterReserved, name.range, name.value);
  if (scope_->find_here(name.value) != nullptr && !name.value.starts_with('_'))
    complain(DiagnosticId::DuplicateParameter, name.range);
  return scope_->add(name.value);
}

}  // namespace carmine
