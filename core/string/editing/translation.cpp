// `tr`, `delete`, `squeeze` and `count`.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/string/editing/editing.h"
#include "core/string/editing/selectors.h"

namespace carmine {
namespace {

constexpr uint32_t no_character = UINT32_MAX;

// Calls `visit(code, bytes)` for each character, or else for each byte.
template <typename Visit>
void for_each_unit(Context& cx, String& string, bool by_bytes, Visit visit) {
  if (by_bytes) {
    for (const char& byte : string.view()) visit(static_cast<uint8_t>(byte), std::string_view(&byte, 1));
    return;
  }
  for (size_t offset = 0; offset < string.size();) {
    const Character character = character_at(cx, string, offset);
    visit(character.code, std::string_view(string.data() + offset, character.length));
    offset += character.length;
  }
}

template <typename Keeps>
String& filtered(Context& cx, String& string, bool by_bytes, Keeps keeps) {
  String& result = String::with_capacity(cx, string.size(), string.encoding());
  char* out = result.mutable_data(cx);
  for_each_unit(cx, string, by_bytes, [&](uint32_t code, std::string_view bytes) {
    copy_bytes(out, bytes);
    out += static_cast<size_t>(keeps(code)) * bytes.size();
  });
  result.resize(cx, out - result.data());
  if (string.is_ascii()) result.set_code_range(CodeRange::Ascii);
  return result;
}

// The byte that stands for `text` in `subject`, if `text` is one ASCII character and can be sought as a byte.
std::optional<char> lone_byte(String& subject, Value text) {
  auto* string = text.try_as<String>();
  if (string == nullptr || string->size() != 1 || !string->is_ascii()) return std::nullopt;
  if (subject.encoding() > Encoding::UsAscii) return std::nullopt;
  return string->data()[0];
}

std::optional<char> lone_byte(String& subject, Arguments selectors) {
  return selectors.size() == 1 ? lone_byte(subject, selectors[0]) : std::nullopt;
}

String& deleted(Context& cx, String& self, Arguments selectors) {
  if (selectors.empty()) raise_arity_error(cx, 0, 1, unlimited);
  if (self.empty()) return self.duplicate(cx);
  if (const std::optional<char> byte = lone_byte(self, selectors); byte && self.is_valid())
    return filtered(cx, self, true,
                    [unwanted = static_cast<uint8_t>(*byte)](uint32_t code) { return code != unwanted; });
  const Selection set(cx, self, selectors);
  return filtered(cx, self, set.works_on_bytes(self), [&](uint32_t code) { return !set.contains(code); });
}

// Runs are rare in most text, so it copies a word at once unless that has one.
String& squeezed_byte(Context& cx, String& self, char wanted) {
  constexpr size_t stretch = sizeof(uint64_t);
  constexpr uint64_t each = 0x0101010101010101;
  const uint64_t pattern = static_cast<uint8_t>(wanted) * each;
  const std::string_view text = self.view();
  String& result = String::with_capacity(cx, text.size(), self.encoding());
  char* out = result.mutable_data(cx);
  auto has_run = [&](const char* bytes) {
    const uint64_t zero_if_doubled =
        (load_bytes<uint64_t>(bytes) ^ pattern) | (load_bytes<uint64_t>(bytes + 1) ^ pattern);
    return ((zero_if_doubled - each) & ~zero_if_doubled & 0x80 * each) != 0;
  };
  for (size_t start = 0; start + 1 < text.size(); start += stretch) {
    if (start + stretch < text.size() && !has_run(text.data() + start)) {
      std::memcpy(std::exchange(out, out + stretch), text.data() + start, stretch);
      continue;
    }
    for (size_t at = start; at < std::min(start + stretch, text.size() - 1); ++at) {
      *out = text[at];
      out += static_cast<size_t>(((text[at] ^ wanted) | (text[at + 1] ^ wanted)) != 0);
    }
  }
  if (!text.empty()) *out++ = text.back();
  result.resize(cx, out - result.data());
  result.set_code_range(self.code_range());
  return result;
}

String& squeezed(Context& cx, String& self, Arguments selectors) {
  const std::optional<char> byte = lone_byte(self, selectors);
  if (byte && self.is_valid()) return squeezed_byte(cx, self, *byte);
  const Selection set(cx, self, selectors);
  return filtered(cx, self, set.works_on_bytes(self), [&, previous = no_character](uint32_t code) mutable {
    return std::exchange(previous, code) != code || !set.contains(code);
  });
}

// Counting each stretch in a byte lets the compiler compare sixteen at once.
size_t count_byte(std::string_view text, char wanted) {
  constexpr size_t stretch = 224;
  size_t total = 0;
  for (size_t start = 0; start < text.size(); start += stretch) {
    uint8_t part = 0;
    for (char byte : text.substr(start, stretch)) part += byte == wanted ? 1 : 0;
    total += part;
  }
  return total;
}

size_t count(Context& cx, String& self, Arguments selectors) {
  if (selectors.empty()) raise_arity_error(cx, 0, 1, unlimited);
  if (const std::optional<char> byte = lone_byte(self, selectors)) return count_byte(self.view(), *byte);
  const Selection set(cx, self, selectors);
  size_t total = 0;
  for_each_unit(cx, self, set.works_on_bytes(self),
                [&](uint32_t code, std::string_view /*bytes*/) { total += set.contains(code) ? 1 : 0; });
  return total;
}

// What `tr` makes of each character. `to` is not empty.
class Translation {
 public:
  Translation(Context& cx, String& from, String& to)
      : from_(Selector::parse(cx, from)), to_(Selector::parse(cx, to, false)) {}

