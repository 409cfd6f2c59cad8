#include "core/string/editing/character_set.h"

#include <algorithm>

namespace carmine {
namespace {

[[noreturn]] void raise_invalid_range(Context& cx, uint32_t first, uint32_t last) {
  if (first >= 0x80) raise(cx, Builtin::ArgumentError, "invalid range in string transliteration");
  const char range[] = {static_cast<char>(first), '-', static_cast<char>(last)};
  raise(cx, Builtin::ArgumentError, "invalid range \"", std::string_view(range, 3), "\" in string transliteration");
}

}  // namespace

Selector Selector::parse(Context& cx, String& text, bool may_negate) {
  size_t offset = 0;
  auto take = [&] {
    const Character character = character_at(cx, text, offset);
    offset += character.length;
    return character.code;
  };
  // A sign that ends the text is an ordinary character.
  auto accept_sign = [&](char sign) {
    if (offset == text.size()) return false;
    const Character character = character_at(cx, text, offset);
    if (character.code != static_cast<uint32_t>(sign) || offset + character.length == text.size()) return false;
    offset += character.length;
    return true;
  };
  auto take_escaped = [&]() -> uint32_t {
    const uint32_t code = character_at(cx, text, offset).code;
    return code == '\\' || code == '-' || code == '^' ? take() : '\\';
  };

  Selector selector{.is_negated = may_negate && accept_sign('^')};
  selector.spans.reserve(text.size());
  while (offset < text.size()) {
    const uint32_t first = accept_sign('\\') ? take_escaped() : take();
    const uint32_t last = accept_sign('-') ? take() : first;
    if (last < first) raise_invalid_range(cx, first, last);
    selector.spans.push_back({first, last});
  }
  return selector;
}

bool Selector::contains(uint32_t code) const {
  return is_negated != std::ranges::any_of(spans, [&](Span span) { return code >= span.first && code <= span.last; });
}

CharacterSet::CharacterSet(Context& cx, String& subject, Arguments selectors) {
  bytes_.set();
  for (Value each : selectors) {
    String& text = to_str(cx, each);
    common_encoding(cx, subject, text);
    const Selector& selector = selectors_.emplace_back(Selector::parse(cx, text));
    std::bitset<256> listed;
    for (Selector::Span span : selector.spans)
      for (uint32_t code = span.first; code <= span.last && code < listed.size(); ++code) listed[code] = true;
    bytes_ &= selector.is_negated ? ~listed : listed;
  }
}

bool CharacterSet::contains_wide(uint32_t code) const {
  return std::ranges::all_of(selectors_, [&](const Selector& selector) { return selector.contains(code); });
}

bool CharacterSet::works_on_bytes(String& subject) const {
  auto is_ascii = [](const Selector& selector) {
    return !selector.is_negated && std::ranges::all_of(selector.spans, [](auto span) { return span.last < 0x80; });
  };
  if (has_single_byte_characters(subject)) return true;
  return subject.encoding() == Encoding::Utf8 && subject.is_valid() && std::ranges::any_of(selectors_, is_ascii);
}

}  // namespace carmine
