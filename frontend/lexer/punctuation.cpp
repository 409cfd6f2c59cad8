// Operators and brackets, most of which mean one thing before a value and another after it.
#include <algorithm>

#include "frontend/lexer/lexer.h"
#include "support/ascii.h"

namespace carmine {
namespace {

// Longest first, among those that share a prefix.
constexpr std::string_view operator_names[] = {"[]=", "[]", "**", "<=>", "===", "==", "=~", "!=", "!~", "!@",
                                               "<<",  ">>", "<=", ">=",  "+@",  "-@", "~@", "+",  "-",  "*",
                                               "/",   "%",  "&",  "|",   "^",   "<",  ">",  "~",  "!",  "`"};
// Where a method's name is expected, these are still what they are elsewhere.
constexpr std::string_view longer_operators[] = {
    "&&", "||", "&.", "**=", "<<=", ">>=", "*=", "/=", "%=", "&=", "|=", "^="};

}  // namespace

TokenKind Lexer::scan_punctuation() {
  const char c = peek();
  if (c == '%' && in_state(LexerState::MethodItem) && peek(1) == 's') return scan_percent_literal();
  if (in_state(LexerState::MethodName | LexerState::Dot) && scan_operator_name()) return TokenKind::MethodName;
  switch (c) {
    case '(':
      if (token_.has(Token::SpaceBefore) && !expects_value() &&
          (expects_argument() || state_ == (LexerState::End | LexerState::Label)))
        token_.flags |= Token::StartsArgument;
      return open_bracket(TokenKind::LeftParenthesis);
    case ')': return close_bracket(TokenKind::RightParenthesis, LexerState::EndOfName);
    case '[':
      return open_bracket(expects_value() || (expects_argument() && token_.has(Token::SpaceBefore))
                              ? TokenKind::ArrayBracket
                              : TokenKind::IndexBracket);
    case ']': return close_bracket(TokenKind::RightBracket, LexerState::End);
    case '{': return scan_opening_brace();
    case '}': return scan_closing_brace();
    case ',': return take(TokenKind::Comma, 1, LexerState::ValueOrLabel);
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
    case '|': return scan_pipe();
    case '/':
    case '%': return scan_slash_or_percent();
    default: return scan_invalid_character();
  }
}

bool Lexer::scan_operator_name() {
  auto is_here = [&](std::string_view name) { return name[0] == peek() && at(name); };
  for (std::string_view name : operator_names) {
    if (!is_here(name)) continue;
    if (std::ranges::any_of(longer_operators, is_here)) return false;
    token_.value = name == "!@" || name == "~@" ? name.substr(0, 1) : name;
    const bool ends_name = name == "`" && in_state(LexerState::MethodName);
    take(TokenKind::MethodName, static_cast<int>(name.size()),
         ends_name ? LexerState::EndOfName : LexerState::Argument);
    return true;
  }
  return false;
}

TokenKind Lexer::open_bracket(TokenKind kind) {
  ++open_brackets_;
  return take(kind, 1, LexerState::ValueOrLabel);
}

TokenKind Lexer::close_bracket(TokenKind kind, uint16_t state) {
  --open_brackets_;
  return take(kind, 1, state);
}

TokenKind Lexer::binary_operator(TokenKind kind, int length, bool assignable) {
  token_.value = {text_.data() + position_, static_cast<size_t>(length)};
  if (assignable && peek(length) == '=') return take(TokenKind::OperatorAssign, length + 1, LexerState::Beginning);
  return take(kind, length, LexerState::Beginning);
}

// One that is spaced like the start of an argument, as in `a -1` where `a` is a variable, earns a warning.
TokenKind Lexer::doubtful_operator(TokenKind kind, int length, std::string_view lookalike) {
  const bool is_lopsided =
      token_.has(Token::SpaceBefore) && !ascii::is_space(peek(length)) && peek(length) != '=' &&
      !in_state(LexerState::Class | LexerState::Dot | LexerState::MethodName | LexerState::EndOfName);
  kind = binary_operator(kind, length);
  if (is_lopsided) report(DiagnosticId::AmbiguousOperator, token_.value, lookalike);
  return kind;
}

TokenKind Lexer::prefix_or_binary(TokenKind prefix, TokenKind binary, int length) {
  const bool is_sign = binary == TokenKind::Additive;
  if (expects_value() || peek(length) == '=') return binary_operator(prefix, length);
  if (!starts_argument(peek(length)))
    return doubtful_operator(binary, length, is_sign ? "unary operator" : "argument prefix");
  const bool passes_symbol = peek() == '&' && peek(1) == ':';
  binary_operator(prefix, length);
  if (!passes_symbol) report(is_sign ? DiagnosticId::AmbiguousSign : DiagnosticId::AmbiguousPrefix, token_.value);
  return prefix;
}

TokenKind Lexer::scan_slash_or_percent() {
  const bool is_slash = peek() == '/';
  if (!expects_value()) {
    if (peek(1) == '=' || !starts_argument(peek(1)))
      return doubtful_operator(TokenKind::Multiplicative, 1, is_slash ? "regexp literal" : "string literal");
    if (is_slash) report(DiagnosticId::AmbiguousSlash);
  }
  return is_slash ? open_literal(TokenKind::RegexpBegin, Mode::Regexp, 0, true) : scan_percent_literal();
}

// Where a value is expected, `||` is an empty list of block parameters.
TokenKind Lexer::scan_pipe() {
  if (peek(1) == '=') return binary_operator(TokenKind::Pipe, 1);
  if (peek(1) != '|') return take(TokenKind::Pipe, 1, LexerState::ValueOrLabel);
  if (in_state(LexerState::Beginning) && peek(2) != '=') return take(TokenKind::Pipe, 1, LexerState::Beginning);
  return binary_operator(TokenKind::LogicalOr, 2);
}

TokenKind Lexer::scan_sign() {
  if (at("->")) return take(TokenKind::Arrow, 2, LexerState::EndOfName);
  const bool before_digit = ascii::is_digit(peek(1));
  if (peek() == '-')
    return prefix_or_binary(before_digit ? TokenKind::NegativeSign : TokenKind::UnaryMinus, TokenKind::Additive, 1);
  const TokenKind kind = prefix_or_binary(TokenKind::UnaryPlus, TokenKind::Additive, 1);
  return kind == TokenKind::UnaryPlus && before_digit ? scan_number() : kind;
}

TokenKind Lexer::scan_less_than() {
  if (in_state(LexerState::Class)) next_starts_statement_ = true;
  if (at("<=>")) return binary_operator(TokenKind::Equality, 3, false);
  if (peek(1) != '<') return binary_operator(TokenKind::Comparison, peek(1) == '=' ? 2 : 1, false);
  const bool may_be_heredoc = !in_state(LexerState::AnyEnd | LexerState::Class | LexerState::Dot) &&
                              (expects_value() || token_.has(Token::SpaceBefore));
  if (may_be_heredoc && open_heredoc()) return token_.value == "`" ? TokenKind::CommandBegin : TokenKind::StringBegin;
  return doubtful_operator(TokenKind::Shift, 2, "here document");
}

TokenKind Lexer::scan_equals() {
  if (at("===")) return binary_operator(TokenKind::Equality, 3, false);
  if (peek(1) == '=' || peek(1) == '~') return binary_operator(TokenKind::Equality, 2, false);
  if (peek(1) == '>') return take(TokenKind::HashRocket, 2, LexerState::Beginning);
  return take(TokenKind::Assign, 1, LexerState::Beginning);
}

TokenKind Lexer::scan_dot() {
  if (peek(1) == '.')
    return take(expects_value() ? TokenKind::BeginlessRange : TokenKind::Range, peek(2) == '.' ? 3 : 2,
                LexerState::Beginning);
  return take(TokenKind::Dot, 1, LexerState::Dot);
}

TokenKind Lexer::scan_colon() {
  const char following = peek(1);
  if (following == ':') {
    if (expects_value() || (expects_argument() && token_.has(Token::SpaceBefore)))
      return take(TokenKind::TopScope, 2, LexerState::Beginning);
    return take(TokenKind::Scope, 2, LexerState::Dot);
  }
  if (in_state(LexerState::AnyEnd) || ascii::is_space(following) || following == '#')
    return take(TokenKind::Colon, 1, LexerState::Beginning);
  state_ = LexerState::MethodName;
  if (following != '"' && following != '\'') return scan_symbol();
  return open_literal(TokenKind::SymbolBegin, Mode::String, 1, following == '"');
}

// The token shows the state that its name left.
TokenKind Lexer::scan_symbol() {
  const uint32_t name = ++position_;
  if (peek() == '@') {
    scan_instance_variable();
  } else if (peek() == '$') {
    scan_global_variable();
  } else if (ascii::starts_name(peek())) {
    skip_name();
    skip_method_suffix();
    state_ = LexerState::EndOfName;
  } else if (!scan_operator_name()) {
    return take(TokenKind::Invalid, 0, LexerState::Beginning);
  }
  if (token_.value.empty()) token_.value = tree_.source.text({name, position_});
  return take_showing(TokenKind::Symbol, 0, LexerState::End);
}

TokenKind Lexer::scan_question_mark() {
  const char following = peek(1);
  if (in_state(LexerState::AnyEnd) || position_ + 1 >= text_.size())
    return take(TokenKind::Question, 1, LexerState::Beginning);
  if (const size_t blank = std::string_view(" \t\n\v\f\r").find(following); blank != std::string_view::npos) {
    if (!expects_argument()) report(DiagnosticId::SpaceAfterQuestionMark, std::string_view("stnvfr").substr(blank, 1));
    return take(TokenKind::Question, 1, LexerState::Beginning);
  }
  if ((ascii::is_alphanumeric(following) || following == '_') && ascii::continues_name(peek(2)))
    return take(TokenKind::Question, 1, LexerState::Beginning);
  ++position_;
  buffer_.clear();
  if (following != '\\') {
    read_character();
  } else if (peek(1) == 'u') {
    if (read_unicode_escape() > 1) report(DiagnosticId::InvalidEscape, "Unicode");
  } else if (Mode mode; at_newline(1)) {
    ++position_;
    read_character();
  } else {
    read_escape(mode);
  }
  token_.value = buffer_.empty() ? "" : tree_.arena.copy(buffer_);
  return take(TokenKind::Character, 0, LexerState::End);
}

// After a value or a method's name, it opens a block.
TokenKind Lexer::scan_opening_brace() {
  if (!modes_.empty()) ++modes_.back().depth;
  const bool opens_block = in_state(LexerState::AnyArgument | LexerState::AnyEnd) && !in_state(LexerState::Labeled);
  open_bracket(TokenKind::LeftBrace);
  if (opens_block) begin_statement();
  return TokenKind::LeftBrace;
}

TokenKind Lexer::scan_closing_brace() {
  if (modes_.empty() || modes_.back().depth-- > 0) return close_bracket(TokenKind::RightBrace, LexerState::End);
  const uint16_t state = modes_.back().outer_state;
  modes_.pop_back();
  return take_showing(TokenKind::InterpolationEnd, 1, state);
}

TokenKind Lexer::scan_invalid_character() {
  constexpr std::string_view digits = "0123456789ABCDEF";
  const char code[] = {digits[peek() >> 4], digits[peek() & 15]};
  ++position_;
  report(DiagnosticId::UnexpectedCharacter, {code, 2});
  return TokenKind::Invalid;
}

}  // namespace carmine
