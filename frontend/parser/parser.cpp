// Tokens and scopes: what every rule shares.
#include "frontend/parser/parser.h"

#include <algorithm>

namespace carmine {

Parser::Parser(SyntaxTree& tree, const ParseOptions& options)
    : tree_(tree), options_(options), scope_(tree.scope), lexer_(tree, options, scope_), token_(lexer_.token()) {
  listed_nodes_.reserve(64);
}

// program := statements
void Parser::parse_program() {
  advance();
  tree_.body = parse_statements(Kind::EndOfInput);
  if (options_.line_loop) resolve_jumps(0, false);
  reject_jumps(0);
  if (scope_->kind != Scope::Kind::Program) return;
  if (tree_.body != nullptr) check_unused_value(*tree_.body->as<StatementsNode>().statements.back());
  if (!options_.is_one_liner) check_unused_variables(*scope_);
  if (options_.line_loop) tree_.body = wrap_in_line_loop(tree_.body, *options_.line_loop);
}

Token Parser::expect(Kind kind) {
  if (!at(kind)) fail_expecting(carmine::describe(kind));
  return advance();
}

void Parser::expect_closing(Kind kind, const Token& opening) {
  if (accept(kind) || failed_at_) return;
  const std::string construct = "`" + std::string(tree_.source.text(opening.range)) + "` on line " +
                                std::to_string(tree_.source.line_at(opening.range.begin));
  fail(DiagnosticId::ExpectedClosing, token_.range, describe(token_), carmine::describe(kind), construct);
}

void Parser::expect_end(const Token& opening) {
  if (at(Kind::End)) check_indentation(opening);
  expect_closing(Kind::End, opening);
}

// Takes a token after which statements start.
void Parser::open_statements() {
  lexer_.begin_statement();
  advance();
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

Variable* Parser::declare(Text name, SourceRange range) {
  if (Scope::is_numbered_parameter(name)) report(DiagnosticId::NumberedParameterReserved, range, name);
  if (Variable* variable = scope_->find(name)) return variable;
  Scope* owner = scope_;
  while (owner->kind == Scope::Kind::ForBody) owner = owner->parent;
  Variable* variable = owner->add(name);
  variable->first_assignment = range.begin;
  return variable;
}

// A method around an `eval` does not count.
bool Parser::in_method() const {
  return scope_->home().kind == Scope::Kind::Method && &scope_->home() != &tree_.scope->home();
}

// The jumps since `first` lie in a loop or block, or if `retries`, in a rescue clause.
void Parser::resolve_jumps(size_t first, bool retries) {
  auto resolved = std::remove_if(jumps_.begin() + static_cast<ptrdiff_t>(first), jumps_.end(),
                                 [&](const Jump& jump) { return (jump.kind == Kind::Retry) == retries; });
  jumps_.erase(resolved, jumps_.end());
}

// Once tokens have been skipped, a jump's loop may have been among them.
void Parser::reject_jumps(size_t first) {
  for (const Jump& jump : std::span(jumps_).subspan(has_skipped_tokens_ ? jumps_.size() : first))
    report(DiagnosticId::InvalidJump, jump.range,
           jump.kind == Kind::Retry ? "retry without rescue" : tree_.source.text(jump.range));
  jumps_.resize(first);
}

Parser::BodyScope::BodyScope(Parser& parser, Scope::Kind kind)
    : parser_(parser),
      scope_(&Scope::create(parser.tree_.arena, kind, parser.scope_)),
      outer_surroundings_(std::exchange(parser.surroundings_, {})),
      first_jump_(parser.jumps_.size()),
      outer_sharing_(parser.lexer_.sharing()),
      newline_ended_label_(parser.lexer_.set_newline_ends_label(false)),
      was_in_defined_(std::exchange(parser.in_defined_, parser.in_defined_ && scope_->sees_parent())) {
  parser.scope_ = scope_;
}

void Parser::BodyScope::close() {
  if (parser_.scope_ != scope_) return;
  if (scope_->sees_parent()) parser_.resolve_jumps(first_jump_, false);
  parser_.reject_jumps(first_jump_);
  parser_.check_unused_variables(*scope_);
  parser_.scope_ = scope_->parent;
  parser_.surroundings_ = outer_surroundings_;
  parser_.in_defined_ = was_in_defined_;
  parser_.lexer_.set_sharing(outer_sharing_);
  parser_.lexer_.set_newline_ends_label(newline_ended_label_);
}

}  // namespace carmine
