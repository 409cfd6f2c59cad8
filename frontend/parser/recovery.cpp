// Reporting errors, and finding a place to go on from.
#include "frontend/parser/parser.h"

namespace carmine {
namespace {

int change_of_nesting(TokenKind kind) {
  switch (kind) {
    case TokenKind::LeftParenthesis:
    case TokenKind::ArrayBracket:
    case TokenKind::IndexBracket:
    case TokenKind::LeftBrace:
    case TokenKind::InterpolationBegin:
    case TokenKind::Begin:
    case TokenKind::Case:
    case TokenKind::Class:
    case TokenKind::Def:
    case TokenKind::Do:
    case TokenKind::For:
    case TokenKind::If:
    case TokenKind::Module:
    case TokenKind::Unless:
    case TokenKind::Until:
    case TokenKind::While: return 1;
    case TokenKind::RightParenthesis:
    case TokenKind::RightBracket:
    case TokenKind::RightBrace:
    case TokenKind::InterpolationEnd:
    case TokenKind::End: return -1;
    default: return 0;
  }
}

}  // namespace

// A warning, or an error after which parsing goes on as if there were none.
void Parser::report(DiagnosticId id, SourceRange range, Text first, Text second, Text third) {
  if (!failed_at_) tree_.diagnostics.add(id, range, first, second, third);
}

// It says nothing that only follows from an earlier error.
Node* Parser::fail(DiagnosticId id, SourceRange range, Text first, Text second, Text third) {
  const bool is_aftermath = at(Kind::EndOfInput) ? lexer_.has_given_up() || has_skipped_tokens_
                                                 : (has_skipped_tokens_ && change_of_nesting(token_.kind) < 0 &&
                                                    id == DiagnosticId::UnexpectedToken) ||
                                                       (at(Kind::Invalid) && !tree_.valid());
  if (!is_aftermath) report(id, range, first, second, third);
  if (!failed_at_) failed_at_ = std::exchange(token_.kind, Kind::EndOfInput);
  return make<MissingNode>(range);
}

Node* Parser::fail_expecting(Text expected) {
  return fail(DiagnosticId::ExpectedToken, token_.range, describe(token_), expected);
}

std::string Parser::describe(const Token& token) const {
  const bool is_spelled_out = token.is_operator() || token.kind == Kind::Invalid;
  return is_spelled_out ? "'" + std::string(tree_.source.text(token.range)) + "'"
                        : std::string(carmine::describe(token.kind));
}

// There is no recovering from this one.
bool Parser::refuse_nesting() {
  report(DiagnosticId::NestingTooDeep, token_.range);
  failed_at_ = token_.kind = Kind::EndOfInput;
  return true;
}

bool Parser::at_statements_end(Kind closing) const {
  switch (token_.kind) {
    case Kind::EndOfInput: return true;
    case Kind::End:
    case Kind::Else:
    case Kind::Elsif:
    case Kind::Ensure:
    case Kind::In:
    case Kind::InterpolationEnd:
    case Kind::Rescue:
    case Kind::When: return closing != Kind::EndOfInput;
    default: return at(closing);
  }
}

// Skips the rest of the statement that failed. Returns whether anything follows.
bool Parser::recover(Kind closing) {
  if (failed_at_ == Kind::EndOfInput) return false;
  token_.kind = std::exchange(failed_at_, std::nullopt).value_or(Kind::EndOfInput);
  has_skipped_tokens_ = true;
  label_ = nullptr;
  lexer_.set_newline_ends_label(false);
  for (int depth = 0; !at(Kind::EndOfInput) && (depth > 0 || !(at_terminator() || at_statements_end(closing)));)
    depth = std::max(0, depth + change_of_nesting(advance().kind));
  return true;
}

}  // namespace carmine
