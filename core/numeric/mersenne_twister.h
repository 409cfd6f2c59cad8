#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace carmine {

// MT19937 (Matsumoto and Nishimura, 1998). Unlike `std::mt19937` it takes a key of several words as their 2002
// revision does, which Ruby's sequences rest on, and shows its state, which Marshal writes.
struct MersenneTwister {
  static constexpr size_t size = 624;

  void seed(uint32_t word);
  void seed(std::span<const uint32_t> key);

  uint32_t next() {
    if (position == size) twist();
    uint32_t word = state[position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
  }

  // `limit` is not 0.
  uint32_t up_to(uint32_t limit) {
    const uint32_t mask = UINT32_MAX >> std::countl_zero(limit);
    uint32_t drawn = next() & mask;
    while (drawn > limit) drawn = next() & mask;
    return drawn;
  }

  bool operator==(const MersenneTwister&) const = default;

  std::array<uint32_t, size> state;
  size_t position;

 private:
  void twist();
};

}  // namespace carmine
