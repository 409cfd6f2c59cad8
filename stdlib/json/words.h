#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <string_view>

#include "support/hashing.h"

// Looks at many bytes of a string at a time.
namespace carmine::json {

static_assert(std::endian::native == std::endian::little);

inline constexpr uint64_t high_bits = 0x8080808080808080;

inline uint64_t load_word(const char* bytes) { return load_bytes<uint64_t>(bytes); }

// Not zero if a byte is a quote, a backslash or a control character. Its lowest set bit lies in the first such.
constexpr uint64_t special_bytes(uint64_t word) {
  constexpr uint64_t ones = 0x0101010101010101;
  // Flipping bit 1 puts the quote just above the control characters, and keeps those together.
  return (((word ^ ones * 2) - ones * 0x21) | ((word ^ ones * '\\') - ones)) & ~word & high_bits;
}

constexpr bool is_special(char byte) { return static_cast<uint8_t>(byte) < ' ' || byte == '"' || byte == '\\'; }

// As `==`, but without a call.
inline bool is_same_text(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  size_t index = 0;
  while (index + 8 <= left.size() && load_word(&left[index]) == load_word(&right[index])) index += 8;
  while (index < left.size() && left[index] == right[index]) ++index;
  return index == left.size();
}

// The first special byte, or `end`.
inline const char* find_special(const char* at, const char* end) {
#ifdef __SSE2__
  for (; end - at >= 16; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const __m128i flipped = bytes ^ _mm_set1_epi8(2);
    const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(' ')), flipped) |
                                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
    if (found != 0) return at + std::countr_zero(static_cast<unsigned>(found));
  }
#endif
  for (; end - at >= 8; at += 8)
    if (const uint64_t found = special_bytes(load_word(at)); found != 0) return at + std::countr_zero(found) / 8;
  while (at < end && !is_special(*at)) ++at;
  return at;
}

}  // namespace carmine::json
