#pragma once

#include <string_view>
#include <vector>

namespace carmine {

struct MagicComment {
  // Ignoring case, and taking `-` for `_`.
  bool is(std::string_view name) const;

  std::string_view key;
  std::string_view value;
};

// Those of a comment that is only `# key: value`, or that holds `-*- key: value; key: value -*-`.
std::vector<MagicComment> magic_comments_in(std::string_view comment);
// The name after `coding:` or `coding=`, wherever that stands in the comment. Empty if there is none.
std::string_view encoding_named_in(std::string_view comment);

}  // namespace carmine
