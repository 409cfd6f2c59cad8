#pragma once

#include <string>
#include <vector>

#include "frontend/parse.h"

namespace carmine {

// Makes tokens on demand. What a character means depends on the state that the last token left, which the parser
// corrects where only the grammar knows better.
class Lexer {
 public:
  Lexer(SyntaxTree& tree, const ParseOptions& options, Scope* const& scope);

  // Replaces `token()`.
  void next();
  Token& token() { return token_; }

  uint16_t state() const { return state_; }
  void set_state(uint16_t state) { state_ = state; }
  // Whether a name that comes next starts a statement, and so cannot be a label.
  void set_statement_start(bool starts) { next_starts_statement_ = starts; }
  void begin_statement() {
    state_ = LexerState::Beginning;
    next_starts_statement_ = true;
  }
  // In a bare parameter list or a pattern, `name:` can end the line. Returns the previous setting.
  bool set_newline_ends_label(bool ends) { return std::exchange(newline_ends_label_, ends); }
  // For when the parser has changed the current token.
  void amend_token();

  // It has reported something that runs to the end of the text.
  bool has_given_up() const { return has_given_up_; }
  bool awaits_heredoc_end() const { return after_heredocs_ != 0; }
  bool is_in_brackets() const { return open_brackets_ > 0; }
  bool checks_indentation() const { return checks_indentation_; }
  Sharing sharing() const { return sharing_; }
  void set_sharing(Sharing sharing) { sharing_ = sharing; }

 private:
  // A literal being read, or the code inside `#{}`.
  struct Mode {
    enum Kind : uint8_t { Interpolation, String, Regexp, Words, Heredoc, Variable };
    enum Place : uint8_t { LineStart, InsideLine, JoinedLineStart };

    Kind kind = String;
    bool interpolates = false;
    bool may_be_label = false;
    bool has_unicode_escape = false;
    bool has_byte_escape = false;  // Of a byte outside ASCII.
    char opening = 0;
    char closing = 0;          // For a heredoc: `-`, `~` or 0.
    Place place = LineStart;   // In a heredoc.
    uint16_t outer_state = 0;  // For an interpolation.
    int depth = 0;
    uint32_t begin = 0;
    uint32_t resume = 0;  // For a heredoc: the rest of the line that opened it.
    std::string_view terminator = {};
  };

  // lexer.cpp
  TokenKind scan();
  TokenKind scan_code();
  TokenKind scan_word();
  TokenKind classify_word(std::string_view word);
  TokenKind scan_instance_variable();
  TokenKind scan_global_variable();
  TokenKind scan_number();
  void scan_digits(int base);
  TokenKind finish_number(TokenKind kind, bool may_be_rational, uint32_t digits);
  void skip_name();
  void skip_character();
  void skip_method_suffix();

  // blanks.cpp
  bool skip_blanks();
  void skip_spaces();
  bool read_newline(bool after_comment);
  bool at_continuation() const;
  void cross_newline();
  void skip_comment();
  void read_magic_comments(std::string_view comment);
  void read_encoding_comment(std::string_view comment);
  bool skip_embedded_document();
  bool at_end_marker();
  void keep(TokenKind kind, SourceRange range) {
    if (keeps_tokens_) tree_.tokens.push_back({.kind = kind, .state = state_, .range = range});
  }

  // punctuation.cpp
  TokenKind scan_punctuation();
  bool scan_operator_name();
  TokenKind open_bracket(TokenKind kind);
  TokenKind close_bracket(TokenKind kind, uint16_t state);
  TokenKind binary_operator(TokenKind kind, int length, bool assignable = true);
  TokenKind prefix_or_binary(TokenKind prefix, TokenKind binary, int length);
  TokenKind doubtful_operator(TokenKind kind, int length, std::string_view lookalike);
  TokenKind scan_slash_or_percent();
  TokenKind scan_pipe();
  TokenKind scan_sign();
  TokenKind scan_less_than();
  TokenKind scan_equals();
  TokenKind scan_dot();
  TokenKind scan_colon();
  TokenKind scan_symbol();
  TokenKind scan_question_mark();
  TokenKind scan_opening_brace();
  TokenKind scan_closing_brace();
  TokenKind scan_invalid_character();

