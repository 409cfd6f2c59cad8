// What lies between tokens: spaces, comments, and the newlines that may or may not end a statement.
#include <algorithm>

#include "frontend/lexer/lexer.h"
#include "frontend/lexer/magic_comments.h"
#include "support/ascii.h"

namespace carmine {
namespace {

bool is_blank(char c) { return c == ' ' || (ascii::is_space(c) && c != '\n'); }

std::optional<bool> truth_of(std::string_view value) {
  if (ascii::equal_ignoring_case(value, "true")) return true;
  return ascii::equal_ignoring_case(value, "false") ? std::optional(false) : std::nullopt;
}

std::optional<Sharing> sharing_of(std::string_view value) {
  constexpr std::string_view names[] = {"none", "literal", "experimental_everything", "experimental_copy"};
  for (size_t i = 0; i < std::size(names); ++i)
    if (MagicComment{value, {}}.is(names[i])) return static_cast<Sharing>(i);
  return std::nullopt;
}

}  // namespace

// Returns whether it has read a newline that ends a statement.
bool Lexer::skip_blanks() {
  for (;; token_.flags |= Token::SpaceBefore) {
    const char c = peek();
    if (c > '#' && c != '\\' && c != '=') return false;
    if (at_newline()) {
      if (read_newline(false)) return true;
    } else if (is_blank(c)) {
      skip_spaces();
    } else if (c == '#') {
      skip_comment();
      if (!at_end() && read_newline(true)) return true;
    } else if (c == '\\' && at_newline(1)) {
      keep(TokenKind::Space, {position_, next_line(position_)});
      ++position_;
      cross_newline();
    } else if (c != '=' || !at_line_start() || !skip_embedded_document()) {
      return false;
    }
  }
}

void Lexer::skip_spaces() {
  const uint32_t begin = position_;
  for (;; ++position_) {
    size_t cursor = position_;
    while (cursor < text_.size() && text_[cursor] == ' ') ++cursor;
    position_ = static_cast<uint32_t>(cursor);
    if (!is_blank(peek()) || at_newline()) break;
    if (peek() == '\r') tree_.diagnostics.add(DiagnosticId::StrayCarriageReturn, {position_, position_ + 1});
  }
  if (position_ > begin) keep(TokenKind::Space, {begin, position_});
}

void Lexer::cross_newline() {
  position_ += peek() == '\r' ? 2 : 1;
  if (after_heredocs_ != 0) position_ = std::exchange(after_heredocs_, 0);
}

// A newline ends a statement wherever the statement can be complete, unless the next line continues it.
// Returns whether this one does. After a comment, it is part of that token, and its own range is empty.
bool Lexer::read_newline(bool after_comment) {
  const SourceRange range{position_, position_ + (after_comment ? 0 : peek() == '\r' ? 2 : 1)};
  cross_newline();
  bool counts = in_state(LexerState::Labeled) && newline_ends_label_;
  if (counts) token_.state = state_;
  if (!in_state(LexerState::Beginning | LexerState::Class | LexerState::MethodName | LexerState::Dot |
                LexerState::Labeled)) {
    for (;; cross_newline()) {
      const uint32_t line_start = position_;
      while (is_blank(peek())) ++position_;
      const bool at_comment = peek() == '#';
      counts = !at_comment && !at_continuation();
      position_ = line_start;
      if (!at_comment) break;
      skip_spaces();
      skip_comment();
      if (at_end()) {
        counts = true;
        break;
      }
    }
  }
  if (counts) {
    token_.range = range;
    begin_statement();
  } else if (!after_comment) {
    keep(TokenKind::IgnoredNewline, range);
  }
  return counts;
}

bool Lexer::at_continuation() const {
  auto at_word = [&](std::string_view word) {
    const char after = peek(static_cast<uint32_t>(word.size()));
    return at(word) && !ascii::continues_name(after) && after != '?' && after != '!';
  };
  switch (peek()) {
    case '.': return peek(1) != '.';
    case '&': return peek(1) == '.' || (peek(1) == '&' && peek(2) != '=');
    case '|': return peek(1) == '|' && peek(2) != '=';
    case 'a': return at_word("and");
    case 'o': return at_word("or");
    default: return false;
  }
}

// Stops before the line's ending.
void Lexer::skip_comment() {
  const uint32_t after = next_line(position_);
  uint32_t end = after;
  if (text_[end - 1] == '\n') end -= text_[end - 2] == '\r' ? 2 : 1;
  const std::string_view comment = tree_.source.text({position_, end});
  tree_.comments.push_back({position_, end});
  keep(TokenKind::Comment, {position_, after});
  if (!seen_code_ && tree_.comments.size() <= 2) read_encoding_comment(comment);
  read_magic_comments(comment);
  position_ = end;
}

// It counts on the first line, or on the second after a shebang.
void Lexer::read_encoding_comment(std::string_view comment) {
  const std::string_view before = tree_.source.text({first_offset_, position_});
  if (std::ranges::count(before, '\n') != (before.starts_with("#!") ? 1 : 0)) return;
  const std::string_view name = encoding_named_in(comment);
  if (name.empty()) return;
  if (const std::optional<Encoding> encoding = find_encoding(name); encoding && is_ascii_compatible(*encoding)) {
    tree_.encoding = *encoding;
  } else {
    tree_.diagnostics.add(DiagnosticId::UnknownEncoding,
                          {position_, position_ + static_cast<uint32_t>(comment.size())});
  }
}

void Lexer::read_magic_comments(std::string_view comment) {
  for (const MagicComment& magic : magic_comments_in(comment)) {
    auto warn = [&](DiagnosticId id) { tree_.diagnostics.add(id, tree_.comments.back(), magic.key, magic.value); };
    auto assign = [&](auto& setting, auto value) {
      if (!value) return warn(DiagnosticId::InvalidMagicValue);
      setting = *value;  // NOLINT(bugprone-optional-value-conversion): only some settings are optional.
    };
    if (magic.is("frozen_string_literal")) {
      seen_code_ ? warn(DiagnosticId::MagicCommentAfterCode)
                 : assign(tree_.frozen_string_literals, truth_of(magic.value));
    } else if (magic.is("warn_indent")) {
      assign(checks_indentation_, truth_of(magic.value));
    } else if (magic.is("shareable_constant_value")) {
      const std::string_view before = tree_.source.text({position_ - tree_.source.column_at(position_), position_});
      std::ranges::all_of(before, is_blank) ? assign(sharing_, sharing_of(magic.value))
                                            : warn(DiagnosticId::MagicCommentBesideCode);
    }
  }
}

bool Lexer::skip_embedded_document() {
  auto at_directive = [&](std::string_view name) {
    const char after = peek(static_cast<uint32_t>(name.size()));
    return at(name) && (ascii::is_space(after) || after == '\0');
  };
  if (!at_directive("=begin")) return false;
  const SourceRange opening{position_, next_line(position_)};
  for (TokenKind kind = TokenKind::DocumentBegin;;
       kind = at_directive("=end") ? TokenKind::DocumentEnd : TokenKind::DocumentLine) {
    if (at_end()) {
      give_up(DiagnosticId::UnterminatedComment, opening);
      return false;
    }
    const uint32_t begin = std::exchange(position_, next_line(position_));
    keep(kind, {begin, position_});
    if (kind == TokenKind::DocumentEnd) break;
  }
  tree_.comments.push_back({opening.begin, position_});
  return true;
}

bool Lexer::at_end_marker() {
  constexpr std::string_view marker = "__END__";
  if (!at(marker) || !at_line_start() || !(at_newline(marker.size()) || position_ + marker.size() == text_.size()))
    return false;
  if (!tree_.data_offset) keep(TokenKind::EndMarker, {position_, next_line(position_)});
  tree_.data_offset = next_line(position_);
  return true;
}

}  // namespace carmine
