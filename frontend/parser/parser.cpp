// Tokens, errors and scopes: what every rule shares.
#include "frontend/parser/parser.h"

#include <algorithm>

namespace carmine {

Parser::Parser(SyntaxTree& tree, const ParseOptions& options)
    : tree_(tree),
      options_(options),
      scope_(tree.scope),
      lexer_(tree.source, tree.arena, tree.diagnostics, scope_, options.encoding) {}

// program := statements
void Parser::parse_program() {
  advance();
  Node* body = parse_statements();
  if (!at(Kind::EndOfInput)) fail(DiagnosticId::UnexpectedToken, token_.range, describe_token());
  reject_jumps(0);
  if (!begin_blocks_.empty()) {
    if (body != nullptr) begin_blocks_.push_back(body);
    body = make<StatementsNode>(since(0U), list(begin_blocks_));
  }
  tree_.body = body;
  tree_.traits = lexer_.traits();
}

Token Parser::advance() {
  const Token taken = std::exchange(token_, lexer_.next());
  previous_end_ = taken.range.end;
  if (options_.keeps_tokens && !at(Kind::EndOfInput)) tree_.tokens.push_back(token_);
  return taken;
}

bool Parser::accept(Kind kind) {
  if (!at(kind)) return false;
  advance();
  return true;
}

Token Parser::expect(Kind kind) {
  if (!at(kind)) fail_expecting(describe(kind));
  return advance();
}

void Parser::expect_closing(Kind kind, const Token& opening) {
  if (accept(kind)) return;
  const std::string construct =
      "`" + std::string(opening.value) + "` on line " + std::to_string(tree_.source.line_at(opening.range.begin));
  fail(DiagnosticId::ExpectedClosing, token_.range, describe_token(), describe(kind), construct);
}

// Takes a token after which statements start.
void Parser::open_statements() {
  lexer_.begin_statement();
  advance();
}

void Parser::skip_newlines() {
  while (at(Kind::Newline)) advance();
}

void Parser::skip_terminators() {
  while (at_terminator()) advance();
}

// Whether an expression can start at the current token.
bool Parser::at_value() const {
  switch (token_.kind) {
    case Kind::Identifier:
    case Kind::MethodName:
    case Kind::Constant:
    case Kind::InstanceVariable:
    case Kind::ClassVariable:
    case Kind::GlobalVariable:
    case Kind::BackReference:
    case Kind::NumberedReference:
    case Kind::Integer:
    case Kind::Float:
    case Kind::Character:
    case Kind::Symbol:
    case Kind::StringBegin:
    case Kind::CommandBegin:
    case Kind::SymbolBegin:
    case Kind::RegexpBegin:
    case Kind::WordsBegin:
    case Kind::SymbolsBegin:
    case Kind::LeftParenthesis:
    case Kind::ArrayBracket:
    case Kind::LeftBrace:
    case Kind::TopScope:
    case Kind::Arrow:
    case Kind::BeginlessRange:
    case Kind::Bang:
    case Kind::Tilde:
    case Kind::UnaryPlus:
    case Kind::UnaryMinus:
    case Kind::NegativeSign:
    case Kind::SourceEncoding:
    case Kind::SourceLine:
    case Kind::SourceFile:
    case Kind::Begin:
    case Kind::Break:
    case Kind::Case:
    case Kind::Class:
    case Kind::Def:
    case Kind::Defined:
    case Kind::False:
    case Kind::For:
    case Kind::If:
    case Kind::Module:
    case Kind::Next:
    case Kind::Nil:
    case Kind::Not:
    case Kind::Redo:
    case Kind::Retry:
    case Kind::Return:
    case Kind::Self:
    case Kind::Super:
    case Kind::True:
    case Kind::Unless:
    case Kind::Until:
    case Kind::While:
    case Kind::Yield: return true;
    default: return false;
  }
}

bool Parser::too_deep() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= options_.stack_limit) return false;
  fail(DiagnosticId::NestingTooDeep, token_.range);
  return true;
}

std::string Parser::describe_token() const {
  const bool is_operator = token_.kind >= Kind::OperatorAssign && token_.kind <= Kind::BlockAmpersand;
  return is_operator ? "'" + std::string(tree_.source.text(token_.range)) + "'" : std::string(describe(token_.kind));
}

Node* Parser::fail_expecting(Text expected) {
  return fail(DiagnosticId::ExpectedToken, token_.range, describe_token(), expected);
}

Node* Parser::fail(DiagnosticId id, SourceRange range, Text first, Text second, Text third) {
  if (!lexer_.stopped()) tree_.diagnostics.error(id, range, first, second, third);
  lexer_.stop();
  token_.kind = Kind::EndOfInput;
  return make<NilNode>(range);
}

// An error after which parsing goes on.
void Parser::complain(DiagnosticId id, SourceRange range, Text first, Text second) {
  if (!lexer_.stopped()) tree_.diagnostics.error(id, range, first, second);
}

Variable* Parser::declare(Text name, SourceRange range) {
  if (Scope::is_numbered_parameter(name)) complain(DiagnosticId::NumberedParameterReserved, range, name);
  if (Variable* variable = scope_->find(name)) return variable;
  Scope* owner = scope_;
  while (owner->kind == Scope::Kind::ForBody) owner = owner->parent;
  return owner->add(name);
}

// No Ruby code can name it.
Variable* Parser::declare_hidden(Scope& scope) { return scope.add("%"); }

// The jumps since `first` lie in a loop or block, or if `retries`, in a rescue clause.
void Parser::resolve_jumps(size_t first, bool retries) {
  auto resolved = std::remove_if(jumps_.begin() + static_cast<ptrdiff_t>(first), jumps_.end(),
                                 [&](const Jump& jump) { return (jump.kind == Kind::Retry) == retries; });
  jumps_.erase(resolved, jumps_.end());
}

void Parser::reject_jumps(size_t first) {
  for (const Jump& jump : std::span(jumps_).subspan(first))
    complain(DiagnosticId::InvalidJump, jump.range,
             jump.kind == Kind::Retry ? "retry without rescue" : tree_.source.text(jump.range));
  jumps_.resize(first);
}

Parser::BodyScope::BodyScope(Parser& parser, Scope::Kind kind)
    : parser_(parser),
      scope_(&parser.tree_.scopes.emplace_back(kind, parser.scope_)),
      outer_surroundings_(std::exchange(parser.surroundings_, {})),
      first_jump_(parser.jumps_.size()),
      newline_ended_label_(parser.lexer_.set_newline_ends_label(false)) {
  parser.scope_ = scope_;
}

void Parser::BodyScope::close() {
  if (parser_.scope_ != scope_) return;
  if (scope_->sees_parent()) parser_.resolve_jumps(first_jump_, false);
  parser_.reject_jumps(first_jump_);
  parser_.scope_ = scope_->parent;
  parser_.surroundings_ = outer_surroundings_;
  parser_.lexer_.set_newline_ends_label(newline_ended_label_);
}

}  // namespace carmine
