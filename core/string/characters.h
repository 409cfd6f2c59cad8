#pragma once

#include "vm/objects/string.h"

// Between a String's characters and its bytes. A malformed byte counts as a character.
namespace carmine {

inline constexpr size_t not_found = std::string_view::npos;

// Whether character indices are byte offsets.
inline bool has_single_byte_characters(String& string) {
  return string.encoding() == Encoding::Binary || string.is_ascii() || is_single_byte(string.encoding());
}

size_t count_multibyte_characters(Context& cx, String& string);
size_t find_multibyte_offset(Context& cx, String& string, size_t index);
size_t find_multibyte_index(Context& cx, String& string, size_t offset);
// Says where a character is in a string that has just changed, so that the search for the next can start there.
void bookmark_character(Context& cx, String& string, size_t index, size_t offset);

// These three remember their place in a long string, so walking through one takes linear time.
inline size_t character_count(Context& cx, String& string) {
  return has_single_byte_characters(string) ? string.size() : count_multibyte_characters(cx, string);
}
// Where the character at `index` starts. The size for the index just past the last, and `not_found` beyond that.
inline size_t byte_offset_of(Context& cx, String& string, size_t index) {
  if (index > string.size()) return not_found;
  return has_single_byte_characters(string) ? index : find_multibyte_offset(cx, string, index);
}
// How many characters start before `offset`, which is at most the size.
inline size_t character_index_of(Context& cx, String& string, size_t offset) {
  return has_single_byte_characters(string) ? offset : find_multibyte_index(cx, string, offset);
}

// The offset `count` characters after `offset`, or the size if there are not so many.
size_t skip_characters(String& string, size_t offset, size_t count);
// The length in bytes of the character at `offset`, which is less than the size.
inline size_t character_length_at(String& string, size_t offset) {
  return has_single_byte_characters(string) ? 1 : character_step(string.encoding(), string.view().substr(offset));
}
inline bool is_character_boundary(String& string, size_t offset) {
  return has_single_byte_characters(string) || is_character_boundary(string.encoding(), string.view(), offset);
}
// Raises IndexError if it is not one.
void require_character_boundary(Context& cx, String& string, size_t offset);

// The offset of the first `needle` from `offset` on, or of the last that starts at or before it; else `not_found`.
// A match starts at a character. The caller has checked that the encodings are compatible.
size_t find_substring(String& string, String& needle, size_t offset = 0);
size_t find_last_substring(String& string, String& needle, size_t offset = not_found);

struct Character {
  uint32_t code;
  size_t length;
};
Character decode_multibyte_character(Context& cx, String& string, size_t offset);
// Raises ArgumentError if the bytes at `offset` are malformed.
inline Character character_at(Context& cx, String& string, size_t offset) {
  const auto byte = static_cast<uint8_t>(string.data()[offset]);
  return byte < 0x80 && unit_length(string.encoding()) == 1 ? Character{byte, 1}
                                                            : decode_multibyte_character(cx, string, offset);
}
[[noreturn]] void raise_invalid_bytes(Context& cx, Encoding encoding);
// Raises RangeError if the string's encoding has no such character.
void append_code_point(Context& cx, String& string, uint32_t code);
void append_repeated(Context& cx, String& string, char byte, size_t count);

}  // namespace carmine
