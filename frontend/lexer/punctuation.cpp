// Operators and brackets, most of which mean one thing before a value and another after it.
#include "frontend/lexer/lexer.h"
#include "support/ascii.h"

namespace carmine {
namespace {

constexpr uint16_t value_or_label = LexerState::Beginning | LexerState::Label;

// Longest first, among those that share a prefix.
constexpr std::string_view operator_names[] = {"[]=", "[]", "**", "<=>", "===", "==", "=~", "!=", "!~", "!@",
                                               "<<",  ">>", "<=", ">=",  "+@",  "-@", "~@", "+",  "-",  "*",
                                               "/",   "%",  "&",  "|",   "^",   "<",  ">",  "~",  "!",  "`"};

}  // namespace

TokenKind Lexer::scan_punctuation() {
  const char c = peek();
  if (c == '%' && in_state(LexerState::MethodItem) && peek(1) == 's') return scan_percent_literal();
  if (in_state(LexerState::MethodName | LexerState::Dot) && scan_operator_name())
    return take(TokenKind::MethodName, 0, LexerState::Argument);
  switch (c) {
    case '(': return take(TokenKind::LeftParenthesis, 1, value_or_label);
    case ')': return take(TokenKind::RightParenthesis, 1, LexerState::EndOfName);
    case '[': {
      const bool literal = expects_value() || (expects_argument() && token_.has(Token::SpaceBefore));
      return take(literal ? TokenKind::ArrayBracket : TokenKind::IndexBracket, 1, value_or_label);
    }
    case ']': return take(TokenKind::RightBracket, 1, LexerState::End);
    case '{':
      if (!modes_.empty()) ++modes_.back().depth;
      return take(TokenKind::LeftBrace, 1, value_or_label);
    case '}': return scan_closing_brace();
    case ',': return take(TokenKind::Comma, 1, value_or_label);
    case ';': begin_statement(); return take(TokenKind::Semicolon, 1, LexerState::Beginning);
    case '"':
    case '\'': return open_literal(TokenKind::StringBegin, Mode::String, 0, c == '"');
    case '`': return open_literal(TokenKind::CommandBegin, Mode::String, 0, true);
    case '.': return scan_dot();
    case ':': return scan_colon();
    case '?': return scan_question_mark();
    case '=': return scan_equals();
    case '<': return scan_less_than();
    case '>':
      if (peek(1) == '>') return binary_operator(TokenKind::Shift, 2);
      return binary_operator(TokenKind::Comparison, peek(1) == '=' ? 2 : 1, false);
    case '!':
      if (peek(1) == '=' || peek(1) == '~') return binary_operator(TokenKind::Equality, 2, false);
      return take(TokenKind::Bang, 1, LexerState::Beginning);
    case '~': return take(TokenKind::Tilde, 1, LexerState::Beginning);
    case '^': return binary_operator(TokenKind::Caret, 1);
    case '+':
    case '-': return scan_sign();
    case '*':
      if (peek(1) == '*') return prefix_or_binary(TokenKind::DoubleSplat, TokenKind::Power, 2);
      return prefix_or_binary(TokenKind::Splat, TokenKind::Multiplicative, 1);
    case '&':
      if (peek(1) == '&') return binary_operator(TokenKind::LogicalAnd, 2);
      if (peek(1) == '.') return take(TokenKind::SafeDot, 2, LexerState::Dot);
      return prefix_or_binary(TokenKind::BlockAmpersand, TokenKind::Ampersand, 1);
    case '|':
      // Where a value is expected, `||` is an empty list of block parameters.
      if (peek(1) == '|' && !in_state(LexerState::Beginning)) return binary_operator(TokenKind::LogicalOr, 2);
      return peek(1) == '=' ? binary_operator(TokenKind::Pipe, 1) : take(TokenKind::Pipe, 1, value_or_label);
    case '/':
    case '%':
      if (!expects_value() && (peek(1) == '=' || !starts_argument(peek(1))))
        return binary_operator(TokenKind::Multiplicative, 1);
      return c == '%' ? scan_percent_literal() : open_literal(TokenKind::RegexpBegin, Mode::Regexp, 0, true);
    default: {
      constexpr std::string_view digits = "0123456789ABCDEF";
      const char code[] = {digits[c >> 4], digits[c & 15]};
      ++position_;
      return fail(DiagnosticId::UnexpectedCharacter, {code, 2});
    }
  }
}

bool Lexer::scan_operator_name() {
  for (std::string_view name : operator_names) {
    // In `:[]=>x` and `:==>x`, the last `=` belongs to the arrow.
    if (!at(name) || (name == "[]=" && peek(3) == '>')) continue;
    position_ += static_cast<uint32_t>(name.size());
    token_.value = name == "!@" || name == "~@" ? name.substr(0, 1) : name;
    return true;
  }
  return false;
}

TokenKind Lexer::binary_operator(TokenKind kind, int length, bool assignable) {
  token_.value = text_.substr(position_, length);
  if (assignable && peek(length) == '=') return take(TokenKind::OperatorAssign, length + 1, LexerState::Beginning);
  return take(kind, length, LexerState::Beginning);
}

TokenKind Lexer::prefix_or_binary(TokenKind prefix, TokenKind binary, int length) {
  return binary_operator(expects_value() || starts_argument(peek(length)) ? prefix : binary, length);
}

TokenKind Lexer::scan_sign() {
  if (at("->")) return take(TokenKind::Arrow, 2, LexerState::EndOfName);
  const bool before_digit = ascii::is_digit(peek(1));
  if (peek() == '-')
    return prefix_or_binary(before_digit ? TokenKind::NegativeSign : TokenKind::UnaryMinus, TokenKind::Additive, 1);
  if (!before_digit || !(expects_value() || starts_argument(peek(1))))
    return prefix_or_binary(TokenKind::UnaryPlus, TokenKind::Additive, 1);
  ++position_;
  return scan_number();
}

TokenKind Lexer::scan_less_than() {
  if (at("<=>")) return binary_operator(TokenKind::Equality, 3, false);
  if (peek(1) != '<') return binary_operator(TokenKind::Comparison, peek(1) == '=' ? 2 : 1, false);
  const bool after_value =
      in_state(LexerState::End | LexerState::EndOfArgument | LexerState::EndOfName | LexerState::Class);
  const bool may_be_heredoc = !after_value && (expects_value() || token_.has(Token::SpaceBefore));
  if (may_be_heredoc && open_heredoc()) return token_.value == "`" ? TokenKind::CommandBegin : TokenKind::StringBegin;
  return binary_operator(TokenKind::Shift, 2);
}

TokenKind Lexer::scan_equals() {
  if (at("===")) return binary_operator(TokenKind::Equality, 3, false);
  if (peek(1) == '=' || peek(1) == '~') return binary_operator(TokenKind::Equality, 2, false);
  if (peek(1) == '>') return take(TokenKind::HashRocket, 2, LexerState::Beginning);
  return take(TokenKind::Assign, 1, LexerState::Beginning);
}

TokenKind Lexer::scan_dot() {
  if (peek(1) == '.') {
    const int length = peek(2) == '.' ? 3 : 2;
    // `def f ...` ends with its line.
    if (length == 3 && newline_ends_label_ && in_state(LexerState::Label) && !in_state(LexerState::End) &&
        (peek(3) == '\n' || peek(3) == '\r'))
      return take(TokenKind::BeginlessRange, 3, LexerState::EndOfArgument);
    return take(expects_value() ? TokenKind::BeginlessRange : TokenKind::Range, length, LexerState::Beginning);
  }
  if (!ascii::is_digit(peek(1))) return take(TokenKind::Dot, 1, LexerState::Dot);
  return fail(DiagnosticId::InvalidNumber, "no .<digit> floating literal anymore; put 0 before dot");
}

TokenKind Lexer::scan_colon() {
  const char following = peek(1);
  if (following == ':') {
    if (expects_value() || starts_argument(peek(2))) return take(TokenKind::TopScope, 2, LexerState::Beginning);
    return take(TokenKind::Scope, 2, LexerState::Dot);
  }
  const bool after_value = in_state(LexerState::End | LexerState::EndOfArgument | LexerState::EndOfName);
  if (after_value || ascii::is_space(following) || following == '#')
    return take(TokenKind::Colon, 1, LexerState::Beginning);
  if (following == '"' || following == '\'')
    return open_literal(TokenKind::SymbolBegin, Mode::String, 1, following == '"');
  take(TokenKind::Symbol, 1, LexerState::MethodName);
  if (following == '@') {
    scan_instance_variable();
  } else if (following == '$') {
    scan_global_variable();
  } else if (ascii::starts_name(following)) {
    skip_name();
    skip_method_suffix();
  } else {
    return scan_operator_name() ? take(TokenKind::Symbol, 0, LexerState::End)
                                : take(TokenKind::Colon, 0, LexerState::Beginning);
  }
  token_.value = scanned().substr(1);
  return take(TokenKind::Symbol, 0, LexerState::End);
}

TokenKind Lexer::scan_question_mark() {
  const char following = peek(1);
  const bool after_value = in_state(LexerState::End | LexerState::EndOfArgument | LexerState::EndOfName);
  const bool before_word = (ascii::is_alphanumeric(following) || following == '_') && ascii::continues_name(peek(2));
  if (after_value || following == '\0' || ascii::is_space(following) || before_word)
    return take(TokenKind::Question, 1, LexerState::Beginning);
  ++position_;
  buffer_.clear();
  if (following == '\\') {
    read_escape();
  } else {
    read_character();
  }
  token_.value = arena_.copy(buffer_);
  return take(TokenKind::Character, 0, LexerState::End);
}

TokenKind Lexer::scan_closing_brace() {
  if (modes_.empty() || modes_.back().depth-- > 0) return take(TokenKind::RightBrace, 1, LexerState::End);
  modes_.pop_back();
  return take(TokenKind::InterpolationEnd, 1, LexerState::End);
}

}  // namespace carmine
