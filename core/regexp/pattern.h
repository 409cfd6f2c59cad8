#pragma once

#include <memory>
#include <vector>

#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// A parsed source, with the matchers that have been compiled from it so far. Equal Regexps may share one.
class Pattern {
 public:
  // Its tree tells of any error. `options` are Regexp's.
  static Pattern& parse(Context& cx, String& source, Encoding encoding, unsigned options);

  // All but its root, which is far larger than the source, and so is dropped when another pattern is parsed.
  const regexp::Tree& tree() const { return tree_; }
  const regexp::Tree& whole_tree();
  // Group 0 included.
  size_t group_count() const { return tree_.group_count + 1; }
  // Null if no group has the name.
  const regexp::GroupName* find_name(std::string_view name) const;

  // For valid text in `encoding`. Text that is all ASCII counts as US-ASCII.
  Matcher& matcher_for(Context& cx, Encoding encoding) {
    for (const Compiled& compiled : matchers_)
      if (compiled.encoding == encoding) return *compiled.matcher;
    return compile(cx, encoding);
  }

 private:
  struct Compiled {
    Encoding encoding;
    std::unique_ptr<Matcher> matcher;
  };

  Matcher& compile(Context& cx, Encoding encoding);

  void drop_root();

  std::string source_;
  regexp::ParseOptions options_;
  Encoding encoding_ = Encoding::UsAscii;
  bool has_root_ = true;
  regexp::Tree tree_;
  std::vector<Compiled> matchers_;
};

}  // namespace carmine
