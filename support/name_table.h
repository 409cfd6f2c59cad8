#pragma once

#include <cstdint>
#include <string_view>

#include "support/hashing.h"

namespace carmine {

// The names that the runtime itself mentions, gathered at build time: this header, a hash table, then the texts.
// A name's key is its hash, so C++ code can compute it at compile time; the build fails if two names share one.
struct NameTable {
  struct Slot {
    uint64_t key;  // 0 if the slot is free.
    uint32_t offset;
    uint32_t size;
  };

  static constexpr uint64_t key_of(std::string_view name) { return hash_bytes(name, 0) >> 8; }

  // The slot that holds `key`, or the free one where it belongs.
  const Slot& slot_for(uint64_t key) const {
    const auto* slots = reinterpret_cast<const Slot*>(this + 1);
    uint64_t index = key & mask;
    while (slots[index].key != key && slots[index].key != 0) index = (index + 1) & mask;
    return slots[index];
  }

  std::string_view text_of(const Slot& slot) const {
    return {reinterpret_cast<const char*>(this) + slot.offset, slot.size};
  }

  uint64_t mask;
};

}  // namespace carmine
