#pragma once

#include <optional>
#include <span>

#include "vm/objects/string.h"

namespace carmine {

class Pattern;
struct Array;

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
  bool operator==(const GroupSpan&) const = default;

  int64_t begin;
  int64_t end;
};

// A new String, or nil.
inline Value text_of(Context& cx, String& subject, GroupSpan span) {
  return span.matched() ? subject.substring(cx, span.begin, span.length()) : nil;
}

// Never changes once a program can see it.
struct MatchData : NativeObject<MatchData> {
  static constexpr std::string_view type_name = "MatchData";

  static MatchData& create(Context& cx, Value pattern, String& subject, std::span<const GroupSpan> groups);

  // Group 0, the whole match, included.
  size_t size() const { return size_; }
  GroupSpan span(size_t index) const { return spans()[index]; }
  std::span<const GroupSpan> spans() const { return {spans_, size_}; }

  // A new String, or nil if there is no such group or it took no part.
  Value group(Context& cx, size_t index) const { return index < size_ ? text_of(cx, *subject, span(index)) : nil; }
  // Of a name (IndexError if there is none), or of a number, which counts from the end if it is negative.
  // Nothing if that number is out of range.
  std::optional<size_t> group_index(Context& cx, Value number_or_name) const;
  String& pre_match(Context& cx) const { return subject->substring(cx, 0, span(0).begin); }
  String& post_match(Context& cx) const { return subject->substring(cx, span(0).end, subject->size() - span(0).end); }

  Value pattern;                      // A Regexp, or the String that was searched for.
  String* subject = nullptr;          // Frozen.
  const GroupSpan* spans_ = nullptr;  // They follow the object, unless it is a copy.
  size_t size_ = 0;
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
// Null if `$~` is nil.
MatchData* last_match(Context& cx);

// As `Regexp.escape`.
String& escape_regexp(Context& cx, String& text);
// As `Regexp#to_s` and `Regexp#inspect`.
String& regexp_to_string(Context& cx, Regexp& regexp);
String& inspect_regexp(Context& cx, String& source, unsigned options);
// Its groups' names.
Array& group_names(Context& cx, Regexp& regexp);

void define_match_data(Context& cx);
void define_matching(Context& cx);
void define_splitting(Context& cx);
void define_substitution(Context& cx);

}  // namespace carmine
