#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/diagnostic.h"
#include "frontend/lexer/token.h"
#include "frontend/scope.h"
#include "support/arena.h"
#include "support/encoding.h"

namespace carmine {

// What a file says about itself, outside its code.
struct SourceTraits {
  std::string_view encoding_name;
  std::optional<bool> frozen_string_literals;
  std::optional<uint32_t> data_offset;  // Just after `__END__`.
};

// Makes tokens on demand. What a character means depends on the state that the last token left, which the parser
// corrects where only the grammar knows better. After an error, every token is EndOfInput.
class Lexer {
 public:
  Lexer(const Source& source, Arena& arena, Diagnostics& diagnostics, Scope* const& scope, Encoding encoding);

  Token next();

  void set_state(uint16_t state) { state_ = state; }
  void begin_statement();
  void begin_pattern();
  // In a bare parameter list or a pattern, `name:` can end the line. Returns the previous setting.
  bool set_newline_ends_label(bool ends) { return std::exchange(newline_ends_label_, ends); }
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }
  const SourceTraits& traits() const { return traits_; }
  Encoding encoding() const { return encoding_; }

 private:
  // A literal being read, or the code inside `#{}`.
  struct Mode {
    enum Kind : uint8_t { Interpolation, String, Regexp, Words, Heredoc, Variable };
    Kind kind = String;
    bool interpolates = false;
    bool may_be_label = false;
    char opening = 0;
    char closing = 0;  // For a heredoc: `-`, `~` or 0.
    int depth = 0;
    uint32_t begin = 0;
    uint32_t resume = 0;  // For a heredoc: the rest of the line that opened it.
    std::string_view terminator = {};
  };

  // lexer.cpp
  TokenKind scan();
  TokenKind scan_code();
  bool skip_blanks();
  bool newline_counts();
  bool next_line_continues() const;
  void skip_comment();
  bool skip_embedded_document();
  bool at_end_marker();
  void read_magic_comment(std::string_view comment);
  TokenKind scan_word();
  TokenKind classify_word(std::string_view word, uint16_t previous_state);
  TokenKind scan_instance_variable();
  TokenKind scan_global_variable();
  TokenKind scan_number();
  bool scan_digits(int base);
  TokenKind finish_number(TokenKind kind, bool may_be_rational);
  void skip_name();
  void skip_character();
  void skip_method_suffix();

  // punctuation.cpp
  TokenKind scan_punctuation();
  bool scan_operator_name();
  TokenKind binary_operator(TokenKind kind, int length, bool assignable = true);
  TokenKind prefix_or_binary(TokenKind prefix, TokenKind binary, int length);
  TokenKind scan_sign();
  TokenKind scan_less_than();
  TokenKind scan_equals();
  TokenKind scan_dot();
  TokenKind scan_colon();
  TokenKind scan_question_mark();
  TokenKind scan_closing_brace();

  // literals.cpp
  TokenKind open_literal(TokenKind kind, Mode::Kind mode, int prefix_length, bool interpolates);
  TokenKind scan_percent_literal();
  bool open_heredoc();
  TokenKind scan_literal();
  TokenKind close_literal();
  TokenKind scan_heredoc();
  bool at_heredoc_terminator(const Mode& mode, uint32_t& after) const;
  bool at_interpolation() const;
  TokenKind open_interpolation();
  void read_backslash(const Mode& mode);
  void read_escape();
  int read_byte_escape();
  void read_unicode_escape();
  void read_character();

  char peek(uint32_t ahead = 0) const { return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0'; }
  bool at_end() const { return position_ >= text_.size(); }
  bool at(std::string_view text) const { return text_.substr(position_).starts_with(text); }
  bool at_newline() const { return peek() == '\n' || (peek() == '\r' && peek(1) == '\n'); }
  bool at_line_start() const { return position_ == first_offset_ || text_[position_ - 1] == '\n'; }
  void cross_newline();
  std::string_view scanned() const { return text_.substr(token_.range.begin, position_ - token_.range.begin); }
  TokenKind take(TokenKind kind, int length, uint16_t state);
  TokenKind fail(DiagnosticId id, std::string_view first = {}, std::string_view second = {});

  bool in_state(uint16_t states) const { return (state_ & states) != 0; }
  bool expects_value() const;
  bool expects_argument() const { return in_state(LexerState::Argument | LexerState::CommandArgument); }
  bool starts_argument(char following) const;
  bool label_possible() const;

  std::string_view text_;
  Arena& arena_;
  Diagnostics& diagnostics_;
  Scope* const& scope_;
  SourceTraits traits_;
  Encoding encoding_;
  Token token_;
  std::string buffer_;
  std::vector<Mode> modes_;
  uint32_t position_ = 0;
  uint32_t first_offset_ = 0;
  uint32_t after_heredocs_ = 0;  // Where the next line starts, when heredoc bodies lie before it.
  uint16_t state_ = LexerState::Beginning;
  bool next_starts_statement_ = true;
  bool starts_statement_ = false;
  bool newline_ends_label_ = false;
  bool seen_code_ = false;
  bool stopped_ = false;
};

}  // namespace carmine
