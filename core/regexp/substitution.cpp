// `sub`, `gsub` and `scan`.
#include "core/regexp/pattern.h"
#include "core/regexp/search.h"
#include "core/string/characters.h"
#include "support/ascii.h"
#include "vm/binding.h"

namespace carmine {
namespace {

// Goes from match to match, and builds the subject with something else in their places.
class Substitution {
 public:
  Substitution(Context& cx, Value pattern, String& subject) : search(cx, pattern, subject), cx_(cx) {}

  // Keeps the text before the current match, and skips the match itself.
  void start_replacement() {
    if (result_ == nullptr)
      result_ = &String::with_capacity(cx_, search.subject().size() + spare_room, search.subject().encoding());
    append_part(search.subject(), copied_, std::max(search.whole().begin, copied_));
    copied_ = search.whole().end;
  }

  void replace_with(String& text) {
    start_replacement();
    append_part(text, 0, static_cast<int64_t>(text.size()));
  }

  // With `\0`, `\1`, `\k<name>` and the rest filled in.
  void replace_with_template(String& text) {
    start_replacement();
    size_t copied = 0;
    for (size_t offset = 0; (offset = find_ascii(text, '\\', offset)) != not_found;) {
      const size_t unit = unit_length(text.encoding());
      const char letter = ascii_at(text, offset + unit);
      size_t end = offset + 2 * unit;
      const std::optional<GroupSpan> span =
          letter == 'k' && ascii_at(text, end) == '<' ? named_span(text, end) : span_of_letter(letter);
      if (span || letter == '\\') {
        append_part(text, copied, span ? offset : offset + unit);
        copied = end;
      }
      if (span && span->matched()) append_part(search.subject(), span->begin, span->end);
      offset = std::max(copied, offset + unit);
    }
    append_part(text, copied, text.size());
  }

  // Null if nothing was replaced. It sets `$~`.
  String* finish() {
    search.publish();
    if (result_ != nullptr) append_part(search.subject(), copied_, search.subject().size());
    return result_;
  }

  Search search;

 private:
  static constexpr size_t spare_room = 16;

  static char ascii_at(String& text, size_t offset) {
    const std::string_view rest = text.view().substr(std::min(offset, text.size()));
    const size_t unit = unit_length(text.encoding());
    if (rest.empty() || character_length(text.encoding(), rest) != unit) return 0;
    const uint32_t code = decode_character(text.encoding(), rest.substr(0, unit));
    return code < 0x80 ? static_cast<char>(code) : 0;
  }

  static size_t find_ascii(String& text, char wanted, size_t offset) {
    if (text.encoding() <= Encoding::UsAscii) return text.view().find(wanted, offset);
    for (; offset < text.size(); offset += character_length_at(text, offset))
      if (ascii_at(text, offset) == wanted) return offset;
    return not_found;
  }

  // `offset` is at the `<`, and moves past the `>`.
  GroupSpan named_span(String& text, size_t& offset) {
    const size_t unit = unit_length(text.encoding());
    const size_t closing = find_ascii(text, '>', offset);
    if (closing == not_found) raise(cx_, Builtin::RuntimeError, "invalid group name reference format");
    const std::string_view name = text.view().substr(offset + unit, closing - offset - unit);
    offset = closing + unit;
    return search.groups()[group_named(cx_, search.pattern(), search.groups(), name)];
  }

  std::optional<GroupSpan> span_of_letter(char letter) const {
    constexpr GroupSpan nothing{-1, -1};
    const std::span<const GroupSpan> groups = search.groups();
    if (letter == '0' || letter == '&') return groups[0];
    if (letter == '`') return GroupSpan{0, groups[0].begin};
    if (letter == '\'') return GroupSpan{groups[0].end, static_cast<int64_t>(search.subject().size())};
    if (letter == '+') {
      size_t index = groups.size() - 1;
      while (index > 0 && !groups[index].matched()) --index;
      return index > 0 ? groups[index] : nothing;
    }
    if (!ascii::is_digit(letter)) return std::nullopt;
    const size_t index = letter - '0';
    return index < groups.size() && search.pattern().as<Regexp>().pattern->tree().names.empty() ? groups[index]
                                                                                                : nothing;
  }

  void append_part(String& text, int64_t begin, int64_t end) {
    if (begin == end) return;
    if (text.encoding() != result_->encoding() && !(text.is_ascii() && is_ascii_compatible(result_->encoding())))
      return result_->append(cx_, text.substring(cx_, begin, end - begin));
    result_->append_bytes(cx_, text.view().substr(begin, end - begin),
                          text.known_code_range() == CodeRange::Ascii ? CodeRange::Ascii : CodeRange::Unknown);
  }