  // Sets the entries of the characters that change, each at its code, and leaves the others.
  template <typename Code>
  void fill(std::span<Code> table) const {
    uint64_t position = 0;
    for (uint32_t code = 0; from_.is_negated && code < table.size(); ++code)
      if (from_.contains(code)) table[code] = static_cast<Code>(to_.spans.back().last);
    for (Selector::Span span : std::span(from_.spans).first(from_.is_negated ? 0 : from_.spans.size())) {
      for (uint32_t code = span.first; code <= span.last && code < table.size(); ++code)
        table[code] = static_cast<Code>(target_at(position + code - span.first));
      position += span.last - span.first + 1;
    }
  }

  bool lists_any_byte_of(std::string_view text) const {
    uint8_t table[256];
    std::ranges::fill(table, UINT8_MAX);
    fill<uint8_t>(table);
    return std::ranges::any_of(text, [&](uint8_t byte) { return table[byte] != UINT8_MAX; });
  }

  bool is_negated() const { return from_.is_negated; }

  // `no_character` if it stays as it is.
  uint32_t target_of(uint32_t code) const {
    if (from_.is_negated) return from_.contains(code) ? to_.spans.back().last : no_character;
    uint32_t target = no_character;
    uint64_t position = 0;
    for (Selector::Span span : from_.spans) {
      if (code >= span.first && code <= span.last) target = target_at(position + code - span.first);
      position += span.last - span.first + 1;
    }
    return target;
  }

 private:
  // The last one fills up a list that is too short.
  uint32_t target_at(uint64_t position) const {
    for (Selector::Span span : to_.spans) {
      if (position <= span.last - span.first) return span.first + position;
      position -= span.last - span.first + 1;
    }
    return to_.spans.back().last;
  }

