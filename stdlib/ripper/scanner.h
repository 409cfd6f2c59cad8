#pragma once

#include "frontend/parse.h"
#include "stdlib/ripper/ripper.h"
#include "vm/calls/call.h"

namespace carmine {

// Sends a Ripper the scanner event of each token in turn, and the errors and warnings where they lie among them.
class Scanner {
 public:
  Scanner(Context& cx, Ripper& ripper, const SyntaxTree& tree);

  // The next token that is no space or comment.
  const Token& peek() const { return next_code_ < tree_.tokens.size() ? tree_.tokens[next_code_] : end_of_input_; }
  bool at(TokenKind kind) const { return peek().kind == kind; }
  bool at_terminator() const { return at(TokenKind::Newline) || at(TokenKind::Semicolon); }
  // Returns what its handler did.
  Value take();
  bool accept(TokenKind kind);
  // Takes the tokens that start before the offset.
  void pass(uint32_t offset);
  Value take_at(uint32_t offset);
  void finish();

  template <typename... Values>
  Value send(Symbol handler, Values... values) {
    return call(cx_, ripper_, handler, {Value(values)...});
  }

 private:
  void find_next_code();
  Value send_token(const Token& token);
  Value send_text(Symbol handler, SourceRange range, uint16_t state);
  void send_diagnostic(const Diagnostic& diagnostic);
  void send_magic_comments(const Token& comment);
  void move_to(SourceRange range, uint16_t state);
  Symbol handler_of(const Token& token) const;

  Context& cx_;
  Ripper& ripper_;
  const SyntaxTree& tree_;
  Token end_of_input_;
  std::vector<const Diagnostic*> diagnostics_;  // The next one is last.
  std::vector<TokenKind> open_literals_;
  size_t next_ = 0;
  size_t next_code_ = 0;
};

}  // namespace carmine
