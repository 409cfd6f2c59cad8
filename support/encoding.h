#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "support/utf8.h"

namespace carmine {

// An index into the table of encodings. Only those that C++ code names are listed.
enum class Encoding : uint8_t { Binary, Utf8, UsAscii, Utf16Be, Utf16Le, Utf32Be, Utf32Le, Utf16, Utf32 };
inline constexpr size_t encoding_count = 103;

// How bytes make up characters. Many encodings share one scheme.
enum class Scheme : uint8_t {
  SingleByte,
  SevenBit,
  Dummy,  // Stateful or ambiguous, so Ruby sees only bytes.
  Utf8,
  Cesu8,
  Utf16Be,
  Utf16Le,
  Utf32Be,
  Utf32Le,
  EucJp,
  EucKr,
  EucTw,
  ShiftJis,
  Big5,

  Cp949,
  Gbk,
  Gb18030,
  EmacsMule,
};

enum class CodeRange : uint8_t { Unknown, Ascii, Valid, Broken };

std::string_view name_of(Encoding encoding);
// As errors show it: "BINARY (ASCII-8BIT)", or else its name.
std::string_view display_name(Encoding encoding);
// Its name and then its aliases, with a space between them.
std::string_view all_names_of(Encoding encoding);
// By name or alias, in any case.
std::optional<Encoding> find_encoding(std::string_view name);

Scheme scheme_of(Encoding encoding);
inline bool is_single_byte(Encoding encoding) { return scheme_of(encoding) <= Scheme::Dummy; }
inline bool is_dummy(Encoding encoding) { return scheme_of(encoding) == Scheme::Dummy; }
// Whether its code points are Unicode's.
inline bool is_unicode(Encoding encoding) {
  const Scheme scheme = scheme_of(encoding);
  return scheme >= Scheme::Utf8 && scheme <= Scheme::Utf32Le;
}
inline bool is_ascii_compatible(Encoding encoding) {
  return encoding <= Encoding::UsAscii || (encoding > Encoding::Utf32 && !is_dummy(encoding));
}
// The length of its shortest character.
constexpr size_t unit_length(Encoding encoding) {
  if (encoding < Encoding::Utf16Be || encoding > Encoding::Utf32Le) return 1;
  return encoding <= Encoding::Utf16Le ? 2 : 4;
}

inline constexpr size_t longest_character = 6;

// The length of the character that starts `text`, which is not empty. 0 if it is malformed or cut short.
size_t character_length(Encoding encoding, std::string_view text);
// Whether `text` is the start of a character, but not a whole one.
bool is_partial_character(Encoding encoding, std::string_view text);
// How many of the bytes that start `text` go together, when they are no character: the most that could begin one.
size_t malformed_length(Encoding encoding, std::string_view text);
// Like `character_length`, but a malformed unit counts as a character, as it does for `String#chars`.
inline size_t character_step(Encoding encoding, std::string_view text) {
  const size_t length = encoding == Encoding::Utf8 ? utf8::character_length(text) : character_length(encoding, text);
  if (length > 0) return length;
  return unit_length(encoding) < text.size() ? unit_length(encoding) : text.size();
}

// `character` is exactly one well-formed character.
uint32_t decode_character(Encoding encoding, std::string_view character);
// Writes up to `longest_character` bytes and returns how many, or 0 if the encoding has no such character.
size_t encode_character(Encoding encoding, uint32_t code, char* out);

// Where the character that holds the byte at `offset` starts. The end of the text is a start too.
size_t character_start(Encoding encoding, std::string_view text, size_t offset);
inline bool is_character_boundary(Encoding encoding, std::string_view text, size_t offset) {
  return character_start(encoding, text, offset) == offset;
}
// Where the character that ends at `offset`, which is not 0, starts.
inline size_t previous_boundary(Encoding encoding, std::string_view text, size_t offset) {
  return character_start(encoding, text, offset - 1);
}

// How many bytes at the start of `text` are ASCII.
size_t ascii_prefix_length(std::string_view text);
// How many bytes at the start of `text` are whole, well-formed characters.
size_t valid_prefix_length(Encoding encoding, std::string_view text);
CodeRange scan_code_range(Encoding encoding, std::string_view text);

}  // namespace carmine
