#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace carmine::heap {

struct WeakSlot {
  uint64_t tag;  // The user's own. It is zero only in a slot that was never used.
  void* block;
};

// Pointers that keep nothing alive: each collection clears those whose blocks it finds dead, so they are read without a
// lock. They lie outside the heap, or their room would count as live data, let the heap grow, and so their number.
class WeakSlots {
 public:
  // They start as zeros.
  static WeakSlots& create(size_t count);

  std::span<WeakSlot> slots() const { return slots_; }
  // Frees the slots sooner than a collection would.
  void release();

 private:
  // The collector's lock guards the list.
  static WeakSlots*& first_of_all();
  static void clear_dead_of_all();

  WeakSlots* next_ = nullptr;
  std::span<WeakSlot> slots_;
};

// A hash table of such slots. A dead block's slot keeps its tag, so that a search goes on past it.
template <uint64_t (*HashOf)(WeakSlot)>
class WeakTable {
 public:
  // The block is null if `matches` holds for no living one.
  template <typename Matches>
  WeakSlot find(uint64_t hash, Matches matches) const {
    for (size_t i = hash; slot_at(i).tag != 0; ++i)
      if (const WeakSlot slot = slot_at(i); slot.block != nullptr && matches(slot)) return slot;
    return {};
  }

  void add(WeakSlot slot) {
    if (2 * used_ >= slots().size()) rebuild();
    place(slot);
  }

  // Copy a slot before looking at it, since a collection may clear it at any time.
  std::span<const WeakSlot> slots() const { return storage_->slots(); }

 private:
  static constexpr size_t least_slots = 256;

  WeakSlot& slot_at(size_t index) const { return storage_->slots()[index & (slots().size() - 1)]; }

  void place(WeakSlot slot) {
    size_t index = HashOf(slot);
    while (slot_at(index).block != nullptr) ++index;
    if (slot_at(index).tag == 0) ++used_;
    slot_at(index) = slot;
  }

  void rebuild() {
    WeakSlots& former = *storage_;
    const size_t alive = std::ranges::count_if(slots(), [](WeakSlot slot) { return slot.block != nullptr; });
    storage_ = &WeakSlots::create(std::bit_ceil(5 * alive / 2 + least_slots));
    used_ = 0;
    for (const WeakSlot slot : former.slots())
      if (slot.block != nullptr) place(slot);
    former.release();
  }

  WeakSlots* storage_ = &WeakSlots::create(least_slots);
  size_t used_ = 0;
};

}  // namespace carmine::heap
