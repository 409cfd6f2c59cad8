#include "stdlib/ripper/scanner.h"

#include <algorithm>

#include "frontend/lexer/magic_comments.h"
#include "support/ascii.h"

namespace carmine {
namespace {

constexpr std::string_view keywords[] = {
#define X(kind, spelling, ...) spelling,
    CARMINE_KEYWORDS(X)
#undef X
};

// For a method's name, or what follows the colon of a symbol.
Symbol handler_of_name(std::string_view name) {
  if (name.starts_with('$')) return "on_gvar"_sym;
  if (name.starts_with('@')) return name.starts_with("@@") ? "on_cvar"_sym : "on_ivar"_sym;
  if (!ascii::starts_name(name[0])) return name == "`" ? "on_backtick"_sym : "on_op"_sym;
  return starts_constant(name) && ascii::continues_name(name.back()) ? "on_const"_sym : "on_ident"_sym;
}

}  // namespace

Scanner::Scanner(Context& cx, Ripper& ripper, const SyntaxTree& tree) : cx_(cx), ripper_(ripper), tree_(tree) {
  end_of_input_.range = {UINT32_MAX, UINT32_MAX};
  for (const std::span<const Diagnostic> group : {tree.diagnostics.errors(), tree.diagnostics.warnings()})
    for (const Diagnostic& diagnostic : group) diagnostics_.push_back(&diagnostic);
  std::ranges::sort(diagnostics_, std::greater(), [](const Diagnostic* each) { return each->range.begin; });
  find_next_code();
}

void Scanner::find_next_code() {
  for (next_code_ = next_; next_code_ < tree_.tokens.size() && tree_.tokens[next_code_].is_trivia();) ++next_code_;
}

Value Scanner::take() {
  Value result = nil;
  while (next_ <= next_code_ && next_ < tree_.tokens.size()) result = send_token(tree_.tokens[next_++]);
  find_next_code();
  return result;
}

bool Scanner::accept(TokenKind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

// A heredoc's body comes right after its opening, and is taken with it, so what remains is in order.
void Scanner::pass(uint32_t offset) {
  while (peek().range.begin < offset) take();
}

Value Scanner::take_at(uint32_t offset) {
  pass(offset);
  return take();
}

void Scanner::finish() {
  while (next_ < tree_.tokens.size()) take();
  for (; !diagnostics_.empty(); diagnostics_.pop_back()) send_diagnostic(*diagnostics_.back());
}

void Scanner::move_to(SourceRange range, uint16_t state) {
  const int line = tree_.source.line_at(range.begin);
  const uint32_t line_start = line == tree_.source.first_line() && tree_.source.text().starts_with("\xEF\xBB\xBF")
                                  ? 3
                                  : tree_.source.line_range(line).begin;
  ripper_.place = Ripper::Place{line, range.begin - std::min(line_start, range.begin), state, tree_.source.text(range)};
}

// The parser events that follow are at its end.
Value Scanner::send_text(Symbol handler, SourceRange range, uint16_t state) {
  move_to(range, state);
  const Value result = send(handler, Value(String::create(cx_, tree_.source.text(range), ripper_.encoding)));
  if (ripper_.place) ripper_.place->column += range.end - range.begin;
  return result;
}

Value Scanner::send_token(const Token& token) {
  for (; !diagnostics_.empty() && diagnostics_.back()->range.begin <= token.range.begin; diagnostics_.pop_back())
    send_diagnostic(*diagnostics_.back());
  const auto [begin, end] = token.range;
  const std::string_view text = tree_.source.text(token.range);
  if (begin > 0 || !text.starts_with("#!")) ripper_.encoding = tree_.encoding;
  if (token.kind == TokenKind::Comment) send_magic_comments(token);
  if (token.kind == TokenKind::EndMarker) ripper_.has_seen_end = true;
  if (token.kind == TokenKind::Symbol) {
    send_text("on_symbeg"_sym, {begin, begin + 1}, LexerState::MethodName);
    const bool is_keyword = std::ranges::count(keywords, token.value) > 0;
    return send_text(is_keyword ? "on_kw"_sym : handler_of_name(token.value), {begin + 1, end}, token.state);
  }
  const Symbol handler = handler_of(token);
  if (token.kind >= TokenKind::StringBegin && token.kind <= TokenKind::SymbolsBegin)
    open_literals_.push_back(token.kind);
  if (token.kind == TokenKind::StringEnd || token.kind == TokenKind::LabelEnd) open_literals_.pop_back();
  return text.empty() ? nil : send_text(handler, token.range, token.state);
}

void Scanner::send_magic_comments(const Token& comment) {
  for (const MagicComment& magic : magic_comments_in(tree_.source.text(comment.range))) {
    std::string key(magic.key);
    std::ranges::replace(key, '-', '_');
    move_to(comment.range, comment.state);
    send("on_magic_comment"_sym, Value(String::create(cx_, key, ripper_.encoding)),
         Value(String::create(cx_, magic.value, ripper_.encoding)));
  }
}

void Scanner::send_diagnostic(const Diagnostic& diagnostic) {
  move_to(diagnostic.range, ripper_.place ? ripper_.place->state : 0);
  const std::string_view text = tree_.source.text(diagnostic.range);
  auto string = [&](std::string_view bytes) { return Value(String::create(cx_, bytes)); };
  if (diagnostic.severity == Severity::Error) {
    ripper_.has_error = true;
    const bool is_of_grammar = diagnostic.id <= DiagnosticId::ExpectedClosing;
    send(is_of_grammar ? "on_parse_error"_sym : "compile_error"_sym,
         string((is_of_grammar ? "syntax error, " : "") + diagnostic.message));
  } else if (diagnostic.id == DiagnosticId::AmbiguousSign || diagnostic.id == DiagnosticId::AmbiguousSlash) {
    send("on_arg_ambiguous"_sym, string(diagnostic.id == DiagnosticId::AmbiguousSlash ? "/" : text));
  } else if (diagnostic.id == DiagnosticId::AmbiguousOperator) {
    constexpr std::string_view lead = "seems like ";
    send("on_operator_ambiguous"_sym, intern(cx_, text),
         string(diagnostic.message.substr(diagnostic.message.find(lead) + lead.size())));
  } else if (diagnostic.severity == Severity::Warning || cx_.verbose.is_truthy()) {
    send(diagnostic.severity == Severity::Warning ? "warn"_sym : "warning"_sym, string("%s"),
         string(diagnostic.message));
  }
}

Symbol Scanner::handler_of(const Token& token) const {
  const std::string_view text = tree_.source.text(token.range);
  if (token.is_keyword() || token.is_modifier()) return "on_kw"_sym;
  if (token.has(Token::Heredoc))
    return token.kind == TokenKind::StringEnd ? "on_heredoc_end"_sym : "on_heredoc_beg"_sym;
  if (token.has(Token::Imaginary)) return "on_imaginary"_sym;
  if (token.has(Token::Rational)) return "on_rational"_sym;
  switch (token.kind) {
    case TokenKind::Space: return "on_sp"_sym;
    case TokenKind::Comment: return "on_comment"_sym;
    case TokenKind::IgnoredNewline: return "on_ignored_nl"_sym;
    case TokenKind::Newline: return token.state == LexerState::Beginning ? "on_nl"_sym : "on_ignored_nl"_sym;
    case TokenKind::DocumentBegin: return "on_embdoc_beg"_sym;
    case TokenKind::DocumentLine: return "on_embdoc"_sym;
    case TokenKind::DocumentEnd: return "on_embdoc_end"_sym;
    case TokenKind::EndMarker: return "on___end__"_sym;
    case TokenKind::Semicolon: return "on_semicolon"_sym;
    case TokenKind::Comma: return "on_comma"_sym;
    case TokenKind::Identifier: return "on_ident"_sym;
    case TokenKind::MethodName: return handler_of_name(text);
    case TokenKind::Constant: return "on_const"_sym;
    case TokenKind::InstanceVariable: return "on_ivar"_sym;
    case TokenKind::ClassVariable: return "on_cvar"_sym;
    case TokenKind::GlobalVariable: return "on_gvar"_sym;
    case TokenKind::BackReference:
    case TokenKind::NumberedReference: return "on_backref"_sym;
    case TokenKind::Label: return "on_label"_sym;
    case TokenKind::Integer: return "on_int"_sym;
    case TokenKind::Float: return "on_float"_sym;
    case TokenKind::Character: return "on_CHAR"_sym;
    case TokenKind::StringBegin: return "on_tstring_beg"_sym;
    case TokenKind::CommandBegin: return "on_backtick"_sym;
    case TokenKind::SymbolBegin: return "on_symbeg"_sym;
    case TokenKind::RegexpBegin: return "on_regexp_beg"_sym;
    case TokenKind::WordsBegin: return text[1] == 'w' ? "on_qwords_beg"_sym : "on_words_beg"_sym;
    case TokenKind::SymbolsBegin: return text[1] == 'i' ? "on_qsymbols_beg"_sym : "on_symbols_beg"_sym;
    case TokenKind::StringContent: return "on_tstring_content"_sym;
    case TokenKind::WordSeparator: return "on_words_sep"_sym;
    case TokenKind::InterpolationBegin: return "on_embexpr_beg"_sym;
    case TokenKind::InterpolationEnd: return "on_embexpr_end"_sym;
    case TokenKind::InterpolatedVariable: return "on_embvar"_sym;
    case TokenKind::StringEnd:
      return open_literals_.back() == TokenKind::RegexpBegin ? "on_regexp_end"_sym : "on_tstring_end"_sym;
    case TokenKind::LabelEnd: return "on_label_end"_sym;
    case TokenKind::LeftParenthesis: return "on_lparen"_sym;
    case TokenKind::RightParenthesis: return "on_rparen"_sym;
    case TokenKind::ArrayBracket:
    case TokenKind::IndexBracket: return "on_lbracket"_sym;
    case TokenKind::RightBracket: return "on_rbracket"_sym;
    case TokenKind::LeftBrace: return token.has(Token::OfLambda) ? "on_tlambeg"_sym : "on_lbrace"_sym;
    case TokenKind::RightBrace: return "on_rbrace"_sym;
    case TokenKind::Dot: return "on_period"_sym;
    case TokenKind::Arrow: return "on_tlambda"_sym;
    default: return text == ":" && token.kind == TokenKind::Invalid ? "on_symbeg"_sym : "on_op"_sym;
  }
}

}  // namespace carmine
