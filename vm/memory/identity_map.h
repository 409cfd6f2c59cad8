#pragma once

#include <ranges>
#include <span>

#include "vm/value.h"

namespace carmine {

// The part of IdentityMap that does not depend on its element type.
class WordMap {
 public:
  uint32_t size() const { return size_; }
  bool erase(Value key);
  void clear() { *this = {}; }

 protected:
  struct Entry {
    Value key;  // Undefined once erased.
    uint64_t word;
  };

  Entry* find_entry(Value key) const {
    if (index_ == nullptr) return nullptr;
    const uint32_t mask = 2 * capacity_ - 1;
    for (uint32_t slot = mix(key.bits()) & mask; index_[slot] != 0; slot = (slot + 1) & mask)
      if (Entry& entry = entries_[index_[slot] - 1]; entry.key == key) return &entry;
    return nullptr;
  }
  Entry& find_or_add(Value key);

  Entry* entries_ = nullptr;
  uint32_t used_ = 0;

 private:
  Entry& add(Entry entry);
  void grow();

  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
  uint32_t* index_ = nullptr;  // Positions in `entries_`, counted from 1.
};

// Maps values, by identity and in order of insertion, to a pointer, Value or number. It lives on the collected heap.
template <typename T>
class IdentityMap : public WordMap {
 public:
  struct Pair {
    Value key;
    T value;
  };
  static_assert(sizeof(Pair) == sizeof(Entry));

  // The place is good until the next insertion.
  T* find(Value key) const {
    Entry* entry = find_entry(key);
    return entry != nullptr ? reinterpret_cast<T*>(&entry->word) : nullptr;
  }
  T get(Value key, T otherwise = {}) const {
    const T* value = find(key);
    return value != nullptr ? *value : otherwise;
  }
  // A new element is all zeros.
  T& operator[](Value key) { return *reinterpret_cast<T*>(&find_or_add(key).word); }

  // Misses what is inserted meanwhile, but stays safe.
  auto pairs() const {
    return std::span(reinterpret_cast<Pair*>(entries_), used_) |
           std::views::filter([](const Pair& pair) { return !pair.key.is_undefined(); });
  }
  // Only for a map from which nothing was erased.
  Value key_at(uint32_t position) const { return entries_[position].key; }
};

}  // namespace carmine
