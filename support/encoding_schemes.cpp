// How each scheme makes characters of bytes.
#include <algorithm>
#include <bit>
#include <initializer_list>
#include <span>

#include "support/encoding.h"
#include "support/hashing.h"

namespace carmine {
namespace {

struct ByteRange {
  uint8_t first;
  uint8_t last;
};

// One form of multibyte character: a range for each of its bytes, and zeros after the last.
struct Form {
  ByteRange bytes[longest_character];
};

constexpr ByteRange tail{0x80, 0xbf};
constexpr ByteRange any{0x00, 0xff};
constexpr ByteRange high{0xa1, 0xfe};
constexpr ByteRange mule{0xa0, 0xff};
constexpr ByteRange lead{0x81, 0xfe};
constexpr ByteRange digit{0x30, 0x39};

// clang-format off
constexpr Form utf8_forms[] = {
    {{{0xc2, 0xdf}, tail}},                     {{{0xe0, 0xe0}, {0xa0, 0xbf}, tail}},
    {{{0xe1, 0xec}, tail, tail}},               {{{0xed, 0xed}, {0x80, 0x9f}, tail}},
    {{{0xee, 0xef}, tail, tail}},               {{{0xf0, 0xf0}, {0x90, 0xbf}, tail, tail}},
    {{{0xf1, 0xf3}, tail, tail, tail}},         {{{0xf4, 0xf4}, {0x80, 0x8f}, tail, tail}}};
constexpr Form cesu8_forms[] = {
    utf8_forms[0], utf8_forms[1], utf8_forms[2], utf8_forms[3], utf8_forms[4],
    {{{0xed, 0xed}, {0xa0, 0xaf}, tail, {0xed, 0xed}, {0xb0, 0xbf}, tail}}};
constexpr Form utf16be_forms[] = {
    {{{0x00, 0xd7}, any}}, {{{0xe0, 0xff}, any}}, {{{0xd8, 0xdb}, any, {0xdc, 0xdf}, any}}};
constexpr Form utf16le_forms[] = {
    {{any, {0x00, 0xd7}}}, {{any, {0xe0, 0xff}}}, {{any, {0xd8, 0xdb}, any, {0xdc, 0xdf}}}};
constexpr Form euc_jp_forms[] = {{{high, high}}, {{{0x8e, 0x8e}, high}}, {{{0x8f, 0x8f}, high, high}}};
constexpr Form euc_kr_forms[] = {{{high, high}}};
constexpr Form euc_tw_forms[] = {{{high, high}}, {{{0x8e, 0x8e}, {0xa1, 0xb0}, high, high}}};
constexpr Form shift_jis_forms[] = {
    {{{0x81, 0x9f}, {0x40, 0x7e}}}, {{{0x81, 0x9f}, {0x80, 0xfc}}}, {{{0xa1, 0xdf}}},
    {{{0xe0, 0xfc}, {0x40, 0x7e}}}, {{{0xe0, 0xfc}, {0x80, 0xfc}}}};
constexpr Form big5_forms[] = {{{high, {0x40, 0x7e}}}, {{high, high}}};
constexpr Form cp949_forms[] = {{{lead, lead}}, {{lead, {0x41, 0x5a}}}, {{lead, {0x61, 0x7a}}}, {{{0x80, 0x80}}}};
constexpr Form gbk_forms[] = {{{lead, {0x80, 0xfe}}}, {{lead, {0x40, 0x7e}}}, {{{0x80, 0x80}}}};
constexpr Form gb18030_forms[] = {gbk_forms[0], gbk_forms[1], {{lead, digit, lead, digit}}};
constexpr Form emacs_mule_forms[] = {
    {{{0x81, 0x8f}, mule}},                     {{{0x90, 0x99}, mule, mule}},
    {{{0x9a, 0x9b}, {0xe0, 0xef}, mule}},       {{{0x9c, 0x9c}, {0xf0, 0xf4}, mule, mule}},
    {{{0x9d, 0x9d}, {0xf5, 0xfe}, mule, mule}}};
// clang-format on

std::span<const Form> forms_of(Scheme scheme) {
  switch (scheme) {
    case Scheme::Utf8: return utf8_forms;
    case Scheme::Cesu8: return cesu8_forms;
    case Scheme::Utf16Be: return utf16be_forms;
    case Scheme::Utf16Le: return utf16le_forms;
    case Scheme::EucJp: return euc_jp_forms;
    case Scheme::EucKr: return euc_kr_forms;
    case Scheme::EucTw: return euc_tw_forms;
    case Scheme::ShiftJis: return shift_jis_forms;
    case Scheme::Big5: return big5_forms;

    case Scheme::Cp949: return cp949_forms;
    case Scheme::Gbk: return gbk_forms;
    case Scheme::Gb18030: return gb18030_forms;
    case Scheme::EmacsMule: return emacs_mule_forms;
    default: return {};
  }
}

// The length of the form that agrees with `text` as far as both go, or 0.
size_t matching_length(Scheme scheme, std::string_view text) {
  for (const Form& form : forms_of(scheme)) {
    size_t length = 0;
    bool agrees = true;
    for (; agrees && length < longest_character && form.bytes[length].last != 0; ++length) {
      if (length >= text.size()) continue;
      const auto byte = static_cast<uint8_t>(text[length]);
      agrees = byte >= form.bytes[length].first && byte <= form.bytes[length].last;
    }
    if (agrees) return length;
  }
  return 0;
}

uint32_t read_unit(std::string_view bytes, bool little_endian = false) {
  uint32_t unit = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    unit = unit << 8 | static_cast<uint8_t>(bytes[little_endian ? bytes.size() - 1 - i : i]);
  return unit;
}

size_t write_unit(uint32_t unit, size_t length, bool little_endian, char* out) {
  for (size_t i = 0; i < length; ++i) out[little_endian ? i : length - 1 - i] = static_cast<char>(unit >> (8 * i));
  return length;
}

constexpr uint32_t join_surrogates(uint32_t first, uint32_t second) {
  return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}
constexpr uint32_t first_surrogate(uint32_t code) { return 0xd800 | (code - 0x10000) >> 10; }
constexpr uint32_t second_surrogate(uint32_t code) { return 0xdc00 | (code & 0x3ff); }

size_t encode_unicode(Scheme scheme, uint32_t code, char* out) {
  const bool little_endian = scheme == Scheme::Utf16Le || scheme == Scheme::Utf32Le;
  if (scheme >= Scheme::Utf32Be) return write_unit(code, 4, little_endian, out);
  if (scheme >= Scheme::Utf16Be) {
    if (code < 0x10000) return write_unit(code, 2, little_endian, out);
    write_unit(first_surrogate(code), 2, little_endian, out);
    return 2 + write_unit(second_surrogate(code), 2, little_endian, out + 2);
  }
  if (scheme == Scheme::Utf8 || code < 0x10000) return utf8::encode(code, out);
  utf8::encode(first_surrogate(code), out);
  return 3 + utf8::encode(second_surrogate(code), out + 3);
}

// A place at or before `offset` where a character surely starts.
size_t sure_start(Encoding encoding, std::string_view text, size_t offset) {
  const size_t unit = unit_length(encoding);
  if (unit > 1) {
    offset -= offset % unit;
    const bool ends_pair = unit == 2 && offset >= 2 && character_length(encoding, text.substr(offset - 2)) == 4;
    return ends_pair ? offset - 2 : offset;
  }
  if (scheme_of(encoding) == Scheme::Utf8) {
    size_t start = offset;
    while (start > 0 && offset - start < 3 && utf8::is_continuation(text[start])) --start;
    return start;
  }
  // No multibyte character holds a byte below the digits, and only GB18030's go on after one that is ASCII.
  const uint8_t limit = scheme_of(encoding) == Scheme::Gb18030 ? '0' : 0x80;
  while (offset > 0 && static_cast<uint8_t>(text[offset - 1]) >= limit) --offset;
  return offset;
}

}  // namespace

size_t character_length(Encoding encoding, std::string_view text) {
  const Scheme scheme = scheme_of(encoding);
  switch (scheme) {
    case Scheme::SingleByte:
    case Scheme::Dummy: return 1;
    case Scheme::Utf8: return utf8::character_length(text);
    case Scheme::Utf32Be:
    case Scheme::Utf32Le:
      return text.size() >= 4 && utf8::is_scalar_value(read_unit(text.substr(0, 4), scheme == Scheme::Utf32Le)) ? 4 : 0;
    default:
      if (unit_length(encoding) == 1 && static_cast<uint8_t>(text[0]) < 0x80) return 1;
      const size_t length = matching_length(scheme, text);
      return length <= text.size() ? length : 0;
  }
}

bool is_partial_character(Encoding encoding, std::string_view text) {
  if (unit_length(encoding) == 4) return text.size() < 4;
  return matching_length(scheme_of(encoding), text) > text.size();
}

size_t malformed_length(Encoding encoding, std::string_view text) {
  if (is_partial_character(encoding, text)) return text.size();
  const size_t unit = unit_length(encoding);
  size_t length = std::min(unit, text.size());
  while (length + unit < text.size() && is_partial_character(encoding, text.substr(0, length + unit))) length += unit;
  return length;
}

uint32_t decode_character(Encoding encoding, std::string_view character) {
  if (encoding == Encoding::Utf8) return utf8::decode(character);
  const Scheme scheme = scheme_of(encoding);
  if (scheme == Scheme::Utf8 || scheme == Scheme::Cesu8) {
    if (character.size() < 6) return utf8::decode(character);
    return join_surrogates(utf8::decode(character.substr(0, 3)), utf8::decode(character.substr(3)));
  }
  const bool little_endian = scheme == Scheme::Utf16Le || scheme == Scheme::Utf32Le;
  if (unit_length(encoding) != 2 || character.size() == 2) return read_unit(character, little_endian);
  return join_surrogates(read_unit(character.substr(0, 2), little_endian),
                         read_unit(character.substr(2), little_endian));
}

size_t encode_character(Encoding encoding, uint32_t code, char* out) {
  const Scheme scheme = scheme_of(encoding);
  if (scheme >= Scheme::Utf8 && scheme <= Scheme::Utf32Le)
    return utf8::is_scalar_value(code) ? encode_unicode(scheme, code, out) : 0;
  const size_t length = write_unit(code, (std::bit_width(code | 1) + 7) / 8, false, out);
  return character_length(encoding, {out, length}) == length ? length : 0;
}

size_t character_start(Encoding encoding, std::string_view text, size_t offset) {
  if (offset >= text.size() || is_single_byte(encoding)) return offset;
  size_t start = sure_start(encoding, text, offset);
  while (true) {
    const size_t next = start + character_step(encoding, text.substr(start));
    if (next > offset) return start;
    start = next;
  }
}

size_t ascii_prefix_length(std::string_view text) {
  constexpr uint64_t high_bits = 0x8080808080808080;
  auto word_at = [&](size_t offset) { return load_bytes<uint64_t>(text.data() + offset); };
  size_t length = 0;
  while (length + 32 <= text.size() &&
         ((word_at(length) | word_at(length + 8) | word_at(length + 16) | word_at(length + 24)) & high_bits) == 0)
    length += 32;
  while (length + 8 <= text.size() && (word_at(length) & high_bits) == 0) length += 8;
  while (length < text.size() && static_cast<uint8_t>(text[length]) < 0x80) ++length;
  return length;
}

size_t valid_prefix_length(Encoding encoding, std::string_view text) {
  const Scheme scheme = scheme_of(encoding);
  if (scheme == Scheme::SingleByte || scheme == Scheme::Dummy) return text.size();
  const bool skips_ascii = unit_length(encoding) == 1;
  std::string_view rest = text;
  while (!rest.empty()) {
    const size_t length = skips_ascii && static_cast<uint8_t>(rest[0]) < 0x80 ? ascii_prefix_length(rest)
                          : scheme == Scheme::Utf8                            ? utf8::character_length(rest)
                                                                              : character_length(encoding, rest);
    if (length == 0) break;
    rest.remove_prefix(length);
  }
  return text.size() - rest.size();
}

CodeRange scan_code_range(Encoding encoding, std::string_view text) {
  if (is_ascii_compatible(encoding)) {
    text.remove_prefix(ascii_prefix_length(text));
    if (text.empty()) return CodeRange::Ascii;
  }
  return valid_prefix_length(encoding, text) == text.size() ? CodeRange::Valid : CodeRange::Broken;
}

}  // namespace carmine
