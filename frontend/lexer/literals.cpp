// Strings, symbols, regexps, word lists and heredocs.
#include <algorithm>
#include <array>

#include "frontend/lexer/lexer.h"
#include "support/ascii.h"

namespace carmine {
namespace {

char closing_of(char opening) {
  switch (opening) {
    case '(': return ')';
    case '[': return ']';
    case '{': return '}';
    case '<': return '>';
    default: return opening;
  }
}

// Those that stand for themselves in any literal that they do not delimit.
constexpr auto plain_characters = [] {
  std::array<bool, 256> table{};
  for (int c = ' '; c <= '~'; ++c) table[c] = c != '\\' && c != '#';
  return table;
}();

}  // namespace

TokenKind Lexer::open_literal(TokenKind kind, Mode::Kind mode, int prefix_length, bool interpolates) {
  const char delimiter = at_newline(prefix_length) ? '\n' : peek(prefix_length);
  const char closing = closing_of(delimiter);
  modes_.push_back({.kind = mode,
                    .interpolates = interpolates,
                    .may_be_label = kind == TokenKind::StringBegin && prefix_length == 0 && label_possible(),
                    .opening = closing == delimiter ? '\0' : delimiter,
                    .closing = closing,
                    .begin = position_});
  position_ += prefix_length;
  at_newline() ? cross_newline() : skip_character();
  return kind;
}

TokenKind Lexer::scan_percent_literal() {
  const char type = peek(1);
  const uint32_t prefix = ascii::is_alphanumeric(type) ? 2 : 1;
  if (position_ + prefix >= text_.size())
    return give_up(DiagnosticId::UnterminatedLiteral, {position_, position_ + 1}, "quoted string");
  if (const char delimiter = peek(prefix); !ascii::is_alphanumeric(delimiter) && ascii::is_ascii({&delimiter, 1})) {
    switch (prefix == 1 ? 'Q' : type) {
      case 'q': return open_literal(TokenKind::StringBegin, Mode::String, 2, false);
      case 'Q': return open_literal(TokenKind::StringBegin, Mode::String, static_cast<int>(prefix), true);
      case 'w':
      case 'W': return open_literal(TokenKind::WordsBegin, Mode::Words, 2, type == 'W');
      case 'i':
      case 'I': return open_literal(TokenKind::SymbolsBegin, Mode::Words, 2, type == 'I');
      case 'x': return open_literal(TokenKind::CommandBegin, Mode::String, 2, true);
      case 'r': return open_literal(TokenKind::RegexpBegin, Mode::Regexp, 2, true);
      case 's': state_ = LexerState::ItemName; return open_literal(TokenKind::SymbolBegin, Mode::String, 2, false);
      default: break;
    }
  }
  position_ += prefix;
  report(DiagnosticId::UnknownPercentLiteral);
  return TokenKind::Invalid;
}

// The token's value is the quote around the terminator. The body is read at once, and the line resumes after it.
bool Lexer::open_heredoc() {
  Mode mode{.kind = Mode::Heredoc, .begin = position_};
  position_ += 2;
  if (peek() == '-' || peek() == '~') mode.closing = text_[position_++];
  const uint32_t name = position_;
  const char quote = peek();
  if (quote == '"' || quote == '\'' || quote == '`') {
    do ++position_;
    while (!at_end() && peek() != quote && peek() != '\n');
    mode.terminator = tree_.source.text({name + 1, position_});
    if (peek() == quote) {
      ++position_;
    } else {
      report(DiagnosticId::UnterminatedHeredocName);
    }
  } else {
    skip_name();
    mode.terminator = tree_.source.text({name, position_});
  }
  if (position_ == name) {
    position_ = mode.begin;
    return false;
  }
  mode.interpolates = quote != '\'';
  token_.flags |= Token::Heredoc;
  token_.value = text_.substr(name, 1);
  token_.range.end = mode.resume = position_;
  position_ = after_heredocs_ != 0 ? std::exchange(after_heredocs_, 0) : next_line(position_);
  modes_.push_back(mode);
  return true;
}

bool Lexer::at_interpolation() const {
  if (peek() != '#' || !modes_.back().interpolates) return false;
  if (peek(1) == '@') return ascii::starts_name(peek(peek(2) == '@' ? 3 : 2));
  if (peek(1) != '$') return peek(1) == '{';
  if (peek(2) == '-') return ascii::starts_name(peek(3));
  return ascii::continues_name(peek(2)) ||
         std::string_view("~*$?!@/\\;,.=:<>\"&`'+").find(peek(2)) != std::string_view::npos;
}

// Ripper starts a new token at what only looks like an interpolation, too.
bool Lexer::at_content_end() const {
  return peek() == '#' && (peek(1) == '{' || peek(1) == '$' || peek(1) == '@') && modes_.back().interpolates &&
         position_ > token_.range.begin;
}

TokenKind Lexer::open_interpolation() {
  if (peek(1) != '{') {
    modes_.push_back({.kind = Mode::Variable});
    return take_showing(TokenKind::InterpolatedVariable, 1, LexerState::Beginning);
  }
  modes_.push_back({.kind = Mode::Interpolation, .outer_state = state_});
  next_starts_statement_ = true;
  return take_showing(TokenKind::InterpolationBegin, 2, LexerState::Beginning);
}

void Lexer::begin_content() {
  buffer_.clear();
  verbatim_start_ = position_;
}

void Lexer::skip_plain_content(const Mode& mode) {
  const char opening = mode.opening;
  const char closing = mode.kind == Mode::Heredoc ? '\0' : mode.closing;
  const char separator = mode.kind == Mode::Words ? ' ' : '\0';
  size_t cursor = position_;
  for (; cursor < text_.size(); ++cursor) {
    const char c = text_[cursor];
    if (!plain_characters[static_cast<unsigned char>(c)] || c == closing || c == opening || c == separator) break;
  }
  position_ = static_cast<uint32_t>(cursor);
}

void Lexer::read_content_newline() {
  if (peek() == '\n' && after_heredocs_ == 0) {
    ++position_;
  } else {
    if (after_heredocs_ != 0) token_.range.end = next_line(position_);
    edit_content([&] { read_character(); });
  }
}

TokenKind Lexer::finish_content(TokenKind kind) {
  if (verbatim_start_ == token_.range.begin) return kind;
  edit_content([] {});
  token_.value = buffer_.empty() ? "" : tree_.arena.copy(buffer_);
  return kind;
}

// A token of content ends where the body of a heredoc interrupts it.
TokenKind Lexer::scan_literal() {
  Mode& mode = modes_.back();
  auto at_separator = [&] { return mode.kind == Mode::Words && ascii::is_space(peek()); };
  if (at_end())
    return give_up(DiagnosticId::UnterminatedLiteral, {mode.begin, mode.begin + 1},
                   mode.kind == Mode::Regexp  ? "regexp"
                   : mode.kind == Mode::Words ? "list"
                                              : "string");
  if (at_closing(mode)) return close_literal();
  if (at_interpolation()) return open_interpolation();
  if (at_separator()) return scan_separator(mode);
  for (begin_content(); token_.range.end == 0;) {
    skip_plain_content(mode);
    if (at_end() || at_closing(mode) || at_separator() || at_content_end()) break;
    if (peek() == '\\') {
      edit_content([&] { read_backslash(mode); });
    } else if (at_newline()) {
      read_content_newline();
    } else {
      if (mode.opening != '\0')
        mode.depth += static_cast<int>(peek() == mode.opening) - static_cast<int>(peek() == mode.closing);
      skip_character();
    }
  }
  return finish_content(TokenKind::StringContent);
}

// It goes no further than the end of its line.
TokenKind Lexer::scan_separator(const Mode& mode) {
  while (ascii::is_space(peek()) && !at_closing(mode) && !at_newline()) ++position_;
  if (at_newline() && !at_closing(mode)) {
    token_.range.end = next_line(position_);
    cross_newline();
  }
  return TokenKind::WordSeparator;
}

// The value of a regexp's last token is its options.
TokenKind Lexer::close_literal() {
  const Mode::Kind kind = modes_.back().kind;
  const bool may_be_label = modes_.back().may_be_label;
  modes_.pop_back();
  at_newline() ? cross_newline() : skip_character();
  if (may_be_label && peek() == ':' && peek(1) != ':') return take(TokenKind::LabelEnd, 1, LexerState::AfterLabel);
  if (kind != Mode::Regexp) return take(TokenKind::StringEnd, 0, LexerState::End);
  const uint32_t options = position_;
  while (ascii::is_alpha(peek())) ++position_;
  token_.value = tree_.source.text({options, position_});
  if (const size_t unknown = token_.value.find_first_not_of("imxonesu"); unknown != std::string_view::npos)
    report(DiagnosticId::UnknownRegexpOption, token_.value.substr(unknown, 1));
  return take_showing(TokenKind::StringEnd, 0, LexerState::End);
}

// Zero unless the line that starts here ends the heredoc.
uint32_t Lexer::after_heredoc_terminator(const Mode& mode) const {
  const uint32_t after = next_line(position_);
  std::string_view line = tree_.source.text({position_, after});
  if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  if (!line.ends_with(mode.terminator)) return 0;
  line.remove_suffix(mode.terminator.size());
  return (mode.closing != '\0' ? std::ranges::all_of(line, ascii::is_space) : line.empty()) ? after : 0;
}

// With `<<~`, each line is a token of its own, so that the parser can remove its indentation.
TokenKind Lexer::scan_heredoc() {
  Mode& mode = modes_.back();
  if (at_end()) return give_up(DiagnosticId::UnterminatedHeredoc, {mode.begin, mode.resume}, mode.terminator);
  if (const uint32_t after = mode.place == Mode::LineStart ? after_heredoc_terminator(mode) : 0) {
    token_.flags |= Token::Heredoc;
    token_.range.end = after_heredocs_ = after;
    position_ = mode.resume;
    modes_.pop_back();
    return take_showing(TokenKind::StringEnd, 0, LexerState::End);
  }
  const bool dedents = mode.closing == '~';
  if (std::exchange(mode.place, Mode::InsideLine) != Mode::InsideLine && dedents) token_.flags |= Token::LineStart;
  if (at_interpolation()) return open_interpolation();
  for (begin_content(); token_.range.end == 0;) {
    skip_plain_content(mode);
    if (at_end() || at_content_end()) break;
    if (peek() == '\\' && mode.interpolates) {
      const bool joins = at_newline(1);
      edit_content([&] { read_escape(mode); });
      if (joins) mode.place = Mode::JoinedLineStart;
    } else if (at_newline()) {
      read_content_newline();
      if (dedents || at_end() || token_.range.end != 0 || after_heredoc_terminator(mode) != 0)
        mode.place = Mode::LineStart;
    } else {
      skip_character();
    }
    if (mode.place != Mode::InsideLine) break;
  }
  return finish_content(TokenKind::StringContent);
}

}  // namespace carmine
