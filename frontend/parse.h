#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/ast.h"
#include "frontend/diagnostic.h"
#include "frontend/lexer/token.h"
#include "frontend/line_loop.h"
#include "support/arena.h"
#include "support/encoding.h"

namespace carmine {

// Past these, the source is a syntax error.
inline constexpr size_t longest_source = size_t{1} << 30;
inline constexpr int deepest_nesting = 2000;

// A scope around code given to `eval`. A variable's index is its slot.
struct OuterScope {
  Scope::Kind kind;
  std::vector<std::string_view> variables;
};

struct ParseOptions {
  int first_line = 1;
  std::vector<OuterScope> outer_scopes = {};  // Outermost first; empty for a file.
  uintptr_t stack_limit = 0;  // Nesting that takes the machine stack below this address is an error too.
  bool keeps_tokens = false;
  bool is_one_liner = false;           // Given with -e, where fewer things earn a warning.
  Encoding encoding = Encoding::Utf8;  // Unless a magic comment names another.
  std::optional<LineLoop> line_loop = {};
};

// A parsed program. It points into the text, which must outlive it. After an error, parts of the tree are missing.
struct SyntaxTree {
  explicit SyntaxTree(std::string_view text, const ParseOptions& options = {});

  bool valid() const { return diagnostics.errors().empty(); }

  Source source;
  Arena arena;
  Diagnostics diagnostics;
  Scope* scope = nullptr;
  Node* body = nullptr;                    // Null if there is no code.
  std::vector<AtStartNode*> start_blocks;  // The BEGIN blocks in it, in the order in which they run.
  std::vector<SourceRange> comments;       // From `#` to the end of the line, or from `=begin` to `=end`.
  std::vector<Token> tokens;               // If asked for: all the text, in the order in which it was read.
  Encoding encoding;
  uint32_t method_count = 0;
  std::optional<bool> frozen_string_literals;
  std::optional<uint32_t> data_offset;  // Just after `__END__`.
};

// One line per token. The tree must have kept them.
std::string dump_tokens(const SyntaxTree& tree);

}  // namespace carmine
