#include "vm/memory/recycling.h"

#include <cstring>
#include <mutex>
#include <utility>

#include "vm/memory/collector.h"
#include "vm/memory/pacing.h"

namespace carmine::heap {
namespace {

constexpr size_t granule = 16;
constexpr size_t page = 4096;
constexpr size_t largest_in_shared_page = page / 2;
constexpr size_t large_step = 1024;  // Between the sizes of larger blocks.
constexpr size_t shelf_count = largest_in_shared_page / granule + largest_recycled / large_step + 1;

// At most so much is handed out between two collections, which also bounds what the shelves hold.
constexpr size_t budget = size_t{16} << 20;

// The processor's own prefetching needs more than a page to get going.
void prefetch(const void* block, size_t size) {
  constexpr size_t cache_line = 64;
  if (size > page) return;
  for (size_t offset = 0; offset < size; offset += cache_line)
    __builtin_prefetch(static_cast<const char*>(block) + offset, 1);
}

// It has places for as many blocks as were asked for before the last collection.
struct Shelf {
  bool is_empty() const { return first == last; }

  bool try_put(void* block) {
    if (last == limit) return false;
    *last++ = block;
    return true;
  }

  void* try_take(bool from_front, size_t size) {
    ++demand;
    if (is_empty()) return nullptr;
    void* block = from_front ? *first++ : *--last;
    if (first != last) prefetch(from_front ? *first : last[-1], size);
    return block;
  }

  void** first;
  void** last;
  void** limit;
  size_t demand;  // Since the last collection.
};

// The collector's lock guards it. The collector does not scan it, so each collection finds the shelved blocks dead
// anew.
struct Store {
  void catch_up() {
    if (GC_get_gc_no() != collection) [[unlikely]]
      start_period();
  }

  void start_period() {
    const bool was_recent = ++collection == GC_get_gc_no();
    void** next = places;
    for (auto& row : shelves)
      for (Shelf& shelf : row) {
        shelf = {next, next, next + (was_recent ? shelf.demand : 0), 0};
        next = shelf.limit;
      }
    collection = GC_get_gc_no();
    handed_out = recycled = shelved = 0;
  }

  Shelf& shelf_for(bool is_scanned, size_t size) {
    return shelves[is_scanned][size <= largest_in_shared_page ? size / granule
                                                              : largest_in_shared_page / granule + size / large_step];
  }

  Shelf shelves[2][shelf_count];
  size_t collection;
  size_t handed_out;
  size_t handed_out_at_last_check;
  size_t shelved;
  size_t recycled;
  size_t total_recycled;
  void* places[budget / smallest_recycled + 1];
};

Store& store() {
  static Store only;
  return only;
}

// The collector asks this, with its lock held, about each block that nothing reaches, not even a finalizer.
template <bool IsScanned>
int keeps_dead_block(void* block) {
  store().catch_up();
  const size_t size = GC_size(block);
  if (!store().shelf_for(IsScanned, size).try_put(block)) return 0;
  store().shelved += size;
  return 1;
}

template <bool IsScanned>
int kind() {
  static const int number = [] {
    const int fresh = static_cast<int>(GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, IsScanned, IsScanned));
    GC_register_disclaim_proc(fresh, keeps_dead_block<IsScanned>, 0);
    return fresh;
  }();
  return number;
}

// With much live data, the shelves are not worth a collection, unless that data is text and needs no marking.
void collect_if_cheap() {
  constexpr std::chrono::milliseconds brief(4);
  const std::optional<Collection> latest = past_collection(collection_count());
  if (latest && (latest->heap_bytes - latest->free_bytes < budget || latest->duration < brief)) GC_gcollect();
}

// The collector settles on the size that serves a request when it first meets one like it. Until then this is 0.
size_t block_size_for(size_t size) {
  return size <= largest_in_shared_page ? GC_get_size_map_at(static_cast<int>(size))
                                        : (size + large_step - 1) & ~(large_step - 1);
}

template <bool IsScanned>
void* recycle(size_t size, size_t overwritten) {
  CollectorLock collector;
  std::unique_lock guard(collector);
  store().catch_up();
  const size_t block_size = block_size_for(size);
  if (block_size == 0) return nullptr;
  // The collector knows nothing of what came from the shelves. It counts half, since it is used up so much faster.
  const bool is_due = GC_get_bytes_since_gc() + store().recycled / 2 >= allowance();
  if (store().handed_out >= budget || (is_due && store().shelf_for(IsScanned, block_size).is_empty())) {
    guard.unlock();
    collect_if_cheap();
    return nullptr;
  }
  store().handed_out += block_size;
  // Shelves fill in order of address. Changing ends takes first the blocks that were used last, and are still cached.
  // Larger ones gain more from always ascending, which keeps the processor prefetching.
  void* block = store().shelf_for(IsScanned, block_size).try_take(size <= page && store().collection % 2 != 0, size);
  if (block != nullptr) {
    store().shelved -= block_size;
    store().recycled += block_size;
    store().total_recycled += block_size;
  }
  guard.unlock();
  if (block == nullptr) return GC_malloc_kind(size <= largest_in_shared_page ? size : block_size, kind<IsScanned>());
  if (IsScanned) std::memset(static_cast<char*>(block) + overwritten, 0, block_size - overwritten);
  return block;
}

}  // namespace

void* try_recycling(size_t size, size_t overwritten) { return recycle<true>(size, overwritten); }
void* try_recycling_bytes(size_t size) { return recycle<false>(size, size); }

void clear_idle_shelves() {
  CollectorLock collector;
  std::unique_lock guard(collector);
  store().catch_up();
  const bool is_idle = std::exchange(store().handed_out_at_last_check, store().handed_out) == store().handed_out;
  if (!is_idle || store().shelved + store().handed_out < least_allowance) return;
  for (auto& row : store().shelves)
    for (Shelf& shelf : row) shelf.demand = 0;
  guard.unlock();
  collect_if_cheap();
}

int recycled_kind() { return kind<true>(); }
size_t total_recycled_bytes() { return store().total_recycled; }

size_t shelved_bytes() {
  store().catch_up();
  return store().shelved;
}

}  // namespace carmine::heap