  Context& cx_;
  String* result_ = nullptr;
  int64_t copied_ = 0;
};

// Malformed text could match part of a character, so it is refused, as it would be for a Regexp's source.
Value to_valid_pattern(Context& cx, Value value) {
  const Value pattern = to_pattern(cx, value);
  if (pattern.is<String>() && !pattern.as<String>().is_valid()) Regexp::create(cx, pattern.as<String>());
  return pattern;
}

// Null if nothing matched.
String* substitute(Context& cx, Value /*self*/, String& subject, Value pattern, Value replacement, bool is_global) {
  Hash* table = replacement.is<String>() ? nullptr : try_to_hash(cx, replacement);
  String* text = table == nullptr ? &to_str(cx, replacement) : nullptr;
  const Value wanted = to_valid_pattern(cx, pattern);
  Substitution substitution(cx, wanted, table != nullptr ? subject.frozen_copy(cx) : subject);
  const bool is_plain = text != nullptr && !text->view().contains('\\');
  if (is_plain) text->code_range();
  for (bool goes_on = true; goes_on && substitution.search.find_next(); goes_on = is_global) {
    if (table != nullptr) {
      substitution.replace_with(stringify(cx, table->get(cx, substitution.search.group(0))));
    } else if (is_plain) {
      substitution.replace_with(*text);
    } else {
      substitution.replace_with_template(*text);
    }
  }
  return substitution.finish();
}

// A Substitution that the prelude holds while it yields.
struct Walk : NativeObject<Walk> {
  static constexpr std::string_view type_name = "Walk";

  void check_unchanged(Context& cx) const {
    if (original->size() != substitution->search.subject().size()) raise(cx, Builtin::RuntimeError, "string modified");
  }

  String* original;
  std::optional<Substitution> substitution;
};

Walk& start_walk(Context& cx, Value /*self*/, String& subject, Value pattern) {
  const Value wanted = to_valid_pattern(cx, pattern);
  auto& walk = create_object<Walk>(cx, cx.builtin(Builtin::BasicObject));
  walk.original = &subject;
  subject.code_range();
  walk.substitution.emplace(cx, wanted.is<String>() ? wanted.as<String>().frozen_copy(cx) : wanted,
                            subject.frozen_copy(cx));
  return walk;
}

// The text of the next match, or nil. It sets `$~` if there is one.
Value next_match(Context& cx, Value /*self*/, Walk& walk) {
  walk.check_unchanged(cx);
  Search& search = walk.substitution->search;
  return search.find_next() ? search.publish()->group(cx, 0) : nil;
}

void replace_match(Context& cx, Value /*self*/, Walk& walk, Value replacement) {
  String& text = stringify(cx, replacement);
  walk.check_unchanged(cx);
  walk.substitution->replace_with(text);
}

String* finish_walk(Context& /*cx*/, Value /*self*/, Walk& walk) { return walk.substitution->finish(); }

String& result_or_copy(Context& cx, Value /*self*/, String& subject, String* result) {
  return result != nullptr ? *result : subject.duplicate(cx);
}

String* assign_result(Context& cx, Value /*self*/, String& subject, String* result) {
  if (result == nullptr) return nullptr;
  subject.assign(cx, *result);
  return &subject;
}

// The match, or an Array of its groups if it has any.
Value scanned(Context& cx, const Search& search) {
  if (search.groups().size() == 1) return search.group(0);
  Array& groups = Array::with_capacity(cx, search.groups().size() - 1);
  for (size_t i = 1; i < search.groups().size(); ++i) groups.push(cx, search.group(i));
  return groups;
}

Array& scan(Context& cx, Value /*self*/, String& subject, Value pattern) {
  Search search(cx, to_valid_pattern(cx, pattern), subject);
  if (!subject.is_valid()) raise_invalid_bytes(cx, subject.encoding());
  Array& results = Array::create(cx);
  while (search.find_next()) results.push(cx, scanned(cx, search));
  search.publish();
  return results;
}

Value scan_next(Context& cx, Value /*self*/, Walk& walk) {
  walk.check_unchanged(cx);
  Search& search = walk.substitution->search;
  const bool found = search.find_next();
  search.publish();
  return found ? scanned(cx, search) : nil;
}

constexpr MethodDefinition primitives[] = {
    method<substitute>("regexp_substitute"),       method<start_walk>("regexp_start_walk"),
    method<next_match>("regexp_next_match"),       method<replace_match>("regexp_replace_match"),
    method<finish_walk>("regexp_finish_walk"),     method<result_or_copy>("regexp_result_or_copy"),
    method<assign_result>("regexp_assign_result"), method<scan>("regexp_scan"),
    method<scan_next>("regexp_scan_next"),
};

}  // namespace

void define_substitution(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
