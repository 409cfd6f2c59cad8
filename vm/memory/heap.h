#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

// The collected heap. A pointer keeps a block alive if it points to the block's start and lies in another scanned
// block, or if it points anywhere into the block and lies on a stack. Memory from `malloc` or `new` is not scanned.
// Every allocation throws std::bad_alloc when it fails, which the interpreter turns into a NoMemoryError.
namespace carmine::heap {

bool initialize();  // Returns whether this call was the first.

void* allocate(size_t size);        // Scanned, and filled with zeros.
void* allocate_bytes(size_t size);  // Neither.
void* allocate_root(size_t size);   // Scanned, and alive until it is freed.
void free_root(void* block);
// Scanned, and filled with zeros but for its first `overwritten` bytes.
void* allocate_to_overwrite(size_t size, size_t overwritten);

template <typename T, typename... Fields>
T& make(Fields&&... fields) {
  return *new (allocate(sizeof(T))) T{std::forward<Fields>(fields)...};
}

template <typename T>
T* allocate_array(size_t count) {
  return static_cast<T*>(allocate(count * sizeof(T)));
}

// `finalizer` runs inside a later allocation, on any thread of any engine: it must not touch Ruby's state.
void on_collection(void* block, void (*finalizer)(void* block, void* unused));
// Runs a living block's finalizer, if it still has one. For null, it runs those of the blocks that have died.
void finalize_now(void* block);

void collect();
// Counts memory outside the heap that a finalizer will free, and collects when there is much of it.
void count_outside_bytes(size_t size);
// Pauses nest, and hold for every engine.
void pause_collection(bool paused);

// Lets the calling thread use the heap while it lives. Any thread may have several.
class ThreadScope {
 public:
  ThreadScope();
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

 private:
  bool registered_ = false;
};

// Call on a thread that uses the heap, before a second one does.
void allow_threads();

// Runs `function`, which must not use the heap or throw, while collections pass this thread by.
void run_outside(void (*function)(void*), void* argument);

// Small cells, handed out without a call or a lock.
class FreeLists {
 public:
  static constexpr size_t largest_cell = 256;
  enum Contents : uint8_t { Objects, Storage };

  // The cell is all zeros but for its first word. Null if the list has to be refilled.
  void* try_take(Contents contents, size_t size) {
    void*& list = lists_[contents][(size + granule - 1) / granule];
    void* cell = list;
    if (cell != nullptr) [[likely]]
      list = *static_cast<void**>(cell);
    return cell;
  }

  void* take(Contents contents, size_t size) {
    void* cell = size <= largest_cell ? try_take(contents, size) : nullptr;
    return cell != nullptr ? cell : refill_and_take(contents, size);
  }

  // Counted from the first call on, so that no other program pays for it.
  size_t objects_taken();
  // Until it is replaced by null, the observer hears of each cell for an object, while that is still blank.
  using Observer = void (*)(void* cell, void* argument);
  void observe(Observer observer, void* argument);

  // `GC.stress`: a collection after every so many allocations of any kind.
  struct Stress {
    bool is_due() { return interval != 0 && ++allocations % interval == 0; }

    uint32_t interval = 0;
    uint32_t allocations = 0;
  };
  Stress stress;

 private:
  static constexpr size_t granule = 16;

  void* refill_and_take(Contents contents, size_t size);
  size_t unused_object_cells();

  void* lists_[2][largest_cell / granule + 1] = {};
  // Of each list of objects when it was last counted, unless it has been refilled since.
  struct Length {
    uintptr_t inverted_head;  // So that it keeps no object alive.
    size_t cells;
  };
  Length lengths_[largest_cell / granule + 1] = {};
  uint32_t refills_ = 0;
  bool counts_objects_ = false;
  size_t objects_supplied_ = 0;
  Observer observer_ = nullptr;
  void* observer_argument_ = nullptr;
};

// Does not keep its block alive.
class WeakCell {
 public:
  static WeakCell& create(void* block);
  void* get();  // Null once the block is gone.

 private:
  void* block_;
};

template <typename T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <typename Other>
  explicit Allocator(const Allocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return allocate_array<T>(count); }
  void deallocate(T* /*elements*/, size_t /*count*/) {}
  bool operator==(const Allocator&) const = default;
};

// Every living cell that the free lists made for objects, of any engine. Some may be blank.
std::vector<void*, Allocator<void*>> object_cells();

}  // namespace carmine::heap

namespace carmine {

// A vector whose elements the collector sees. It needs no destructor.
template <typename T>
using Vector = std::vector<T, heap::Allocator<T>>;

}  // namespace carmine
