#include "vm/memory/inspection.h"

#include <ctime>
#include <mutex>
#include <span>
#include <unordered_set>

#include "support/scope_exit.h"
#include "vm/memory/collector.h"
#include "vm/memory/pacing.h"
#include "vm/memory/recycling.h"

namespace carmine::heap {
namespace {

// The collector's lock guards it.
struct History {
  static constexpr size_t length = 1024;

  std::chrono::nanoseconds latest_start;
  std::chrono::nanoseconds total;
  Collection collections[length];
};

History& history() {
  static History only;
  return only;
}

std::chrono::nanoseconds cpu_time() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

// It runs with the lock held, and these getters do not take it.
void note_event(GC_EventType event) {
  History& past = history();
  if (event == GC_EVENT_START) past.latest_start = cpu_time();
  if (event != GC_EVENT_END) return;
  const std::chrono::nanoseconds duration = cpu_time() - past.latest_start;
  past.total += duration;
  Collection& latest = past.collections[GC_get_gc_no() % History::length];
  latest = {past.latest_start, duration, GC_get_heap_size(), GC_get_free_bytes() + shelved_bytes()};
  pace_after(latest, past.collections[(GC_get_gc_no() - 1) % History::length]);
}

}  // namespace

Statistics statistics() {
  CollectorLock collector;
  const std::scoped_lock guard(collector);
  return {GC_get_gc_no(),
          GC_get_heap_size(),
          GC_get_free_bytes() + shelved_bytes(),
          GC_get_total_bytes() + total_recycled_bytes(),
          GC_get_bytes_since_gc(),
          history().total};
}

size_t collection_count() { return GC_get_gc_no(); }

void record_collections() { GC_set_on_collection_event(note_event); }

std::optional<Collection> past_collection(size_t number) {
  CollectorLock collector;
  const std::scoped_lock guard(collector);
  if (GC_get_gc_no() - number >= History::length) return std::nullopt;
  return history().collections[number % History::length];
}

int object_kind() {
  static const int kind = static_cast<int>(GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1));
  return kind;
}

// The walk holds the collector's lock, so it gathers into memory that is not the heap's.
Vector<void*> object_cells() {
  std::vector<void*> cells;
  GC_gcollect();
  pause_collection(true);
  const ScopeExit resume([] { pause_collection(false); });
  auto gather = [](void* cell, size_t /*size*/, void* found) {
    if (GC_get_kind_and_size(cell, nullptr) == object_kind()) static_cast<std::vector<void*>*>(found)->push_back(cell);
  };
  GC_alloc_lock();
  GC_enumerate_reachable_objects_inner(gather, &cells);
  GC_alloc_unlock();
  return {cells.begin(), cells.end()};
}

Vector<void*> object_cells_reached_from(const void* block) {
  Vector<void*> cells;
  std::unordered_set<const void*> seen{block};
  for (Vector<const void*> pending{block}; !pending.empty();) {
    const std::span words(static_cast<void* const*>(pending.back()), size_of_block(pending.back()) / sizeof(void*));
    pending.pop_back();
    for (void* word : words) {
      if (word == nullptr || GC_base(word) != word || !seen.insert(word).second) continue;
      const int kind = GC_get_kind_and_size(word, nullptr);
      if (kind == object_kind()) cells.push_back(word);
      if (kind == GC_I_NORMAL || kind == recycled_kind()) pending.push_back(word);
    }
  }
  return cells;
}

size_t size_of_block(const void* block) { return GC_size(block); }
const void* start_of_block(const void* address) { return GC_base(const_cast<void*>(address)); }

}  // namespace carmine::heap
