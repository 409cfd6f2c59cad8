#pragma once

#include <array>
#include <vector>

#include "core/string/string.h"

namespace carmine {

// An argument of `tr`, `count` and the like, such as "^a-z_".
struct Selector {
  struct Span {
    uint32_t first;
    uint32_t last;
  };

  static Selector parse(Context& cx, String& text, bool may_negate = true);
  bool contains(uint32_t code) const;

  bool is_negated = false;
  std::vector<Span> spans;
};

// The characters that each of some selectors contains.
class Selection {
 public:
  // The selectors must be compatible with `subject`. With none, it holds every character.
  Selection(Context& cx, String& subject, Arguments selectors);

  bool contains(uint32_t code) const { return code < bytes_.size() ? bytes_[code] : contains_wide(code); }
  // Whether a byte of the subject can be looked up as if it were a character.
  bool works_on_bytes(String& subject) const;

 private:
  bool contains_wide(uint32_t code) const;

  std::array<bool, 256> bytes_;
  bool is_ascii_ = false;
  std::vector<Selector> selectors_;  // Those that reach beyond ASCII.
};

}  // namespace carmine
