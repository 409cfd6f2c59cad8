// `succ`, which counts in letters and digits as an odometer does.
#include <algorithm>
#include <utility>

#include "core/string/string.h"
#include "core/string/transcoding/codec.h"
#include "support/ascii.h"
#include "support/unicode/unicode.h"

namespace carmine {
namespace {

enum class Kind : uint8_t { Other, Digit, Letter };

// One place of the odometer: the characters of an encoding that are so many bytes long.
struct Wheel {
  bool holds(uint32_t code) const {
    char bytes[longest_character];
    return encode_character(encoding, code, bytes) == length;
  }

  Kind kind_of(uint32_t code) const {
    if (!holds(code) || (!is_unicode(encoding) && !is_single_byte(encoding) && code >= 0x80)) return Kind::Other;
    code = Codec::of(cx, encoding).to_unicode(code).value_or(0);
    return unicode::is_digit(code) ? Kind::Digit : unicode::is_alphabetic(code) ? Kind::Letter : Kind::Other;
  }

  // The first that it holds from `code` on.
  std::optional<uint32_t> first_from(uint64_t code) const {
    const uint64_t end = is_unicode(encoding) ? 0x110000 : uint64_t{1} << (8 * length);
    for (; code < end; ++code)
      if (holds(code)) return code;
    return std::nullopt;
  }

  uint32_t lowest() const {
    return first_from(is_unicode(encoding) || length == 1 ? 0 : uint64_t{0x81} << (8 * length - 8)).value_or(0);
  }

  Context& cx;
  Encoding encoding;
  size_t length;
};

struct Turn {
  uint32_t code;
  std::optional<uint32_t> carry;
};

// Nothing if the character is no part of a run of letters or digits.
std::optional<Turn> turn_alphanumeric(Wheel wheel, uint32_t code) {
  if (code < 0x80) {
    if (code == '9') return Turn{'0', '1'};
    if (code == 'z' || code == 'Z') return Turn{code - 25, code - 25};
    return ascii::is_alphanumeric(static_cast<int>(code)) ? std::optional(Turn{code + 1}) : std::nullopt;
  }
  const Kind kind = wheel.kind_of(code);
  if (kind == Kind::Other) return std::nullopt;
  // An alphabet goes on after a gap of one character.
  std::optional<uint32_t> next = code;
  for (int step = 0; step < 2 && (next = wheel.first_from(uint64_t{*next} + 1)); ++step)
    if (wheel.kind_of(*next) == kind) return Turn{*next};
  uint32_t first = code;
  while (wheel.kind_of(first - 1) == kind) --first;
  if (first == code) return std::nullopt;
  return Turn{first, kind == Kind::Digit ? first + 1 : first};
}

Turn turn_any(Wheel wheel, uint32_t code) {
  const std::optional<uint32_t> next = wheel.first_from(uint64_t{code} + 1);
  return next ? Turn{*next} : Turn{wheel.lowest(), 1};
}

void put(Context& cx, String& string, size_t offset, size_t replaced, uint32_t code) {
  char bytes[longest_character];
  const size_t length = encode_character(string.encoding(), code, bytes);
  const bool is_ascii = code < 0x80 && string.known_code_range() == CodeRange::Ascii;
  string.replace_bytes(cx, offset, replaced, {bytes, length}, is_ascii ? CodeRange::Ascii : CodeRange::Unknown);
}

// As in "1.z": a carry does not pass a separator between a digit and a letter.
bool are_unlike(char left, char right) {
  return (ascii::is_digit(left) && ascii::is_alpha(right)) || (ascii::is_alpha(left) && ascii::is_digit(right));
}

// Turns characters from the right until one does not wrap round. Returns whether any turned.
bool advance(Context& cx, String& string, bool only_alphanumerics) {
  const Encoding encoding = string.encoding();
  std::optional<uint32_t> carry;
  size_t carry_offset = 0;
  bool skipped = false;
  for (size_t offset = string.size(); offset > 0;) {
    offset =
        string.known_code_range() == CodeRange::Ascii ? offset - 1 : previous_boundary(encoding, string.view(), offset);
    if (skipped && carry && are_unlike(string.data()[offset], string.data()[carry_offset])) break;
    const Wheel wheel{cx, encoding, character_length(encoding, string.view().substr(offset))};
    if (wheel.length == 0) continue;
    const uint32_t code = decode_character(encoding, string.view().substr(offset, wheel.length));
    const std::optional<Turn> turn = only_alphanumerics ? turn_alphanumeric(wheel, code) : turn_any(wheel, code);
    skipped = !turn;
    if (!turn) continue;
    put(cx, string, offset, wheel.length, turn->code);
    if (!turn->carry) return true;
    carry = turn->carry;
    carry_offset = offset;
  }
  if (carry) put(cx, string, carry_offset, 0, *carry);
  return carry.has_value();
}

String& succeed(Context& cx, String& self) {
  check_frozen(cx, self);
  if (!self.empty() && !advance(cx, self, true) && !advance(cx, self, false)) put(cx, self, 0, 0, 1);
  return self;
}

// The strings that `upto` yields.
struct Sequence : NativeObject<Sequence> {
  static constexpr std::string_view type_name = "string sequence";
  enum class Counting : uint8_t { Characters, Numbers, Successors };

