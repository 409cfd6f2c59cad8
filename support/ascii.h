#pragma once

#include <string_view>

// Character classes that, unlike <cctype>, ignore the locale and accept any int.
namespace carmine::ascii {

constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(int c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(int c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_alpha(int c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alphanumeric(int c) { return is_alpha(c) || is_digit(c); }
constexpr bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_printable(int c) { return c >= ' ' && c <= '~'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - ('a' - 'A')) : c; }

// Every byte outside ASCII may be part of a name. A negative `char` is such a byte.
constexpr bool starts_name(int c) { return is_alpha(c) || c == '_' || c >= 0x80 || c < 0; }
constexpr bool continues_name(int c) { return starts_name(c) || is_digit(c); }

// 36, which no base accepts, for anything that is not a digit or a letter.
constexpr int digit_value(int c) {
  if (is_digit(c)) return c - '0';
  return is_alpha(c) ? to_lower(static_cast<char>(c)) - 'a' + 10 : 36;
}

constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (size_t i = 0; i < left.size(); ++i)
    if (to_lower(left[i]) != to_lower(right[i])) return false;
  return true;
}

constexpr bool is_ascii(std::string_view text) {
  unsigned char seen = 0;
  for (char c : text) seen |= static_cast<unsigned char>(c);
  return seen < 0x80;
}

}  // namespace carmine::ascii
