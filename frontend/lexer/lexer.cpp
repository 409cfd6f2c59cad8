// Words, variables and numbers.
#include "frontend/lexer/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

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

constexpr uint8_t hash_of(std::string_view word) {
  return static_cast<uint8_t>(word.size() * 37 + word.front() * size_t{9} + word.back() * size_t{71});
}

// An open-addressed table of each keyword's number, counted from 1.
constexpr auto keyword_table = [] {
  std::array<uint8_t, 256> table{};
  for (size_t i = 0; i < std::size(keywords); ++i) {
    uint8_t slot = hash_of(keywords[i].spelling);
    while (table[slot] != 0) ++slot;
    table[slot] = static_cast<uint8_t>(i + 1);
  }
  return table;
}();

const Keyword* find_keyword(std::string_view word) {
  for (uint8_t slot = hash_of(word); keyword_table[slot] != 0; ++slot)
    if (const Keyword& keyword = keywords[keyword_table[slot] - 1]; keyword.spelling == word) return &keyword;
  return nullptr;
}

constexpr auto ascii_name_characters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 0x80; ++c) table[c] = ascii::continues_name(c);
  return table;
}();

}  // namespace

Lexer::Lexer(SyntaxTree& tree, const ParseOptions& options, Scope* const& scope)
    : tree_(tree),
      scope_(scope),
      text_(tree.source.text()),

      keeps_tokens_(options.keeps_tokens),
      checks_indentation_(options.outer_scopes.empty()) {
  if (at("\xEF\xBB\xBF")) {
    position_ = first_offset_ = 3;
    tree_.encoding = Encoding::Utf8;
  }
}

void Lexer::next() {
  token_ = {};
  token_.range.begin = position_;
  starts_statement_ = std::exchange(next_starts_statement_, false);
  token_.kind = modes_.empty() ? scan_code() : scan();
  // Reading both ends at once, just after they were written apart, would stall the processor.
  const uint32_t begin = token_.range.begin;
  const uint32_t end = token_.range.end = token_.range.end != 0 ? token_.range.end : position_;
  if (token_.value.data() == nullptr) token_.value = {text_.data() + begin, end - begin};
  if (token_.state == 0) token_.state = state_;
  if (keeps_tokens_ && token_.kind != TokenKind::EndOfInput) tree_.tokens.push_back(token_);
}

void Lexer::amend_token() {
  if (keeps_tokens_) tree_.tokens.back() = token_;
}

void Lexer::report(DiagnosticId id, std::string_view first, std::string_view second) {
  tree_.diagnostics.add(id, {token_.range.begin, std::max(token_.range.begin, position_)}, first, second);
}

TokenKind Lexer::give_up(DiagnosticId id, SourceRange range, std::string_view argument) {
  if (!std::exchange(has_given_up_, true)) tree_.diagnostics.add(id, range, argument);
  modes_.clear();
  token_.range.begin = position_ = static_cast<uint32_t>(text_.size());
  return TokenKind::EndOfInput;
}

// `puts -1` passes an argument, where `puts - 1` and `puts-1` subtract.
bool Lexer::starts_argument(char following) const {
  return expects_argument() && token_.has(Token::SpaceBefore) && !ascii::is_space(following);
}

TokenKind Lexer::scan() {
  switch (modes_.back().kind) {
    case Mode::Interpolation: return scan_code();
    case Mode::Heredoc: return scan_heredoc();
    case Mode::Variable: modes_.pop_back(); return peek() == '$' ? scan_global_variable() : scan_instance_variable();
    default: return scan_literal();
  }
}

TokenKind Lexer::scan_code() {
  if (skip_blanks()) return TokenKind::Newline;
  token_.range.begin = position_;
  const char c = peek();
  if (c == '\0' || c == '\x04' || c == '\x1a' || (c == '_' && at_end_marker())) return TokenKind::EndOfInput;
  seen_code_ = true;
  if (ascii::starts_name(c)) return scan_word();
  if (ascii::is_digit(c)) return scan_number();
  if (c == '@') return scan_instance_variable();
  if (c == '$') return scan_global_variable();
  return scan_punctuation();
}

