// Strings, symbols, regexps, word lists and heredocs, and the escapes inside them.
#include <algorithm>

#include "frontend/lexer/lexer.h"
#include "support/ascii.h"
#include "support/utf8.h"

namespace carmine {
namespace {

char closing_of(char opening) {
  const size_t bracket = std::string_view("([{<").find(opening);
  return bracket == std::string_view::npos ? opening : std::string_view(")]}>")[bracket];
}

bool is_regexp_operator(char c) { return std::string_view("$*+.?^|)]}>").find(c) != std::string_view::npos; }

}  // namespace

TokenKind Lexer::open_literal(TokenKind kind, Mode::Kind mode, int prefix_length, bool interpolates) {
  const char delimiter = peek(prefix_length);
  const char closing = closing_of(delimiter);
  modes_.push_back({.kind = mode,
                    .interpolates = interpolates,
                    .may_be_label = kind == TokenKind::StringBegin && prefix_length == 0 && label_possible(),
                    .opening = closing == delimiter ? '\0' : delimiter,
                    .closing = closing,
                    .begin = position_});
  return take(kind, prefix_length + 1, LexerState::Beginning);
}

TokenKind Lexer::scan_percent_literal() {
  const char type = peek(1);
  if (!ascii::is_alphanumeric(type)) {
    if (position_ + 1 >= text_.size() || !ascii::is_ascii({&type, 1})) return fail(DiagnosticId::UnknownPercentLiteral);
    return open_literal(TokenKind::StringBegin, Mode::String, 1, true);
  }
  if (position_ + 2 >= text_.size() || ascii::is_alphanumeric(peek(2)))
    return fail(DiagnosticId::UnknownPercentLiteral);
  switch (type) {
    case 'q':
    case 'Q': return open_literal(TokenKind::StringBegin, Mode::String, 2, type == 'Q');
    case 'w':
    case 'W': return open_literal(TokenKind::WordsBegin, Mode::Words, 2, type == 'W');
    case 'i':
    case 'I': return open_literal(TokenKind::SymbolsBegin, Mode::Words, 2, type == 'I');
    case 'x': return open_literal(TokenKind::CommandBegin, Mode::String, 2, true);
    case 'r': return open_literal(TokenKind::RegexpBegin, Mode::Regexp, 2, true);
    case 's': return open_literal(TokenKind::SymbolBegin, Mode::String, 2, false);
    default: return fail(DiagnosticId::UnknownPercentLiteral);
  }
}

// The token's value is the quote around the terminator. The body is read at once, and the line resumes after it.
bool Lexer::open_heredoc() {
  Mode mode{.kind = Mode::Heredoc, .begin = position_};
  size_t cursor = position_ + 2;
  if (peek(2) == '-' || peek(2) == '~') mode.closing = text_[cursor++];
  const char quote = cursor < text_.size() ? text_[cursor] : '\0';
  size_t end = cursor;
  if (quote == '"' || quote == '\'' || quote == '`') {
    end = text_.find_first_of(std::string{quote, '\n'}, cursor + 1);
    if (end == std::string_view::npos || text_[end] != quote) return false;
    mode.terminator = text_.substr(cursor + 1, end++ - cursor - 1);
  } else {
    while (end < text_.size() && ascii::continues_name(text_[end])) ++end;
    if (end == cursor) return false;
    mode.terminator = text_.substr(cursor, end - cursor);
  }
  mode.interpolates = quote != '\'';
  token_.value = text_.substr(cursor, 1);
  token_.range.end = mode.resume = static_cast<uint32_t>(end);
  position_ = after_heredocs_ != 0 ? std::exchange(after_heredocs_, 0)
                                   : static_cast<uint32_t>(std::min(text_.find('\n', end), text_.size() - 1) + 1);
  modes_.push_back(mode);
  return true;
}

bool Lexer::at_interpolation() const {
  if (peek() != '#' || !modes_.back().interpolates) return false;
  if (peek(1) == '@') return ascii::starts_name(peek(peek(2) == '@' ? 3 : 2));
  if (peek(1) != '$') return peek(1) == '{';
  if (peek(2) == '-') return ascii::continues_name(peek(3));
  return ascii::continues_name(peek(2)) ||
         std::string_view("~*$?!@/\\;,.=:<>\"&`'+").find(peek(2)) != std::string_view::npos;
}

TokenKind Lexer::open_interpolation() {
  if (peek(1) != '{') {
    modes_.push_back({.kind = Mode::Variable});
    return take(TokenKind::InterpolatedVariable, 1, LexerState::Beginning);
  }
  modes_.push_back({.kind = Mode::Interpolation});
  begin_statement();
  return take(TokenKind::InterpolationBegin, 2, LexerState::Beginning);
}

TokenKind Lexer::scan_literal() {
  Mode& mode = modes_.back();
  auto at_closing = [&] { return (at_newline() ? '\n' : peek()) == mode.closing && mode.depth == 0; };
  auto at_separator = [&] { return mode.kind == Mode::Words && ascii::is_space(peek()) && !at_closing(); };
  if (!at_end() && at_closing()) return close_literal();
  if (at_interpolation()) return open_interpolation();
  if (at_separator()) {
    while (at_separator()) read_character();
    return TokenKind::WordSeparator;
  }
  buffer_.clear();
  while (!at_end() && !stopped_ && !at_closing() && !at_separator() && !at_interpolation()) {
    if (peek() == '\\') {
      read_backslash(mode);
      continue;
    }
    if (mode.opening != '\0')
      mode.depth += static_cast<int>(peek() == mode.opening) - static_cast<int>(peek() == mode.closing);
    read_character();
  }
  if (at_end()) {
    token_.range.begin = mode.begin;
    return fail(DiagnosticId::UnterminatedLiteral, mode.kind == Mode::Regexp  ? "regexp"
                                                   : mode.kind == Mode::Words ? "list"
                                                                              : "string");
  }
  token_.value = buffer_.empty() ? "" : arena_.copy(buffer_);
  return TokenKind::StringContent;
}

// The value of a regexp's last token is its options.
TokenKind Lexer::close_literal() {
  const Mode mode = modes_.back();
  modes_.pop_back();
  read_character();
  if (mode.kind == Mode::Regexp) {
    const uint32_t options = position_;
    while (ascii::is_alpha(peek())) ++position_;
    token_.value = text_.substr(options, position_ - options);
    const size_t unknown = token_.value.find_first_not_of("imxonesu");
    if (unknown != std::string_view::npos)
      return fail(DiagnosticId::UnknownRegexpOption, token_.value.substr(unknown, 1));
  }
  if (mode.may_be_label && peek() == ':' && peek(1) != ':')
    return take(TokenKind::LabelEnd, 1, LexerState::Argument | LexerState::Labeled);
  return take(TokenKind::StringEnd, 0, LexerState::End);
}

bool Lexer::at_heredoc_terminator(const Mode& mode, uint32_t& after) const {
  const size_t end = std::min(text_.find('\n', position_), text_.size());
  std::string_view line = text_.substr(position_, end - position_);
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (mode.closing != '\0')
    while (line.size() > mode.terminator.size() && ascii::is_space(line[0])) line.remove_prefix(1);
  after = static_cast<uint32_t>(std::min(end + 1, text_.size()));
  return line == mode.terminator;
}

// Each line is a token of its own, so that the parser can remove its indentation.
// The mode's depth is 0 at the start of a line, 1 inside one, and 2 at the start of one that a backslash joins on.
TokenKind Lexer::scan_heredoc() {
  Mode& mode = modes_.back();
  if (at_end()) {
    token_.range.begin = mode.begin;
    position_ = mode.resume;
    return fail(DiagnosticId::UnterminatedHeredoc, mode.terminator);
  }
  const bool inside_line = mode.depth != 0;
  if (uint32_t after = 0; !inside_line && at_heredoc_terminator(mode, after)) {
    token_.range = {mode.begin, mode.resume};
    after_heredocs_ = after;
    position_ = mode.resume;
    modes_.pop_back();
    return take(TokenKind::StringEnd, 0, LexerState::End);
  }
  if (mode.depth == 1 && at_interpolation()) return open_interpolation();
  const bool follows_backslash = mode.depth == 2;
  if ((!inside_line || follows_backslash) && mode.closing == '~') token_.flags |= Token::LineStart;
  buffer_.clear();
  for (mode.depth = 1; mode.depth == 1 && !at_end() && !stopped_ && !at_interpolation();) {
    if (peek() == '\\' && mode.interpolates) {
      if (at("\\\n") || at("\\\r\n")) mode.depth = 2;
      read_escape();
    } else {
      if (at_newline()) mode.depth = 0;
      read_character();
    }
  }
  token_.value = buffer_.empty() ? "" : arena_.copy(buffer_);
  return TokenKind::StringContent;
}

void Lexer::read_character() {
  if (at_end()) return;
  if (at_newline()) {
    buffer_ += '\n';
    cross_newline();
    return;
  }
  const uint32_t start = position_;
  skip_character();
  buffer_ += text_.substr(start, position_ - start);
}

void Lexer::read_backslash(const Mode& mode) {
  const char following = peek(1);
  const bool delimiter = following == mode.closing || (following == mode.opening && following != '\0');
  const bool line_break = following == '\n' || (following == '\r' && peek(2) == '\n');
  if (mode.kind == Mode::Regexp && (following == 'c' || following == 'C' || following == 'M')) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const int byte = read_byte_escape();
    buffer_ += {'\\', 'x', digits[byte >> 4 & 15], digits[byte & 15]};
    return;
  }
  if (mode.kind == Mode::Regexp) {
    // The regexp's own parser reads the escapes.
    ++position_;
    if (line_break) return cross_newline();
    if (following != mode.closing || is_regexp_operator(following)) buffer_ += '\\';
  } else if (delimiter || following == '\\' || (mode.kind == Mode::Words && ascii::is_space(following))) {
    ++position_;
  } else if (mode.interpolates) {
    return read_escape();
  }
  read_character();
}

