#include "core/numeric/mersenne_twister.h"

#include <algorithm>

namespace carmine {
namespace {

constexpr uint32_t top_bit = 0x80000000;

uint32_t spread(uint32_t word, uint32_t multiplier) { return (word ^ word >> 30) * multiplier; }

}  // namespace

void MersenneTwister::seed(uint32_t word) {
  state[0] = word;
  for (uint32_t i = 1; i < size; ++i) state[i] = spread(state[i - 1], 1812433253) + i;
  position = size;
}

void MersenneTwister::seed(std::span<const uint32_t> key) {
  seed(19650218);
  uint32_t index = 1;
  const auto stir = [&](uint32_t multiplier, uint32_t addend) {
    state[index] = (state[index] ^ spread(state[index - 1], multiplier)) + addend;
    if (++index < size) return;
    state[0] = state.back();
    index = 1;
  };
  for (size_t i = 0; i < std::max(size, key.size()); ++i) stir(1664525, key[i % key.size()] + i % key.size());
  for (size_t i = 1; i < size; ++i) stir(1566083941, -index);
  state[0] = top_bit;
}

void MersenneTwister::twist() {
  constexpr size_t offset = 397;
  const auto renew = [&](size_t index, size_t following, size_t distant) {
    const uint32_t joined = (state[index] & top_bit) | (state[following] & ~top_bit);
    state[index] = state[distant] ^ joined >> 1 ^ (-(joined & 1) & 0x9908b0df);
  };
  for (size_t i = 0; i < size - offset; ++i) renew(i, i + 1, i + offset);
  for (size_t i = size - offset; i < size - 1; ++i) renew(i, i + 1, i + offset - size);
  renew(size - 1, 0, offset - 1);
  position = 0;
}

}  // namespace carmine
