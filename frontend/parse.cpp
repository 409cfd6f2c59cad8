#include "frontend/parse.h"

#include <algorithm>

#include "frontend/parser/parser.h"

namespace carmine {

SyntaxTree::SyntaxTree(std::string_view text, const ParseOptions& options)
    : source(text.size() > longest_source ? "" : text, options.first_line),
      arena(std::clamp<size_t>(2 * text.size(), 1 << 10, 64 << 10)),
      encoding(options.encoding) {
  if (text.size() > longest_source) diagnostics.add(DiagnosticId::SourceTooLong, {});
  for (const OuterScope& outer : options.outer_scopes) {
    scope = &Scope::create(arena, outer.kind, scope);
    for (std::string_view name : outer.variables) scope->add(name);
    scope->forwards_all = scope->find_here("...") != nullptr;
  }
  scope = &Scope::create(arena, scope == nullptr ? Scope::Kind::Program : Scope::Kind::Eval, scope);
  Parser(*this, options).parse_program();
}

std::string dump_tokens(const SyntaxTree& tree) {
  std::string out;
  for (const Token& token : tree.tokens) {
    if (token.is_trivia()) continue;
    out += std::to_string(tree.source.line_at(token.range.begin)) + ":";
    out += std::to_string(tree.source.column_at(token.range.begin));
    out.append(" ").append(name_of(token.kind)).append(" \"");
    for (char c : tree.source.text(token.range)) out += c == '\n' ? std::string("\\n") : std::string(1, c);
    out += "\"\n";
  }
  return out;
}

}  // namespace carmine
