// Blanks, comments, words, variables and numbers.
#include "frontend/lexer/lexer.h"

#include <algorithm>

#include "support/ascii.h"

namespace carmine {
namespace {

struct Keyword {
  std::string_view spelling;
  TokenKind kind;
  TokenKind modifier;
  uint16_t state;
};

constexpr Keyword keywords[] = {
#define X(kind, spelling, state, modifier) {spelling, TokenKind::kind, TokenKind::modifier, LexerState::state},
    CARMINE_KEYWORDS(X)
#undef X
};

const Keyword* find_keyword(std::string_view word) {
  for (const Keyword& keyword : keywords)
    if (keyword.spelling[0] == word[0] && keyword.spelling == word) return &keyword;
  return nullptr;
}

bool is_blank(char c) { return ascii::is_space(c) && c != '\n'; }

// The value after `key:` or `key=`, where `-` in the comment stands for `_`.
std::string_view magic_value(std::string_view comment, std::string_view key) {
  auto found =
      std::ranges::search(comment, key, [](char c, char k) { return (c == '-' ? '_' : ascii::to_lower(c)) == k; });
  if (found.empty()) return {};
  auto begin = std::find_if_not(found.end(), comment.end(), is_blank);
  if (begin == comment.end() || (*begin != ':' && *begin != '=')) return {};
  begin = std::find_if_not(begin + 1, comment.end(), is_blank);
  return {begin, std::find_if_not(begin, comment.end(), [](char c) { return ascii::continues_name(c) || c == '-'; })};
}

}  // namespace

Lexer::Lexer(const Source& source, Arena& arena, Diagnostics& diagnostics, Scope* const& scope, Encoding encoding)
    : text_(source.text()), arena_(arena), diagnostics_(diagnostics), scope_(scope), encoding_(encoding) {
  if (text_.starts_with("\xEF\xBB\xBF")) {
    position_ = first_offset_ = 3;
    traits_.encoding_name = "UTF-8";
    encoding_ = Encoding::Utf8;
  }
}

Token Lexer::next() {
  token_ = {};
  token_.range.begin = position_;
  starts_statement_ = std::exchange(next_starts_statement_, false);
  token_.kind = stopped_ ? TokenKind::EndOfInput : scan();
  if (stopped_) token_.kind = TokenKind::EndOfInput;
  if (token_.range.end == 0) token_.range.end = std::max(position_, token_.range.begin);
  if (token_.value.data() == nullptr)
    token_.value = text_.substr(token_.range.begin, token_.range.end - token_.range.begin);
  token_.state = state_;
  return token_;
}

void Lexer::begin_statement() {
  state_ = LexerState::Beginning;
  next_starts_statement_ = true;
}

void Lexer::begin_pattern() {
  state_ = LexerState::Beginning | LexerState::Label;
  next_starts_statement_ = false;
}

TokenKind Lexer::take(TokenKind kind, int length, uint16_t state) {
  position_ += length;
  state_ = state;
  return kind;
}

TokenKind Lexer::fail(DiagnosticId id, std::string_view first, std::string_view second) {
  position_ = std::min(position_, static_cast<uint32_t>(text_.size()));
  if (!stopped_) diagnostics_.error(id, {token_.range.begin, position_}, first, second);
  stopped_ = true;
  return TokenKind::EndOfInput;
}

bool Lexer::expects_value() const {
  return in_state(LexerState::Beginning | LexerState::Middle | LexerState::Class | LexerState::Labeled);
}

// `puts -1` passes an argument, where `puts - 1` and `puts-1` subtract.
bool Lexer::starts_argument(char following) const {
  return expects_argument() && token_.has(Token::SpaceBefore) && !ascii::is_space(following);
}

bool Lexer::label_possible() const {
  return (in_state(LexerState::Label | LexerState::EndOfName) && !starts_statement_) || expects_argument();
}

TokenKind Lexer::scan() {
  if (modes_.empty()) return scan_code();
  switch (modes_.back().kind) {
    case Mode::Interpolation: return scan_code();
    case Mode::Heredoc: return scan_heredoc();
    case Mode::Variable: modes_.pop_back(); return peek() == '$' ? scan_global_variable() : scan_instance_variable();
    default: return scan_literal();
  }
}

TokenKind Lexer::scan_code() {
  if (skip_blanks()) {
    token_.range = {position_, position_ + 1};
    cross_newline();
    begin_statement();
    return TokenKind::Newline;
  }
  token_.range.begin = position_;
  const char c = peek();
  if (c == '\0' || c == '\x04' || c == '\x1a' || at_end_marker()) return TokenKind::EndOfInput;
  seen_code_ = true;
  if (ascii::starts_name(c)) return scan_word();
  if (ascii::is_digit(c)) return scan_number();
  if (c == '@') return scan_instance_variable();
  if (c == '$') return scan_global_variable();
  return scan_punctuation();
}

// Returns whether it stopped at a newline that ends a statement.
bool Lexer::skip_blanks() {
  for (;; token_.flags |= Token::SpaceBefore) {
    const char c = peek();
    if (is_blank(c)) {
      ++position_;
    } else if (c == '#') {
      skip_comment();
    } else if (c == '\n') {
      if (newline_counts()) return true;
      cross_newline();
    } else if (at("\\\n") || at("\\\r\n")) {
      ++position_;
      cross_newline();
    } else if (c != '=' || !skip_embedded_document()) {
      return false;
    }
  }
}

void Lexer::cross_newline() {
  position_ += peek() == '\r' ? 2 : 1;
  if (after_heredocs_ != 0) position_ = std::exchange(after_heredocs_, 0);
}

// A newline ends a statement wherever the statement can be complete.
bool Lexer::newline_counts() {
  if (in_state(LexerState::Labeled)) return newline_ends_label_;
  if (in_state(LexerState::Beginning | LexerState::Class | LexerState::MethodName | LexerState::Dot)) return false;
  return !next_line_continues();
}

bool Lexer::next_line_continues() const {
  std::string_view rest = text_.substr(after_heredocs_ != 0 ? after_heredocs_ : position_ + 1);
  for (;;) {
    while (!rest.empty() && is_blank(rest[0])) rest.remove_prefix(1);
    if (!rest.starts_with('#')) break;
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  auto starts_with_word = [&](std::string_view word) {
    if (!rest.starts_with(word)) return false;
    const char after = rest.size() > word.size() ? rest[word.size()] : ' ';
    return !ascii::continues_name(after) && after != '?' && after != '!' && after != ':';
  };
  return (rest.starts_with('.') && !rest.starts_with("..")) || rest.starts_with("&.") || rest.starts_with("&&") ||
         rest.starts_with("||") || starts_with_word("and") || starts_with_word("or");
}

void Lexer::skip_comment() {
  const auto end = static_cast<uint32_t>(std::min(text_.find('\n', position_), text_.size()));
  if (!seen_code_) read_magic_comment(text_.substr(position_, end - position_));
  position_ = end;
}

void Lexer::read_magic_comment(std::string_view comment) {
  const std::string_view before = text_.substr(first_offset_, position_ - first_offset_);
  if (std::ranges::count(before.substr(0, 1024), '\n') == (before.starts_with("#!") ? 1 : 0)) {
    if (std::string_view name = magic_value(comment, "coding"); !name.empty()) traits_.encoding_name = name;
    encoding_ = find_encoding(traits_.encoding_name).value_or(encoding_);
  }
  const std::string_view frozen = magic_value(comment, "frozen_string_literal");
  if (ascii::equal_ignoring_case(frozen, "true")) traits_.frozen_string_literals = true;
  if (ascii::equal_ignoring_case(frozen, "false")) traits_.frozen_string_literals = false;
}

bool Lexer::skip_embedded_document() {
  auto at_directive = [&](std::string_view name) {
    const char after = peek(static_cast<uint32_t>(name.size()));
    return at_line_start() && at(name) && (ascii::is_space(after) || after == '\0');
  };
  if (!at_directive("=begin")) return false;
  token_.range.begin = position_;
  for (bool closed = false; !closed;) {
    if (at_end()) {
      fail(DiagnosticId::UnterminatedComment);
      return false;
    }
    closed = at_directive("=end");
    position_ = static_cast<uint32_t>(std::min(text_.find('\n', position_), text_.size() - 1) + 1);
  }
  return true;
}

bool Lexer::at_end_marker() {
  if (peek() != '_' || !at_line_start()) return false;
  for (std::string_view marker : {"__END__\n", "__END__\r\n", "__END__"}) {
    if (at(marker) && (marker.ends_with('\n') || position_ + marker.size() == text_.size())) {
      traits_.data_offset = position_ + static_cast<uint32_t>(marker.size());
      return true;
    }
  }
  return false;
}

// In some encodings, the later bytes of a character look like ASCII.
void Lexer::skip_character() {
  const size_t length =
      static_cast<unsigned char>(peek()) < 0x80 ? 1 : character_length(encoding_, text_.substr(position_));
  if (length == 0) fail(DiagnosticId::InvalidMultibyte, name_of(encoding_));
  position_ += std::max<size_t>(length, 1);
}

void Lexer::skip_name() {
  while (ascii::continues_name(peek())) skip_character();
}

// The `?` or `!` of `empty?`, but not of `a!=b`; and the `=` of a setter where a method's name is expected.
void Lexer::skip_method_suffix() {
  if (peek() == '?' || peek() == '!') {
    if (peek(1) != '=' || peek(2) == '~' || peek(2) == '>' || (peek(2) == '=' && in_state(LexerState::MethodName)))
      ++position_;
  } else if (in_state(LexerState::MethodName) && peek() == '=') {
    if (peek(1) != '~' && peek(1) != '>' && (peek(1) != '=' || peek(2) == '>')) ++position_;
  }
}

TokenKind Lexer::scan_word() {
  skip_name();
  skip_method_suffix();
  const std::string_view word = scanned();
  if (label_possible() && peek() == ':' && peek(1) != ':') {
    token_.value = word;
    return take(TokenKind::Label, 1, LexerState::Argument | LexerState::Labeled);
  }
  const uint16_t previous_state = state_;
  const Keyword* keyword = in_state(LexerState::Dot) ? nullptr : find_keyword(word);
  if (keyword == nullptr) return classify_word(word, previous_state);
  if (in_state(LexerState::MethodName)) return take(keyword->kind, 0, LexerState::EndOfName);
  const bool modifies =
      keyword->modifier != keyword->kind && !in_state(LexerState::Beginning | LexerState::Labeled | LexerState::Class);
  if (modifies) return take(keyword->modifier, 0, LexerState::Beginning | LexerState::Label);
  next_starts_statement_ = keyword->state == LexerState::Beginning;
  return take(keyword->kind, 0, keyword->state);
}

TokenKind Lexer::classify_word(std::string_view word, uint16_t previous_state) {
  if (expects_value() || expects_argument() || in_state(LexerState::Dot)) {
    state_ = starts_statement_ ? LexerState::CommandArgument : LexerState::Argument;
  } else {
    state_ = in_state(LexerState::MethodName) ? LexerState::EndOfName : LexerState::End;
  }
  if (!ascii::continues_name(word.back())) return TokenKind::MethodName;
  if (starts_constant(word)) return TokenKind::Constant;
  const bool numbered = word.size() == 2 && word[0] == '_' && ascii::is_digit(word[1]);
  if ((previous_state & (LexerState::Dot | LexerState::MethodName)) == 0 && (numbered || scope_->find(word) != nullptr))
    state_ = LexerState::End | LexerState::Label;
  return TokenKind::Identifier;
}

TokenKind Lexer::scan_instance_variable() {
  const bool of_class = peek(1) == '@';
  position_ += of_class ? 2 : 1;
  const bool valid = ascii::starts_name(peek());
  skip_name();
  if (!valid) return fail(DiagnosticId::InvalidVariableName, scanned(), of_class ? "a class" : "an instance");
  return take(of_class ? TokenKind::ClassVariable : TokenKind::InstanceVariable, 0,
              in_state(LexerState::MethodName) ? LexerState::EndOfName : LexerState::End);
}

TokenKind Lexer::scan_global_variable() {
  const char c = peek(1);
  auto among = [c](std::string_view set) { return set.find(c) != std::string_view::npos; };
  if (among("&`'+")) return take(TokenKind::BackReference, 2, LexerState::End);
  if (among("~*$?!@/\\;,.=:<>\"")) return take(TokenKind::GlobalVariable, 2, LexerState::End);
  if (c == '-' && ascii::continues_name(peek(2))) return take(TokenKind::GlobalVariable, 3, LexerState::End);
  ++position_;
  if (ascii::is_digit(c) && c != '0') {
    while (ascii::is_digit(peek())) ++position_;
    return take(TokenKind::NumberedReference, 0, LexerState::End);
  }
  if (!ascii::continues_name(c)) return fail(DiagnosticId::InvalidVariableName, scanned(), "a global");
  skip_name();
  return take(TokenKind::GlobalVariable, 0, LexerState::End);
}

// Appends to the buffer. An underscore must stand between two digits.
bool Lexer::scan_digits(int base) {
  if (ascii::digit_value(peek()) >= base) {
    fail(DiagnosticId::InvalidNumber, "numeric literal without digits");
    return false;
  }
  for (; ascii::digit_value(peek()) < base || peek() == '_'; ++position_) {
    if (peek() != '_') {
      buffer_ += peek();
    } else if (ascii::digit_value(peek(1)) >= base) {
      fail(DiagnosticId::InvalidNumber, "trailing '_' in number");
      return false;
    }
  }
  if (ascii::is_digit(peek())) fail(DiagnosticId::InvalidNumber, "Invalid digit in numeric literal");
  return !stopped_;
}

TokenKind Lexer::scan_number() {
  buffer_.clear();
  if (peek() == '0') {
    const char marker = ascii::to_lower(peek(1));
    const size_t prefix = std::string_view("xbod").find(marker);
    if (prefix != std::string_view::npos || marker == '_' || ascii::is_digit(marker)) {
      constexpr uint8_t bases[] = {16, 2, 8, 10};
      token_.base = prefix == std::string_view::npos ? 8 : bases[prefix];
      if (prefix != std::string_view::npos) position_ += 2;
      scan_digits(token_.base);
      return finish_number(TokenKind::Integer, true);
    }
  }
  scan_digits(10);
  TokenKind kind = TokenKind::Integer;
  if (peek() == '.' && ascii::is_digit(peek(1))) {
    kind = TokenKind::Float;
    buffer_ += text_[position_++];
    scan_digits(10);
  }
  const uint32_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if (ascii::to_lower(peek()) != 'e' || !ascii::is_digit(peek(1 + sign))) return finish_number(kind, true);
  buffer_ += text_.substr(position_, 1 + sign);
  position_ += 1 + sign;
  scan_digits(10);
  return finish_number(TokenKind::Float, false);
}

TokenKind Lexer::finish_number(TokenKind kind, bool may_be_rational) {
  const bool rational = may_be_rational && peek() == 'r';
  const bool imaginary = peek(rational ? 1 : 0) == 'i';
  const uint32_t suffix = static_cast<uint32_t>(rational) + static_cast<uint32_t>(imaginary);
  if (!ascii::starts_name(peek(suffix))) {  // `1if x` has no suffix.
    position_ += suffix;
    token_.flags |= (rational ? Token::Rational : 0) | (imaginary ? Token::Imaginary : 0);
  }
  token_.value = arena_.copy(buffer_);
  return take(kind, 0, LexerState::End);
}

}  // namespace carmine
