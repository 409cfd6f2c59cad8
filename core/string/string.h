#pragma once

#include "core/string/characters.h"
#include "core/string/encodings.h"
#include "vm/binding.h"

// The String operations that more than one file needs.
namespace carmine {

// As `<=>`: -1, 0 or 1.
int compare_strings(String& left, String& right);
// As `casecmp` and `casecmp?`. Nothing if the encodings are incompatible.
std::optional<int> compare_ignoring_ascii_case(Context& cx, String& left, String& right);
std::optional<bool> equal_ignoring_case(Context& cx, String& left, String& right);

// As `[]` and `<<`.
Value slice_string(Context& cx, String& string, Value first, std::optional<Value> second);
String& append_to_string(Context& cx, String& string, Value addition);
bool starts_with_any(Context& cx, String& string, Arguments prefixes);
bool ends_with_any(Context& cx, String& string, Arguments suffixes);

enum class CaseChange : uint8_t { Upcase, Downcase, Capitalize, Swapcase };
// A new String.
String& change_case(Context& cx, String& string, CaseChange change, Arguments options);
String& successor(Context& cx, String& string);

// As `inspect`.
String& quote_string(Context& cx, String& string);
// As `dump`.
String& dump_string(Context& cx, String& string);
// Whether `inspect` leaves all its characters beyond ASCII as they are, and it has no control characters.
bool is_displayable(Context& cx, String& string);
// Whether `name: value` can be written without quotes.
bool is_plain_label(Context& cx, Symbol symbol);

// As `sprintf`.
String& format_string(Context& cx, String& pattern, Arguments arguments);
// As `scrub`: a new String. With no replacement and no block, it uses the encoding's replacement character.
String& scrub_string(Context& cx, String& string, String* replacement = nullptr, Block block = {});

// ASCII text in another encoding. It differs only for UTF-16 and UTF-32.
String& ascii_in(Context& cx, std::string_view text, Encoding encoding);
// The last 64 bits of an Integer in two's complement.
inline uint64_t low_bits(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto& big = integer.as<BigInteger>();
  return big.is_negative() ? -big.limbs()[0] : big.limbs()[0];
}

void define_string_bytes(Context& cx);
void define_string_slicing(Context& cx);
void define_string_searching(Context& cx);
void define_string_trimming(Context& cx);
void define_string_case_mapping(Context& cx);
void define_string_translation(Context& cx);
void define_string_successor(Context& cx);
void define_string_quoting(Context& cx);
void define_string_iteration(Context& cx);
void define_string_numbers(Context& cx);
void define_string_scrubbing(Context& cx);
void define_symbol(Context& cx);
void define_formatting(Context& cx);
void define_packing(Context& cx);
void define_unpacking(Context& cx);
void define_transcoding(Context& cx);
void define_converter(Context& cx);

}  // namespace carmine