  Counting counting = Counting::Successors;
  String* current = nullptr;  // Null once it is over.
  String* last = nullptr;
  String* after_last = nullptr;
  bool excludes_last = false;
};

bool is_number(String& string) {
  return string.is_ascii() && !string.empty() && (string.size() == 1 || string.data()[0] != '0') &&
         std::ranges::all_of(string.view(), ascii::is_digit);
}

Sequence& sequence(Context& cx, String& self, String& last, bool excludes_last) {
  auto& result = create_object<Sequence>(cx, cx.builtin(Builtin::Object));
  const Encoding encoding = common_encoding(cx, self, last);
  int order = compare_strings(self, last);
  if (self.size() == 1 && last.size() == 1 && self.is_ascii() && last.is_ascii()) {
    result.counting = Sequence::Counting::Characters;
  } else if (is_number(self) && is_number(last)) {
    result.counting = Sequence::Counting::Numbers;
    if (self.size() != last.size()) order = self.size() < last.size() ? -1 : 1;
  } else {
    result.after_last = &successor(cx, last);
    if (self.equals(*result.after_last)) order = 1;
  }
  result.last = &last.duplicate(cx);
  result.excludes_last = excludes_last;
  if (order < (excludes_last ? 0 : 1))
    result.current = &String::create(cx, self.view(), result.after_last != nullptr ? self.encoding() : encoding);
  return result;
}

String* following(Context& cx, const Sequence& sequence) {
  String& current = *sequence.current;
  if (current.equals(*sequence.last)) return nullptr;
  String& next = current.duplicate(cx);
  if (sequence.counting == Sequence::Counting::Characters)
    ++*next.mutable_data(cx);
  else
    succeed(cx, next);
  const bool has_passed = sequence.counting == Sequence::Counting::Successors &&
                          (next.empty() || next.size() > sequence.last->size() || next.equals(*sequence.after_last));
  return has_passed || (sequence.excludes_last && next.equals(*sequence.last)) ? nullptr : &next;
}

String* take_next(Context& cx, Value /*self*/, Sequence& sequence) {
  return sequence.current != nullptr ? std::exchange(sequence.current, following(cx, sequence)) : nullptr;
}

constexpr MethodDefinition primitives[] = {method<sequence>("string_sequence"),
                                           method<take_next>("string_next_in_sequence")};

constexpr MethodDefinition methods[] = {method<successor>("succ", "next"), method<succeed>("succ!", "next!")};

}  // namespace

String& successor(Context& cx, String& string) { return succeed(cx, string.duplicate(cx)); }

void define_string_successor(Context& cx) {
  define_methods(cx, Builtin::String, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
