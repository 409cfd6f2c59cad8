// The `new` of mimalloc, or of ASan, aborts when it gets no memory, where a program should see a NoMemoryError. Their
// `delete` stays.
#include <cstdlib>
#include <new>

// NOLINTBEGIN(cppcoreguidelines-no-malloc, misc-new-delete-overloads, cert-dcl54-cpp)
void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) [[unlikely]]
    throw std::bad_alloc();
  return block;
}

void* operator new[](std::size_t size) { return operator new(size); }
// NOLINTEND(cppcoreguidelines-no-malloc, misc-new-delete-overloads, cert-dcl54-cpp)
