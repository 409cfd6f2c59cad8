#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <cstring>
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

// How many digits it starts with.
constexpr int count_digits(uint64_t word) {
  return std::countr_zero(((word + 0x4646464646464646) | (word - 0x3030303030303030)) & high_bits) / 8;
}

// Each step joins neighbours: into pairs of digits, then fours, then all eight.
constexpr uint64_t value_of_digits(uint64_t word) {
  word &= 0x0f0f0f0f0f0f0f0f;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return (word * 10'000 + (word >> 32)) & 0xffffffff;
}

#ifdef __SSE2__
inline __m128i load_block(const char* bytes) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)); }

// A bit for each special byte.
inline unsigned special_bytes(__m128i bytes) {
  const __m128i flipped = bytes ^ _mm_set1_epi8(2);
  return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(' ')), flipped) |
                           _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
}
#endif

// Copies the text. Returns false, perhaps before the end, if it has a special byte.
[[gnu::always_inline]] inline bool copy_if_plain(char* to, std::string_view text) {
  const size_t size = text.size();
  auto copy = [&]<typename Unit>(Unit unit, size_t offset) {
    std::memcpy(&unit, text.data() + offset, sizeof unit);
    std::memcpy(to + offset, &unit, sizeof unit);
    return unit;
  };
  // The last piece overlaps the one before it.
  if (size >= 8) {
    for (size_t offset = 0; offset + 8 < size; offset += 8)
      if (special_bytes(copy(uint64_t{}, offset)) != 0) return false;
    return special_bytes(copy(uint64_t{}, size - 8)) == 0;
  }
  if (size >= 4) return special_bytes(uint64_t{copy(uint32_t{}, 0)} << 32 | copy(uint32_t{}, size - 4)) == 0;
  if (size >= 2)
    return static_cast<uint32_t>(special_bytes(uint64_t{copy(uint16_t{}, 0)} << 16 | copy(uint16_t{}, size - 2))) == 0;
  return size == 0 || !is_special(copy(char{}, 0));
}

// The first special byte, or `end`.
inline const char* find_special(const char* at, const char* end) {
#ifdef __SSE2__
  for (; end - at >= 16; at += 16)
    if (const unsigned found = special_bytes(load_block(at)); found != 0) return at + std::countr_zero(found);
#endif
  for (; end - at >= 8; at += 8)
    if (const uint64_t found = special_bytes(load_word(at)); found != 0) return at + std::countr_zero(found) / 8;
  while (at < end && !is_special(*at)) ++at;
  return at;
}

}  // namespace carmine::json
