#include "core/string/editing/selectors.h"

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
  auto peek = [&, is_ascii = text.is_ascii()] {
    return is_ascii ? Character{static_cast<uint8_t>(text.data()[offset]), 1} : character_at(cx, text, offset);
  };
  auto take = [&] {
    const Character character = peek();
    offset += character.length;
    return character.code;
  };
  // A sign that ends the text is an ordinary character.
  auto accept_sign = [&](char sign) {
    if (offset == text.size()) return false;
    const Character character = peek();
    if (character.code != static_cast<uint32_t>(sign) || offset + character.length == text.size()) return false;
    offset += character.length;
    return true;
  };

  Selector selector{.is_negated = may_negate && accept_sign('^')};
  selector.spans.reserve(text.size());
  while (offset < text.size()) {
    accept_sign('\\');
    const uint32_t first = take();
    const uint32_t last = accept_sign('-') ? take() : first;
    if (last < first) raise_invalid_range(cx, first, last);
    selector.spans.push_back({first, last});
  }
  return selector;
}

bool Selector::contains(uint32_t code) const {
  return is_negated != std::ranges::any_of(spans, [&](Span span) { return code >= span.first && code <= span.last; });
}

Selection::Selection(Context& cx, String& subject, Arguments selectors) {
  bytes_.fill(true);
  for (Value each : selectors) {
    String& text = to_str(cx, each);
    common_encoding(cx, subject, text);
    Selector selector = Selector::parse(cx, text);
    decltype(bytes_) listed{};
    for (Selector::Span span : selector.spans)
      for (uint32_t code = span.first; code <= span.last && code < listed.size(); ++code) listed[code] = true;
    const bool is_negated = selector.is_negated;
    for (size_t code = 0; code < listed.size(); ++code) bytes_[code] &= listed[code] != is_negated;
    if (text.is_ascii() && !selector.is_negated)
      is_ascii_ = true;
    else
      selectors_.push_back(std::move(selector));
  }
}

bool Selection::contains_wide(uint32_t code) const {
  return !is_ascii_ &&
         std::ranges::all_of(selectors_, [&](const Selector& selector) { return selector.contains(code); });
}

bool Selection::works_on_bytes(String& subject) const {
  return has_single_byte_characters(subject) ||
         (is_ascii_ && subject.encoding() == Encoding::Utf8 && subject.is_valid());
}

}  // namespace carmine
