#pragma once

#include "vm/memory/heap.h"
#include "vm/memory/identity_map.h"
#include "vm/memory/inspection.h"

namespace carmine {

// A value that may be collected.
class WeakValue {
 public:
  explicit WeakValue(Value value)
      : cell_(value.is_object() ? &heap::WeakCell::create(&value.as_object()) : nullptr),
        immediate_(value.is_object() ? undefined : value) {}

  // Undefined once it is gone.
  Value get() const {
    void* object = cell_ != nullptr ? cell_->get() : nullptr;
    return object != nullptr ? Value(*static_cast<Object*>(object)) : immediate_;
  }

 private:
  heap::WeakCell* cell_;
  Value immediate_;
};

// Maps values by identity, without keeping them alive. An element that refers to its key does keep it.
template <typename T>
class WeakMap {
 public:
  T* find(Value key) const {
    Entry* entry = entries_.get(disguised(key));
    return entry != nullptr && entry->key.get() == key ? &entry->element : nullptr;
  }

  T& set(Value key, T element) {
    if (T* known = find(key)) return *known = std::move(element);
    if (pruned_at_ != heap::collection_count() && entries_.size() > survivors_ + survivors_ / 2) prune();
    auto& entry = heap::make<Entry>(WeakValue(key), std::move(element));
    entries_[disguised(key)] = &entry;
    return entry.element;
  }

  void erase(Value key) { entries_.erase(disguised(key)); }

  // Calls `visit(key, element)`.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [address, entry] : entries_.pairs())
      if (const Value key = entry->key.get(); !key.is_undefined()) visit(key, entry->element);
  }

 private:
  struct Entry {
    WeakValue key;
    T element;
  };

  // No pointer, and never `undefined`.
  static Value disguised(Value key) { return Value::from_bits(key.bits() ^ 0x8000'0000'0000'0000); }

  // Dead entries must not live through a second collection, or they would make the heap grow, and so their number.
  void prune() {
    const IdentityMap<Entry*> former = std::exchange(entries_, {});
    for (const auto& [address, entry] : former.pairs())
      if (!entry->key.get().is_undefined()) entries_[address] = entry;
    pruned_at_ = heap::collection_count();
    survivors_ = entries_.size();
  }

  IdentityMap<Entry*> entries_;
  size_t pruned_at_ = 0;
  size_t survivors_ = 0;  // Pruning waits until it is worth going over these again.
};

}  // namespace carmine