  Selector from_;
  Selector to_;
};

template <typename Map>
String& map_bytes(Context& cx, String& string, Map map) {
  String& result = String::with_capacity(cx, string.size(), string.encoding());
  result.resize(cx, string.size());
  std::ranges::transform(string.view(), result.mutable_data(cx), map);
  if (string.is_valid()) result.set_code_range(string.code_range());
  return result;
}

String& translate_bytes(Context& cx, String& string, const Translation& translation) {
  uint8_t table[256];
  std::iota(std::begin(table), std::end(table), uint8_t{0});
  translation.fill<uint8_t>(table);
  return map_bytes(cx, string, [&](uint8_t byte) { return static_cast<char>(table[byte]); });
}

// Null if no character was listed.
String* translate_characters(Context& cx, String& string, const Translation& translation, Encoding encoding,
                             bool squeezes) {
  uint32_t table[256];
  std::ranges::fill(table, no_character);
  translation.fill<uint32_t>(table);
  String& result = String::with_capacity(cx, string.size(), encoding);
  uint32_t previous = no_character;
  const char* uncopied = string.data();
  for_each_unit(cx, string, has_single_byte_characters(string), [&](uint32_t code, std::string_view bytes) {
    const uint32_t target = code < std::size(table) ? table[code] : translation.target_of(code);
    const bool repeats = std::exchange(previous, target) == target;
    if (target == no_character) return;
    result.append_bytes(cx, {std::exchange(uncopied, bytes.end()), bytes.begin()});
    if (!squeezes || !repeats) append_code_point(cx, result, target);
  });
  if (uncopied == string.data()) return nullptr;
  result.append_bytes(cx, {uncopied, string.view().end()});
  return &result;
}

// Null if no character was listed. One that becomes itself counts.
String* translate(Context& cx, String& self, String& from, String& to, bool squeezes) {
  const std::optional<char> old_byte = lone_byte(self, Value(from));
  const std::optional<char> new_byte = lone_byte(self, Value(to));
  if (!squeezes && old_byte && new_byte && self.is_valid()) {
    if (self.view().find(*old_byte) == not_found) return nullptr;
    return &map_bytes(cx, self, [old = *old_byte, fresh = *new_byte](char byte) { return byte == old ? fresh : byte; });
  }
  const Encoding with_from = common_encoding(cx, self, from);
  const Encoding encoding = with_from == common_encoding(cx, self, to) ? with_from : common_encoding(cx, from, to);
  const Translation translation(cx, from, to);
  const bool maps_bytes = translation.is_negated() ? self.is_ascii()
                                                   : has_single_byte_characters(self) ||
                                                         (self.encoding() == Encoding::Utf8 && self.is_valid());
  if (!maps_bytes || squeezes || !from.is_ascii() || !to.is_ascii())
    return translate_characters(cx, self, translation, encoding, squeezes);
  String& result = translate_bytes(cx, self, translation);
  const bool matches = result.view() != self.view() || translation.lists_any_byte_of(self.view());
  return matches ? &result : nullptr;
}

template <bool Squeezes>
String& translated(Context& cx, String& self, String& from, String& to) {
  if (self.empty() || from.empty()) return self.duplicate(cx);
  if (to.empty()) return deleted(cx, self, {from});
  String* result = translate(cx, self, from, to, Squeezes);
  return result != nullptr ? *result : self.duplicate(cx);
}

template <bool Squeezes>
String* translate_in_place(Context& cx, String& self, String& from, String& to) {
  check_frozen(cx, self);
  if (self.empty() || from.empty()) return nullptr;
  if (to.empty()) return InPlace<deleted>::call(cx, self, {from});
  String* result = translate(cx, self, from, to, Squeezes);
  if (result == nullptr) return nullptr;
  self.assign(cx, *result);
  return &self;
}

constexpr MethodDefinition methods[] = {
    method<count>("count"),
    method<deleted>("delete"),
    in_place<deleted>("delete!"),
    method<squeezed>("squeeze"),
    in_place<squeezed>("squeeze!"),
    method<translated<false>>("tr"),
    method<translate_in_place<false>>("tr!"),
    method<translated<true>>("tr_s"),
    method<translate_in_place<true>>("tr_s!"),
};

}  // namespace

void define_string_translation(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
