#include "vm/memory/weak_table.h"

#include <mutex>

#include "vm/memory/collector.h"
#include "vm/memory/heap.h"

// Null unless the process has LeakSanitizer, as a host may whatever way Carmine was built.
extern "C" [[gnu::weak]] void __lsan_ignore_object(const void* block);  // NOLINT(readability-identifier-naming)

namespace carmine::heap {
namespace {

// `Work` runs when marking has ended and every other thread is still stopped, so none can read a dead pointer.
template <void (*Work)()>
void run_after_each_marking() {
  static const GC_on_collection_event_proc earlier = GC_get_on_collection_event();
  GC_set_on_collection_event([](GC_EventType event) {
    if (event == GC_EVENT_MARK_END) Work();
    if (earlier != nullptr) earlier(event);
  });
}

}  // namespace

WeakSlots& WeakSlots::create(size_t count) {
  static std::once_flag once;
  std::call_once(once, run_after_each_marking<clear_dead_of_all>);
  auto& fresh = *new (allocate_bytes(sizeof(WeakSlots))) WeakSlots;
  on_collection(&fresh, [](void* block, void* /*unused*/) { static_cast<WeakSlots*>(block)->release(); });
  fresh.slots_ = {new WeakSlot[count](), count};
  // Their owner frees them, but lies in the collected heap, where the leak checker does not look.
  if (__lsan_ignore_object != nullptr) __lsan_ignore_object(fresh.slots_.data());
  CollectorLock collector;
  const std::scoped_lock guard(collector);
  fresh.next_ = std::exchange(first_of_all(), &fresh);
  return fresh;
}

void WeakSlots::release() {
  CollectorLock collector;
  std::unique_lock guard(collector);
  const WeakSlot* former = std::exchange(slots_, {}).data();
  guard.unlock();
  delete[] former;
}

WeakSlots*& WeakSlots::first_of_all() {
  static WeakSlots* first = nullptr;
  return first;
}

void WeakSlots::clear_dead_of_all() {
  for (WeakSlots** link = &first_of_all(); *link != nullptr;) {
    WeakSlots& each = **link;
    if (GC_is_marked(&each) == 0) {
      *link = each.next_;
      continue;
    }
    for (WeakSlot& slot : each.slots())
      if (slot.block != nullptr && GC_is_marked(slot.block) == 0) slot.block = nullptr;
    link = &each.next_;
  }
}

}  // namespace carmine::heap
