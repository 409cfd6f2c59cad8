#include "frontend/lexer/magic_comments.h"

#include <algorithm>
#include <optional>

#include "support/ascii.h"

namespace carmine {
namespace {

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate predicate) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, predicate));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

bool is_separator(char c) { return ascii::is_space(c) || c == '\'' || c == '"' || c == ':' || c == ';'; }
bool same_letter(char written, char wanted) { return (written == '-' ? '_' : ascii::to_lower(written)) == wanted; }

std::optional<MagicComment> take_pair(std::string_view& text) {
  take_while(text, is_separator);
  const std::string_view key = take_while(text, [](char c) { return !is_separator(c); });
  take_while(text, ascii::is_space);
  if (!take(text, ':')) return std::nullopt;
  take_while(text, ascii::is_space);
  const bool quoted = take(text, '"');
  const std::string_view value =
      take_while(text, [&](char c) { return c != '"' && (quoted || (c != ';' && !ascii::is_space(c))); });
  if (quoted) take(text, '"');
  take_while(text, ascii::is_space);
  return quoted || !value.empty() ? std::optional(MagicComment{key, value}) : std::nullopt;
}

}  // namespace

bool MagicComment::is(std::string_view name) const { return std::ranges::equal(key, name, same_letter); }

std::vector<MagicComment> magic_comments_in(std::string_view comment) {
  constexpr std::string_view marker = "-*-";
  std::vector<MagicComment> pairs;
  if (!comment.contains(':')) return pairs;
  const size_t opening = comment.find(marker);
  if (opening == std::string_view::npos) {
    comment.remove_prefix(1);
    if (const std::optional<MagicComment> pair = take_pair(comment); pair && comment.empty()) pairs.push_back(*pair);
    return pairs;
  }
  comment.remove_prefix(opening + marker.size());
  const size_t closing = comment.find(marker);
  for (comment = comment.substr(0, closing); closing != std::string_view::npos && !comment.empty();)
    if (const std::optional<MagicComment> pair = take_pair(comment)) pairs.push_back(*pair);
  return pairs;
}

std::string_view encoding_named_in(std::string_view comment) {
  for (;;) {
    const auto found = std::ranges::search(comment, std::string_view("coding"), same_letter);
    if (found.empty()) return {};
    comment = {found.end(), comment.end()};
    take_while(comment, ascii::is_space);
    if (take(comment, ':') || take(comment, '=')) break;
  }
  take_while(comment, [](char c) { return ascii::is_space(c) || c == '"'; });
  std::string_view name = take_while(comment, [](char c) { return ascii::continues_name(c) || c == '-'; });
  for (const std::string_view line_ending : {"-unix", "-dos", "-mac"})  // Emacs adds these.
    if (name.ends_with(line_ending) && !ascii::equal_ignoring_case(name, "utf8-mac") &&
        !ascii::equal_ignoring_case(name, "utf-8-mac"))
      name.remove_suffix(line_ending.size());
  return name;
}

}  // namespace carmine
