#pragma once

#include <optional>
#include <span>

#include "vm/objects/string.h"

namespace carmine {

class Pattern;

// `value.is<Regexp>()` tells whether a value is one.
struct Regexp : NativeObject<Regexp> {
  static constexpr std::string_view type_name = "Regexp";

  enum Option : uint8_t { IgnoreCase = 1, Extended = 2, Multiline = 4, FixedEncoding = 16, NoEncoding = 32 };

  // Raises RegexpError if `source` is no pattern.
  static Regexp& create(Context& cx, String& source, unsigned options = 0);
  void initialize(Context& cx, String& text, unsigned wanted_options);
  void check_initialized(Context& cx) const;

  bool has(Option option) const { return (options & option) != 0; }

  String* source = nullptr;  // Frozen. Null until it is initialised.
  Pattern* pattern = nullptr;
  double timeout = 0;  // In seconds, or 0 for `Regexp.timeout`.
  Encoding encoding = Encoding::Binary;
  uint8_t options = 0;
};

// The byte offsets of a group, which are -1 if it took no part in the match.
struct GroupSpan {
  bool matched() const { return begin >= 0; }
  size_t length() const { return end - begin; }

  int64_t begin;
  int64_t end;
};

// Never changes once a program can see it.
struct MatchData : NativeObject<MatchData> {
  static constexpr std::string_view type_name = "MatchData";

  // Group 0, the whole match, included.
  size_t size() const { return size_; }
  GroupSpan span(size_t index) const { return spans()[index]; }
  std::span<GroupSpan> spans() const { return {reinterpret_cast<GroupSpan*>(const_cast<MatchData*>(this) + 1), size_}; }

  // A new String, or nil if there is no such group or it took no part.
  Value group(Context& cx, size_t index) const;
  // Of a name (IndexError if there is none), or of a number, which counts from the end if it is negative.
  // Nothing if that number is out of range.
  std::optional<size_t> group_index(Context& cx, Value number_or_name) const;
  String& pre_match(Context& cx) const { return subject->substring(cx, 0, span(0).begin); }
  String& post_match(Context& cx) const { return subject->substring(cx, span(0).end, subject->size() - span(0).end); }

  Value pattern;    // A Regexp, or the String that was searched for.
  String* subject;  // Frozen.
  size_t size_;
};

// Each of these sets `$~` to what it returns, which is null if there is no match. `offset` is in bytes, at most the
// subject's size, and at the start of a character. They raise if the subject is broken or its encoding does not suit.
MatchData* search_forward(Context& cx, Regexp& regexp, String& subject, size_t offset = 0);
// The last match that starts at or before `offset`.
MatchData* search_backward(Context& cx, Regexp& regexp, String& subject, size_t offset);
// A match that starts just there.
MatchData* match_at(Context& cx, Regexp& regexp, String& subject, size_t offset = 0);

// As `match?`: it leaves `$~` alone.
bool has_match(Context& cx, Regexp& regexp, String& subject, size_t offset = 0);
void set_last_match(Context& cx, MatchData* match);

}  // namespace carmine