// In some encodings, the later bytes of a character look like ASCII.
void Lexer::skip_character() {
  const size_t length =
      static_cast<unsigned char>(peek()) < 0x80 ? 1 : character_length(tree_.encoding, text_.substr(position_));
  if (length == 0)
    tree_.diagnostics.add(DiagnosticId::InvalidMultibyte, {position_, position_ + 1}, name_of(tree_.encoding));
  position_ += std::max<size_t>(length, 1);
}

void Lexer::skip_name() {
  for (;; skip_character()) {
    size_t cursor = position_;
    while (cursor < text_.size() && ascii_name_characters[static_cast<unsigned char>(text_[cursor])]) ++cursor;
    position_ = static_cast<uint32_t>(cursor);
    if (static_cast<unsigned char>(peek()) < 0x80) return;
  }
}

// The `?` or `!` of `empty?`, but not of `a!=b`; and the `=` of a setter where a method's name is expected.
void Lexer::skip_method_suffix() {
  if (peek() == '?' || peek() == '!') {
    if (peek(1) != '=') ++position_;
  } else if (in_state(LexerState::MethodName) && peek() == '=') {
    if (peek(1) != '~' && peek(1) != '>' && (peek(1) != '=' || peek(2) == '>')) ++position_;
  }
}

TokenKind Lexer::scan_word() {
  skip_name();
  skip_method_suffix();
  const std::string_view word = scanned();
  if (peek() == ':' && peek(1) != ':' && label_possible()) {
    token_.value = word;
    return take(TokenKind::Label, 1, LexerState::AfterLabel);
  }
  const Keyword* keyword = in_state(LexerState::Dot) ? nullptr : find_keyword(word);
  if (keyword == nullptr) return classify_word(word);
  if (in_state(LexerState::MethodName)) return take(keyword->kind, 0, LexerState::EndOfName);
  next_starts_statement_ = keyword->state == LexerState::Beginning;
  const bool modifies =
      keyword->modifier != keyword->kind && !in_state(LexerState::Beginning | LexerState::Labeled | LexerState::Class);
  return modifies ? take(keyword->modifier, 0, LexerState::ValueOrLabel) : take(keyword->kind, 0, keyword->state);
}

TokenKind Lexer::classify_word(std::string_view word) {
  const bool may_be_variable = !in_state(LexerState::Dot | LexerState::MethodName);
  if (in_state(LexerState::AnyBeginning | LexerState::AnyArgument | LexerState::Dot)) {
    state_ = starts_statement_ ? LexerState::CommandArgument : LexerState::Argument;
  } else {
    state_ = state_ == LexerState::MethodName ? LexerState::EndOfName : LexerState::End;
  }
  if (word.back() == '?' || word.back() == '!' || word.back() == '=') return TokenKind::MethodName;
  if (!ascii::is_lower(word[0]) && starts_constant(word)) return TokenKind::Constant;
  if (may_be_variable && (Scope::is_numbered_parameter(word) || scope_->find(word) != nullptr))
    state_ = LexerState::End | LexerState::Label;
  return TokenKind::Identifier;
}

TokenKind Lexer::scan_instance_variable() {
  const bool of_class = peek(1) == '@';
  position_ += of_class ? 2 : 1;
  const bool valid = ascii::starts_name(peek());
  skip_name();
  if (!valid) report(DiagnosticId::InvalidVariableName, scanned(), of_class ? "a class" : "an instance");
  return take(of_class ? TokenKind::ClassVariable : TokenKind::InstanceVariable, 0,
              in_state(LexerState::MethodName) ? LexerState::EndOfName : LexerState::End);
}

