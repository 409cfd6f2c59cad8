#include "frontend/parse.h"

#include "frontend/parser/parser.h"

namespace carmine {

SyntaxTree::SyntaxTree(std::string_view text, const ParseOptions& options) : source(text, options.first_line) {
  for (const OuterScope& outer : options.outer_scopes) {
    scope = &scopes.emplace_back(outer.kind, scope);
    for (std::string_view name : outer.variables) scope->add(name);
    scope->forwards_all = scope->find_here("...") != nullptr;
  }
  scope = &scopes.emplace_back(scope == nullptr ? Scope::Kind::Program : Scope::Kind::Eval, scope);
  Parser(*this, options).parse_program();
}

std::string dump_tokens(const SyntaxTree& tree) {
  std::string out;
  for (const Token& token : tree.tokens) {
    const int line = tree.source.line_at(token.range.begin);
    out += std::to_string(line) + ":" + std::to_string(token.range.begin - tree.source.line_range(line).begin);
    out.append(" ").append(name_of(token.kind)).append(" \"");
    for (char c : tree.source.text(token.range)) out += c == '\n' ? std::string("\\n") : std::string(1, c);
    out += "\"\n";
  }
  return out;
}

}  // namespace carmine
