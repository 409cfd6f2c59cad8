#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/encoding.h"

// Ruby's regular expressions as trees. Options, escapes and group names are resolved, so a matcher sees none of them.
namespace carmine::regexp {

enum class Kind : uint8_t {
  Character,      // a          `code`
  Any,            // .          `matches_newline`
  Set,            // [a-z\d]    The union of its children, which may be the next three and Sets.
  Range,          // a-z        `code` to `last_code`
  Property,       // \d \p{L}   `name`, `is_ascii_only`
  Intersection,   // [a&&b]     Of Sets.
  Anchor,         // ^ \b       `anchor`, `is_ascii_only`
  Sequence,       // ab
  Alternation,    // a|b
  Repeat,         // a*?        `least`, `most`, `is_lazy`
  Capture,        // (a)        `group`
  Atomic,         // (?>a) a++
  LookAhead,      // (?=a)
  LookBehind,     // (?<=a)     Each child is an alternative, `least` characters long.
  Absent,         // (?~a)
  BackReference,  // \1         `groups`, `level`
  Call,           // \g<1>      `group`
  Conditional,    // (?(1)a|b)  `groups`, and two children
  LineBreak,      // \R
  Grapheme,       // \X
  Keep,           // \K
};

enum class Anchor : uint8_t { LineStart, LineEnd, TextStart, TextEnd, LastLineEnd, SearchStart, WordBoundary };

inline constexpr int unbounded = -1;

struct Node {
  const Node& child() const { return children.front(); }

  Kind kind = Kind::Sequence;
  Anchor anchor = Anchor::LineStart;
  bool is_negated = false;  // A Set, Property, word boundary or look-around.
  bool ignores_case = false;
  bool is_ascii_only = false;
  bool matches_newline = false;
  bool is_lazy = false;
  uint32_t code = 0;  // In the tree's encoding.
  uint32_t last_code = 0;
  int least = 0;
  int most = 0;
  int group = 0;
  std::optional<int> level;
  std::string name;         // A property's is in lower case, without spaces, hyphens and underscores.
  std::vector<int> groups;  // A name may stand for several.
  std::vector<Node> children;
};

struct GroupName {
  std::string name;
  std::vector<int> groups;
};

struct ParseOptions {
  bool ignores_case = false;
  bool is_extended = false;
  bool is_multiline = false;
  int most_depth = 1000;
};

struct Tree {
  Node root;
  int group_count = 0;
  int depth = 0;
  std::vector<GroupName> names;
  // The encoding that its characters outside ASCII, or its properties, tie it to.
  std::optional<Encoding> fixed_encoding;
  bool has_back_references = false;
  bool has_calls = false;
  bool ignores_case = false;  // In any part.
  std::vector<std::string> warnings;
  std::string error;  // If it is not empty, the rest means nothing.
};

Tree parse(std::string_view source, Encoding encoding, const ParseOptions& options = {});

}  // namespace carmine::regexp
