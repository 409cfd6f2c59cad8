#include "vm/memory/identity_map.h"

#include <algorithm>

#include "vm/memory/heap.h"

namespace carmine {

bool WordMap::erase(Value key) {
  Entry* entry = find_entry(key);
  if (entry == nullptr) return false;
  *entry = {undefined, 0};
  --size_;
  return true;
}

WordMap::Entry& WordMap::find_or_add(Value key) {
  if (Entry* entry = find_entry(key)) return *entry;
  if (used_ == capacity_) grow();
  return add({key, 0});
}

WordMap::Entry& WordMap::add(Entry entry) {
  const uint32_t mask = 2 * capacity_ - 1;
  uint32_t slot = mix(entry.key.bits()) & mask;
  while (index_[slot] != 0) slot = (slot + 1) & mask;
  index_[slot] = ++used_;
  ++size_;
  return entries_[used_ - 1] = entry;
}

void WordMap::grow() {
  WordMap grown;
  grown.capacity_ = std::bit_ceil(std::max(4U, size_ + size_ / 2));
  grown.entries_ = heap::allocate_array<Entry>(grown.capacity_);
  const size_t slots = size_t{2} * grown.capacity_;
  grown.index_ = static_cast<uint32_t*>(heap::allocate_bytes(slots * sizeof(uint32_t)));
  std::fill_n(grown.index_, slots, 0);
  for (const Entry& entry : std::span(entries_, used_))
    if (!entry.key.is_undefined()) grown.add(entry);
  *this = grown;
}

}  // namespace carmine
