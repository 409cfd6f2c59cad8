// Finding text or a pattern in a string.
#include <algorithm>

#include "core/regexp/regexp.h"
#include "core/string/string.h"

namespace carmine {
namespace {

enum class Direction : uint8_t { Forward, Backward };
enum class Measure : uint8_t { Characters, Bytes };

// The byte offset at which a search starts, or `not_found` if `position` rules out any match.
size_t starting_offset(Context& cx, String& string, int64_t position, Direction direction, Measure measure) {
  if (position < 0)
    position += static_cast<int64_t>(measure == Measure::Bytes ? string.size() : character_count(cx, string));
  if (position < 0) return not_found;
  const size_t offset = measure == Measure::Bytes ? position : byte_offset_of(cx, string, position);
  if (offset > string.size()) return direction == Direction::Forward ? not_found : string.size();
  if (measure == Measure::Bytes) require_character_boundary(cx, string, offset);
  return offset;
}

size_t find_text(Context& cx, String& string, String& text, size_t offset, Direction direction) {
  if (string.encoding() != text.encoding()) common_encoding(cx, string, text);
  if (!text.is_valid()) return not_found;
  return direction == Direction::Forward ? find_substring(string, text, offset)
                                         : find_last_substring(string, text, offset);
}

size_t find_pattern(Context& cx, String& string, Regexp& regexp, size_t offset, Direction direction) {
  if (offset == not_found) {
    set_last_match(cx, nullptr);
    return not_found;
  }
  const MatchData* match = direction == Direction::Forward ? search_forward(cx, regexp, string, offset)
                                                           : search_backward(cx, regexp, string, offset);
  return match != nullptr ? match->span(0).begin : not_found;
}

template <Direction Way, Measure In>
std::optional<size_t> index(Context& cx, String& self, Value target, std::optional<int64_t> position) {
  auto* regexp = target.try_as<Regexp>();
  String* text = regexp == nullptr ? &to_str(cx, target) : nullptr;
  size_t offset = position                    ? starting_offset(cx, self, *position, Way, In)
                  : Way == Direction::Forward ? 0
                                              : self.size();
  if (regexp != nullptr)
    offset = find_pattern(cx, self, *regexp, offset, Way);
  else if (offset != not_found)
    offset = find_text(cx, self, *text, offset, Way);
  if (offset == not_found) return std::nullopt;
  return In == Measure::Bytes ? offset : character_index_of(cx, self, offset);
}

bool includes(Context& cx, String& self, String& text) {
  return find_text(cx, self, text, 0, Direction::Forward) != not_found;
}

constexpr MethodDefinition methods[] = {
    method<index<Direction::Forward, Measure::Characters>>("index"),
    method<index<Direction::Backward, Measure::Characters>>("rindex"),
    method<index<Direction::Forward, Measure::Bytes>>("byteindex"),
    method<index<Direction::Backward, Measure::Bytes>>("byterindex"),
    method<includes>("include?"),
    method<starts_with_any>("start_with?"),
    method<ends_with_any>("end_with?"),
};

}  // namespace

bool starts_with_any(Context& cx, String& string, Arguments prefixes) {
  return std::ranges::any_of(prefixes, [&](Value each) {
    if (auto* regexp = each.try_as<Regexp>()) return match_at(cx, *regexp, string) != nullptr;
    String& prefix = to_str(cx, each);
    if (string.encoding() != prefix.encoding()) common_encoding(cx, string, prefix);
    return string.view().starts_with(prefix.view()) && is_character_boundary(string, prefix.size());
  });
}

bool ends_with_any(Context& cx, String& string, Arguments suffixes) {
  return std::ranges::any_of(suffixes, [&](Value each) {
    String& suffix = to_str(cx, each);
    if (string.encoding() != suffix.encoding()) common_encoding(cx, string, suffix);
    return string.view().ends_with(suffix.view()) && is_character_boundary(string, string.size() - suffix.size());
  });
}

void define_string_searching(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