  // literals.cpp
  TokenKind open_literal(TokenKind kind, Mode::Kind mode, int prefix_length, bool interpolates);
  TokenKind scan_percent_literal();
  bool open_heredoc();
  TokenKind scan_literal();
  TokenKind scan_separator(const Mode& mode);
  TokenKind close_literal();
  TokenKind scan_heredoc();
  bool at_closing(const Mode& mode) const {
    return mode.depth == 0 && !at_end() && (at_newline() ? '\n' : peek()) == mode.closing;
  }
  uint32_t after_heredoc_terminator(const Mode& mode) const;
  bool at_interpolation() const;
  bool at_content_end() const;
  TokenKind open_interpolation();
  void begin_content();
  void skip_plain_content(const Mode& mode);
  void read_content_newline();
  TokenKind finish_content(TokenKind kind);
  // Content is a view of the source, until `rewrite` consumes some of it and appends what that stands for.
  template <typename Rewrite>
  void edit_content(Rewrite rewrite) {
    buffer_.append(text_, verbatim_start_, position_ - verbatim_start_);
    rewrite();
    verbatim_start_ = position_;
  }

  // escapes.cpp
  void read_backslash(Mode& mode);
  void read_regexp_backslash(const Mode& mode);
  void read_escape(Mode& mode);
  int read_byte_escape(bool after_control = false, bool after_meta = false);
  int read_number_escape(int base, int most_digits);
  int read_unicode_escape();
  void read_character();

  char peek(uint32_t ahead = 0) const { return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0'; }
  bool at_end() const { return position_ >= text_.size(); }
  bool at(std::string_view text) const { return text_.substr(position_).starts_with(text); }
  bool at_newline(uint32_t ahead = 0) const {
    return peek(ahead) == '\n' || (peek(ahead) == '\r' && peek(ahead + 1) == '\n');
  }
  bool at_line_start() const { return position_ == first_offset_ || text_[position_ - 1] == '\n'; }
  uint32_t next_line(uint32_t from) const {
    return static_cast<uint32_t>(std::min(text_.find('\n', from), text_.size() - 1) + 1);
  }
  std::string_view scanned() const { return {text_.data() + token_.range.begin, position_ - token_.range.begin}; }
  TokenKind take(TokenKind kind, int length, uint16_t state) {
    position_ += length;
    state_ = state;
    return kind;
  }
  // Ripper shows some tokens with the state from before the one that they lead to.
  TokenKind take_showing(TokenKind kind, int length, uint16_t state) {
    token_.state = state_;
    return take(kind, length, state);
  }
  void report(DiagnosticId id, std::string_view first = {}, std::string_view second = {});
  TokenKind give_up(DiagnosticId id, SourceRange range, std::string_view argument = {});

  bool in_state(uint16_t states) const { return (state_ & states) != 0; }
  bool expects_value() const { return in_state(LexerState::AnyBeginning | LexerState::Labeled); }
  bool expects_argument() const { return in_state(LexerState::AnyArgument); }
  bool starts_argument(char following) const;
  bool label_possible() const {
    return (in_state(LexerState::Label | LexerState::EndOfName) && !starts_statement_) || expects_argument();
  }

  SyntaxTree& tree_;
  Scope* const& scope_;
  std::string_view text_;
  Token token_;
  std::string buffer_;
  std::vector<Mode> modes_;
  uint32_t position_ = 0;
  uint32_t first_offset_ = 0;
  uint32_t verbatim_start_ = 0;
  uint32_t after_heredocs_ = 0;  // Where the next line starts, when heredoc bodies lie before it.
  int open_brackets_ = 0;
  uint16_t state_ = LexerState::Beginning;
  Sharing sharing_ = Sharing::None;
  bool keeps_tokens_;
  bool checks_indentation_;
  bool next_starts_statement_ = true;
  bool starts_statement_ = false;
  bool newline_ends_label_ = false;

  bool seen_code_ = false;
  bool has_given_up_ = false;
};

}  // namespace carmine
