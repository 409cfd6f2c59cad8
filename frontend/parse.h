#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "frontend/ast.h"
#include "frontend/diagnostic.h"
#include "frontend/lexer/lexer.h"
#include "support/arena.h"
#include "support/encoding.h"

namespace carmine {

// A scope around code given to `eval`. A variable's index is its slot.
struct OuterScope {
  Scope::Kind kind;
  std::vector<std::string_view> variables;
};

struct ParseOptions {
  int first_line = 1;
  std::vector<OuterScope> outer_scopes;  // Outermost first; empty for a file.
  uintptr_t stack_limit = 0;             // Nesting that takes the machine stack below this address is an error.
  bool keeps_tokens = false;
  Encoding encoding = Encoding::Utf8;  // Unless a magic comment names another.
};

// A parsed program. It points into the text, which must outlive it. The tree is whole only if there is no error.
struct SyntaxTree {
  SyntaxTree(std::string_view text, const ParseOptions& options);

  bool valid() const { return diagnostics.errors().empty(); }

  Source source;
  Arena arena;
  std::deque<Scope> scopes;
  Diagnostics diagnostics;
  SourceTraits traits;
  std::vector<Token> tokens;
  Scope* scope = nullptr;
  Node* body = nullptr;
};

// One line per token. The tree must have kept them.
std::string dump_tokens(const SyntaxTree& tree);

}  // namespace carmine