void Lexer::read_escape() {
  if (peek(1) == 'u') return read_unicode_escape();
  if (at("\\\n") || at("\\\r\n")) {
    ++position_;
    return cross_newline();
  }
  if (!ascii::is_ascii(text_.substr(position_ + 1, 1))) {
    ++position_;
    return read_character();
  }
  buffer_ += static_cast<char>(read_byte_escape());
}

int Lexer::read_byte_escape() {
  auto number = [&](int base, int most_digits) {
    int value = 0;
    for (int i = 0; i < most_digits && ascii::digit_value(peek()) < base; ++i)
      value = value * base + ascii::digit_value(text_[position_++]);
    return value & 0xff;
  };
  auto operand = [&](std::string_view kind, bool needs_dash) {
    if ((needs_dash && peek() != '-') || position_ + 1 >= text_.size()) {
      fail(DiagnosticId::InvalidEscape, kind);
      return 0;
    }
    if (needs_dash) ++position_;
    // `\M-\M-…` repeats nothing legal, and would recurse without a bound.
    if (peek() == '\\' && position_ - token_.range.begin >= 6 &&
        text_.substr(position_ - 6, 6).starts_with(text_.substr(position_, 3)))
      fail(DiagnosticId::InvalidEscape, kind);
    if (stopped_) return 0;
    return peek() == '\\' ? read_byte_escape() : static_cast<int>(static_cast<unsigned char>(text_[position_++]));
  };
  ++position_;
  if (ascii::digit_value(peek()) < 8) return number(8, 3);
  if (at_end()) return 0;
  const char c = text_[position_++];
  if (const size_t simple = std::string_view("abefnrstv").find(c); simple != std::string_view::npos)
    return std::string_view("\a\b\x1b\f\n\r \t\v")[simple];
  if (c == 'x') {
    if (ascii::digit_value(peek()) >= 16) fail(DiagnosticId::InvalidEscape, "hex");
    return number(16, 2);
  }
  if (c == 'M') return operand("meta", true) | 0x80;
  if (c != 'c' && c != 'C') return c;
  const int key = operand("control", c == 'C');
  return key == '?' ? 0x7f : key & 0x9f;
}

void Lexer::read_unicode_escape() {
  auto read_code_point = [&](int fewest_digits, int most_digits) {
    uint32_t code = 0;
    int digits = 0;
    for (; digits < most_digits && ascii::digit_value(peek()) < 16; ++digits)
      code = code * 16 + ascii::digit_value(text_[position_++]);
    if (digits < fewest_digits || digits > 6 || !utf8::is_scalar_value(code)) {
      fail(DiagnosticId::InvalidEscape, "Unicode");
      return;
    }
    char bytes[4];
    buffer_.append(bytes, utf8::encode(code, bytes));
    if (code >= 0x80) token_.flags |= Token::UnicodeEscape;
  };
  position_ += 2;
  if (peek() != '{') return read_code_point(4, 4);
  for (++position_; !stopped_ && peek() != '}';) {
    if (peek() == ' ' || peek() == '\t') {
      ++position_;
    } else {
      read_code_point(1, 7);
    }
  }
  if (!stopped_) ++position_;
}

}  // namespace carmine
