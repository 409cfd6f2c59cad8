#include "vm/memory/heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>
#include <ranges>

#include "vm/memory/cap.h"
#include "vm/memory/collector.h"
#include "vm/memory/inspection.h"
#include "vm/memory/pacing.h"
#include "vm/memory/recycling.h"

namespace carmine::heap {
namespace {

constexpr size_t first_heap_size = size_t{6} << 20;
constexpr size_t least_live_for_parallel_marking = size_t{16} << 20;
constexpr size_t bytes_in_a_refill = 4096;  // At most.
constexpr uint32_t refills_between_adaptations = 128;
constexpr size_t huge_page = size_t{2} << 20;

void* checked(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

// Call before allocating.
size_t announced(size_t size) {
  if (running_engine != nullptr && running_engine->free_lists.stress.is_due()) [[unlikely]] {
    GC_gcollect();
    // Given a way to stop, a collection first sweeps up after the last one. That wipes what died, so a lost root shows.
    GC_try_to_collect([] { return 0; });
  }
  return charged(size);
}

// Rather than grow its table of weak links or of finalizers, the collector would first try a whole collection, and so
// run one for every few thousand that are short-lived, however large the heap.
template <typename Register>
void register_without_collecting(Register add_to_table) {
  GC_disable();
  add_to_table();
  GC_enable();
}

size_t length_of(const void* list) {
  size_t length = 0;
  for (; list != nullptr; list = *static_cast<void* const*>(list)) ++length;
  return length;
}

// One call costs far less than a fault for each page that an engine's set-up is going to touch.
void prepare_first_pages() {
  constexpr size_t used_by_set_up = size_t{1200} << 10;
  auto* start = static_cast<char*>(GC_malloc_atomic(used_by_set_up));
  madvise(start, used_by_set_up, MADV_POPULATE_WRITE);
  madvise(start + huge_page, first_heap_size - huge_page, MADV_HUGEPAGE);
  GC_free(start);
}

// The collector makes a size up when it first meets one like it. Left to itself, it can serve 1,024 bytes with 1,360.
void settle_round_sizes() {
  for (const size_t size : {512, 1024}) GC_free(GC_malloc_atomic(size));
}

// Faults in new memory take a fifth of the time with huge pages. The collector does not say where it has grown the
// heap, but it does so only when it is full, so the block that made it grow starts the new part.
template <typename Allocate>
void* allocate_and_prepare_growth(Allocate allocate) {
  const size_t before = GC_get_heap_size();
  void* block = checked(allocate());
  if (const size_t after = GC_get_heap_size(); after >= before + 2 * huge_page) [[unlikely]]
    madvise(static_cast<char*>(block) - reinterpret_cast<uintptr_t>(block) % getpagesize(), after - before,
            MADV_HUGEPAGE);
  return block;
}

void* allocate_of_kind(size_t size, int kind, size_t overwritten = 0) {
  return allocate_and_prepare_growth([&] {
    void* block = nullptr;
    if (kind == GC_I_NORMAL && is_recyclable(size)) block = try_recycling(size, overwritten);
    if (kind == GC_I_PTRFREE && is_recyclable(size)) block = try_recycling_bytes(size);
    return block != nullptr ? block : GC_malloc_kind(size, kind);
  });
}

// Marking on several cores pays only for much live data.
void consider_parallel_marking() {
  if (GC_get_parallel() != 0) return;
  const std::optional<Collection> latest = past_collection(collection_count());
  if (latest && latest->heap_bytes - latest->free_bytes > least_live_for_parallel_marking) GC_start_mark_threads();
}

}  // namespace

bool initialize() {
  static std::once_flag once;
  bool is_first = false;
  std::call_once(once, [&] {
    is_first = true;
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_handle_fork(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_INIT();
    record_collections();
    GC_set_max_retries(2);
    start_pacing();
    GC_expand_hp(first_heap_size);
    prepare_first_pages();
    settle_round_sizes();
  });
  return is_first;
}

void* allocate(size_t size) { return checked(GC_malloc(announced(size))); }
void* allocate_bytes(size_t size) {
  announced(size);
  return size <= FreeLists::largest_cell ? checked(GC_malloc_atomic(size)) : allocate_of_kind(size, GC_I_PTRFREE);
}
void* allocate_root(size_t size) { return checked(GC_malloc_uncollectable(size)); }
void free_root(void* block) { GC_free(block); }
void* allocate_to_overwrite(size_t size, size_t overwritten) {
  return allocate_of_kind(announced(size), GC_I_NORMAL, overwritten);
}

void on_collection(void* block, void (*finalizer)(void*, void*)) {
  register_without_collecting([&] { GC_register_finalizer_no_order(block, finalizer, nullptr, nullptr, nullptr); });
}

void finalize_now(void* block) {
  if (block == nullptr) return static_cast<void>(GC_invoke_finalizers());
  GC_finalization_proc finalizer = nullptr;
  GC_register_finalizer_no_order(block, nullptr, nullptr, &finalizer, nullptr);
  if (finalizer != nullptr) finalizer(block, nullptr);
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

ThreadScope::ThreadScope() {
  // A thread that blocked these would hang every collection.
  const bool is_first = initialize();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, GC_get_suspend_signal());
  sigaddset(&signals, GC_get_thr_restart_signal());
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  // The first is registered by the collector itself. If it is the process's own, it never ends before the others.
  registered_ = is_first && gettid() != getpid();
  if (GC_thread_is_registered() != 0) return;
  GC_stack_base base{};
  // Asking fails when memory has run out. What is called from here on lies below this object.
  if (GC_get_stack_base(&base) != GC_SUCCESS) base.mem_base = this;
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
  // Under stress the lists run empty and stay so, and every cell comes this way.
  if (size > largest_cell || stress.interval != 0 || (contents == Objects && observer_ != nullptr)) {
    void* cell = allocate_of_kind(announced(size), kind);
    if (contents == Objects && counts_objects_) ++objects_supplied_;
    if (contents == Objects && observer_ != nullptr) observer_(cell, observer_argument_);
    return cell;
  }
  if (++refills_ % refills_between_adaptations == 0) {
    clear_idle_shelves();
    consider_parallel_marking();
  }
  const size_t granules = (size + granule - 1) / granule;
  charged(bytes_in_a_refill);
  allocate_and_prepare_growth([&] {
    GC_generic_malloc_many(granules * granule, kind, &lists_[contents][granules]);
    return lists_[contents][granules];
  });
  if (contents == Objects && counts_objects_) {
    objects_supplied_ += length_of(lists_[Objects][granules]);
    lengths_[granules] = {};
  }
  return try_take(contents, size);
}

size_t FreeLists::unused_object_cells() {
  size_t count = 0;
  for (auto&& [list, length] : std::views::zip(lists_[Objects], lengths_)) {
    if (const uintptr_t head = ~reinterpret_cast<uintptr_t>(list); head != length.inverted_head)
      length = {head, length_of(list)};
    count += length.cells;
  }
  return count;
}

size_t FreeLists::objects_taken() {
  const size_t unused = unused_object_cells();
  if (!std::exchange(counts_objects_, true)) objects_supplied_ = unused;
  return objects_supplied_ - unused;
}

// With the lists empty, every object comes by way of `refill_and_take`.
void FreeLists::observe(Observer observer, void* argument) {
  if (counts_objects_) objects_supplied_ -= unused_object_cells();
  std::ranges::fill(lists_[Objects], nullptr);
  observer_ = observer;
  observer_argument_ = argument;
}

WeakCell& WeakCell::create(void* block) {
  auto* cell = static_cast<WeakCell*>(allocate_bytes(sizeof(WeakCell)));
  cell->block_ = block;
  int status = GC_SUCCESS;
  register_without_collecting([&] { status = GC_general_register_disappearing_link(&cell->block_, block); });
  if (status != GC_SUCCESS) throw std::bad_alloc();
  return *cell;
}

// Another thread's collection may have found the block dead without having cleared the link yet.
void* WeakCell::get() {
  return GC_call_with_alloc_lock([](void* cell) { return static_cast<WeakCell*>(cell)->block_; }, this);
}

}  // namespace carmine::heap
