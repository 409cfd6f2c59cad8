#pragma once

#include <cstddef>

// A block that fills much of a page costs the collector more to make and to free than a program spends on filling it.
// So dead ones are kept on shelves, by size, for as long as the program keeps asking for that size.
namespace carmine::heap {

constexpr size_t smallest_recycled = 385;
constexpr size_t largest_recycled = size_t{256} << 10;
constexpr bool is_recyclable(size_t size) { return size >= smallest_recycled && size <= largest_recycled; }

// As `allocate` and `allocate_bytes`, for a recyclable size. Null if the collector had better supply it as usual.
// The first `overwritten` bytes may hold anything.
void* try_recycling(size_t size, size_t overwritten);
void* try_recycling_bytes(size_t size);

// Call now and then, as other blocks are allocated. If none has been recycled since the last call, the program has
// moved on, and this gives the shelves' memory back to the collector before that grows the heap instead.
void clear_idle_shelves();

// The kind of the blocks that `try_recycling` gives.
int recycled_kind();
// These two need the collector's lock. It has not counted what came from a shelf, and takes what is on one for alive.
size_t total_recycled_bytes();
size_t shelved_bytes();

}  // namespace carmine::heap
