#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace carmine {

// Multiplies to 128 bits and folds the halves, which spreads every input bit over the result.
constexpr uint64_t mix(uint64_t left, uint64_t right = 0x9e3779b97f4a7c15) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

constexpr uint64_t combine_hashes(uint64_t so_far, uint64_t next) {
  return mix(mix(so_far + 0x2545f4914f6cdd1d) ^ next);
}

template <typename Unsigned>
constexpr uint64_t load_bytes(const char* bytes) {
  Unsigned word = 0;
  if (std::is_constant_evaluated()) {
    for (size_t i = 0; i < sizeof word; ++i) word |= Unsigned{static_cast<unsigned char>(bytes[i])} << (8 * i);
  } else {
    std::memcpy(&word, bytes, sizeof word);
  }
  return word;
}

// The same at compile time and at run time.
constexpr uint64_t hash_bytes(std::string_view text, uint64_t seed) {
  const char* bytes = text.data();
  size_t left = text.size();
  const uint64_t key = seed ^ 0xc2b2ae3d27d4eb4f;
  uint64_t state = seed + 0x165667b19e3779f9;
  for (; left > 16; left -= 16, bytes += 16)
    state = mix(load_bytes<uint64_t>(bytes) ^ key, load_bytes<uint64_t>(bytes + 8) ^ state);
  uint64_t first = 0;
  uint64_t last = 0;
  if (left >= 8) {
    first = load_bytes<uint64_t>(bytes);
    last = load_bytes<uint64_t>(bytes + left - 8);
  } else if (left >= 4) {
    first = load_bytes<uint32_t>(bytes);
    last = load_bytes<uint32_t>(bytes + left - 4);
  } else if (left > 0) {
    first = load_bytes<uint8_t>(bytes) << 16 | load_bytes<uint8_t>(bytes + left / 2) << 8 |
            load_bytes<uint8_t>(bytes + left - 1);
  }
  return mix(mix(first ^ key, last ^ state) + text.size());
}

}  // namespace carmine