TokenKind Lexer::scan_global_variable() {
  const char c = peek(1);
  auto among = [c](std::string_view set) { return set.contains(c); };
  const bool is_only_name = in_state(LexerState::MethodName);
  if (among("&`'+"))
    return take(is_only_name ? TokenKind::GlobalVariable : TokenKind::BackReference, 2, LexerState::End);
  if (among("~*$?!@/\\;,.=:<>\"")) return take(TokenKind::GlobalVariable, 2, LexerState::End);
  const uint32_t name = ++position_;
  if (c == '-' && ascii::continues_name(peek(1))) {
    ++position_;
    skip_character();
  } else if (ascii::is_digit(c) && c != '0') {
    while (ascii::is_digit(peek())) ++position_;
    if (is_only_name) return take(TokenKind::GlobalVariable, 0, LexerState::End);
    int number = 0;
    if (std::from_chars(text_.data() + name, text_.data() + position_, number).ec != std::errc{} || number >= 1 << 30)
      report(DiagnosticId::HugeGroupNumber, scanned());
    return take(TokenKind::NumberedReference, 0, LexerState::End);
  } else {
    skip_name();
    if (position_ == name || (c == '0' && position_ > name + 1))
      report(DiagnosticId::InvalidVariableName, scanned(), "a global");
  }
  return take(TokenKind::GlobalVariable, 0, LexerState::End);
}

// An underscore must stand between two digits.
void Lexer::scan_digits(int base) {
  if (ascii::digit_value(peek()) >= base) return report(DiagnosticId::InvalidNumber, "numeric literal without digits");
  while (ascii::digit_value(peek()) < base || (peek() == '_' && ascii::digit_value(peek(1)) < base)) ++position_;
  if (peek() != '_' && !ascii::is_digit(peek())) return;
  const bool is_underscore = peek() == '_';
  while (peek() == '_' || ascii::is_digit(peek())) ++position_;
  report(DiagnosticId::InvalidNumber, is_underscore ? "trailing '_' in number" : "Invalid digit in numeric literal");
}

TokenKind Lexer::scan_number() {
  const uint32_t start = position_;
  if (peek() == '0') {
    const char marker = ascii::to_lower(peek(1));
    const size_t prefix = std::string_view("xbod").find(marker);
    if (prefix != std::string_view::npos || marker == '_' || ascii::is_digit(marker)) {
      constexpr uint8_t bases[] = {16, 2, 8, 10};
      token_.base = prefix == std::string_view::npos ? 8 : bases[prefix];
      const uint32_t digits = position_ += prefix != std::string_view::npos ? 2 : 0;
      scan_digits(token_.base);
      return finish_number(TokenKind::Integer, true, digits);
    }
  }
  scan_digits(10);
  TokenKind kind = TokenKind::Integer;
  if (peek() == '.' && ascii::is_digit(peek(1))) {
    kind = TokenKind::Float;
    ++position_;
    scan_digits(10);
  }
  const uint32_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if (ascii::to_lower(peek()) != 'e' || (sign == 0 && !ascii::is_digit(peek(1))))
    return finish_number(kind, true, start);
  position_ += 1 + sign;
  scan_digits(10);
  return finish_number(TokenKind::Float, false, start);
}

TokenKind Lexer::finish_number(TokenKind kind, bool may_be_rational, uint32_t digits) {
  token_.value = tree_.source.text({digits, position_});
  if (std::ranges::contains(token_.value, '_')) {
    std::erase(buffer_ = token_.value, '_');
    token_.value = tree_.arena.copy(buffer_);
  }
  const bool rational = may_be_rational && peek() == 'r';
  const bool imaginary = peek(rational ? 1 : 0) == 'i';
  const uint32_t suffix = static_cast<uint32_t>(rational) + static_cast<uint32_t>(imaginary);
  if (suffix > 0 && !ascii::starts_name(peek(suffix))) {  // `1if x` has no suffix.
    position_ += suffix;
    token_.flags |= (rational ? Token::Rational : 0) | (imaginary ? Token::Imaginary : 0);
  }
  return take(kind, 0, LexerState::End);
}

}  // namespace carmine
