#include "vm/memory/heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "support/scope_exit.h"
#include "vm/memory/collector.h"

namespace carmine::heap {
namespace {

// Without a floor, a program with little live data would collect all the time.
constexpr size_t least_bytes_between_collections = size_t{8} << 20;
constexpr size_t least_heap_for_parallel_marking = size_t{48} << 20;
constexpr uint32_t refills_between_size_checks = 1024;

// Objects have a kind of their own, so that a walk of the heap can tell them from storage.
int object_kind() {
  static const int kind = static_cast<int>(GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1));
  return kind;
}

void* checked(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

// One call costs far less than a fault for each page that an engine's set-up is going to touch.
void populate_start_of_heap() {
  constexpr size_t size = size_t{1200} << 10;
  void* block = GC_malloc_atomic(size);
  madvise(block, size, MADV_POPULATE_WRITE);
  GC_free(block);
}

// Marking on several cores pays for its threads only once the heap is large.
void mark_in_parallel_if_large() {
  if (GC_get_parallel() == 0 && GC_get_heap_size() > least_heap_for_parallel_marking) GC_start_mark_threads();
}

}  // namespace

void initialize() {
  static std::once_flag once;
  std::call_once(once, [] {
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_handle_fork(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_INIT();
    GC_set_max_retries(2);
    GC_set_free_space_divisor(2);
    GC_set_min_bytes_allocd(least_bytes_between_collections);
    GC_expand_hp(least_bytes_between_collections);
    populate_start_of_heap();
  });
}

void* allocate(size_t size) { return checked(GC_malloc(size)); }
void* allocate_bytes(size_t size) { return checked(GC_malloc_atomic(size)); }
void* allocate_root(size_t size) { return checked(GC_malloc_uncollectable(size)); }
void free_root(void* block) { GC_free(block); }

void on_collection(void* block, void (*finalizer)(void*, void*)) {
  GC_register_finalizer_no_order(block, finalizer, nullptr, nullptr, nullptr);
}

void collect() {
  GC_gcollect();
  GC_invoke_finalizers();
}

void count_outside_bytes(size_t size) {
  static std::atomic<size_t> total;
  if ((total += size) < std::max(size_t{32} << 20, GC_get_heap_size())) return;
  total = 0;
  collect();
}

void pause_collection(bool paused) { paused ? GC_disable() : GC_enable(); }

Statistics statistics() { return {GC_get_gc_no(), GC_get_heap_size(), GC_get_free_bytes(), GC_get_total_bytes()}; }

ThreadScope::ThreadScope() {
  initialize();
  if (GC_thread_is_registered() != 0) return;
  GC_stack_base base{};
  GC_get_stack_base(&base);
  registered_ = GC_register_my_thread(&base) == GC_SUCCESS;
}

ThreadScope::~ThreadScope() {
  if (registered_) GC_unregister_my_thread();
}

void allow_threads() {
  initialize();
  GC_allow_register_threads();
}

void run_outside(void (*function)(void*), void* argument) {
  std::pair work{function, argument};
  auto run = [](void* data) -> void* {
    const auto& [callback, its_argument] = *static_cast<decltype(work)*>(data);
    callback(its_argument);
    return nullptr;
  };
  GC_do_blocking(run, &work);
}

void* FreeLists::refill_and_take(Contents contents, size_t size) {
  const int kind = contents == Objects ? object_kind() : GC_I_NORMAL;
  if (size > largest_cell) return checked(GC_malloc_kind(size, kind));
  if (++refills_ % refills_between_size_checks == 0) mark_in_parallel_if_large();
  const size_t granules = (size + granule - 1) / granule;
  GC_generic_malloc_many(granules * granule, kind, &lists_[contents][granules]);
  return checked(try_take(contents, size));
}

// The walk holds the allocation lock, so it gathers into memory that is not the heap's.
std::vector<void*, Allocator<void*>> object_cells() {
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

WeakCell& WeakCell::create(void* block) {
  auto* cell = static_cast<WeakCell*>(allocate_bytes(sizeof(WeakCell)));
  cell->block_ = block;
  if (GC_general_register_disappearing_link(&cell->block_, block) != GC_SUCCESS) throw std::bad_alloc();
  return *cell;
}

// Another thread's collection may have found the block dead without having cleared the link yet.
void* WeakCell::get() {
  return GC_call_with_alloc_lock([](void* cell) { return static_cast<WeakCell*>(cell)->block_; }, this);
}

}  // namespace carmine::heap
