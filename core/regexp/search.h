#pragma once

#include "core/regexp/regexp.h"

namespace carmine {

class Matcher;

// Looks for a Regexp, or a plain String, in one subject any number of times. It makes no object unless asked to,
// and leaves `$~` alone. Offsets are in bytes, and lie at the start of a character.
class Search {
 public:
  // Raises if the two do not suit each other. `subject` must not change while this is in use.
  Search(Context& cx, Value pattern, String& subject);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() = default;

  // These leave the groups as they were if they find nothing.
  bool find(size_t from) { return run(from, from, false); }
  bool find_at(size_t offset) { return run(offset, offset, true); }
  // The last match that starts at or before `from`.
  bool find_backward(size_t from);
  // The first match, and then each that follows the one before.
  bool find_next();

  String& subject() const { return *subject_; }
  Value pattern() const { return pattern_; }
  std::span<const GroupSpan> groups() const { return {groups_, group_count_}; }
  GroupSpan whole() const { return groups_[0]; }
  // A new String, or nil.
  Value group(size_t index) const { return text_of(cx_, *subject_, groups_[index]); }
  // Of the latest match. Null if there has been none.
  MatchData* match_data() const;
  // Sets `$~` to that.
  MatchData* publish() const;

 private:
  static constexpr size_t most_inline_groups = 12;

  bool run(size_t from, size_t search_start, bool is_anchored);
  bool found_string_at(size_t offset);

  Context& cx_;
  Value pattern_;
  String* subject_;
  Matcher* matcher_ = nullptr;  // Null for a String.

  double timeout_ = 0;
  size_t group_count_ = 1;
  bool has_matched_ = false;
  GroupSpan* groups_ = inline_groups_;
  GroupSpan inline_groups_[most_inline_groups];
};

// A Regexp as it is, and otherwise a String, by `to_str`. Raises TypeError.
Value to_pattern(Context& cx, Value value);
// `Regexp.timeout` in seconds, or 0.
double& default_regexp_timeout(Context& cx);

// The group that a name stands for: of several, the last that matched. Raises IndexError if there is none.
size_t group_named(Context& cx, Value pattern, std::span<const GroupSpan> groups, std::string_view name);

}  // namespace carmine
