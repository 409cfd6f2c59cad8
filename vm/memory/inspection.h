#pragma once

#include <chrono>
#include <optional>

#include "vm/memory/heap.h"

// What the heap holds, and what the collector has done. Both are the whole process's.
namespace carmine::heap {

struct Statistics {
  size_t collections;
  size_t heap_bytes;
  size_t free_bytes;
  size_t allocated_bytes;  // Ever.
  size_t bytes_since_collection;
  std::chrono::nanoseconds collection_time;
};
Statistics statistics();
// Takes no lock, so it may lag behind another engine's collection.
size_t collection_count();

// Times are the process's CPU time.
struct Collection {
  std::chrono::nanoseconds start;
  std::chrono::nanoseconds duration;
  size_t heap_bytes;
  size_t free_bytes;
};
void record_collections();
// The one that made `collections` reach `number`. Only the latest thousand or so are known.
std::optional<Collection> past_collection(size_t number);

// Objects have a kind of their own, so that a walk of the heap can tell them from storage.
int object_kind();
// The cells for objects that the block points to, directly or by way of storage. It is a conservative guess.
Vector<void*> object_cells_reached_from(const void* block);
size_t size_of_block(const void* block);
// Of the block that the address lies in, or null.
const void* start_of_block(const void* address);

}  // namespace carmine::heap
