// mimalloc's own `new` aborts when it gets no memory, where a program should see a NoMemoryError. Its `delete` stays.
#include <cstdlib>
#include <new>

// NOLINTBEGIN(cppcoreguidelines-no-malloc, misc-new-delete-overloads, cert-dcl54-cpp)
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CARMINE_HAS_ADDRESS_SANITIZER
#endif
#endif

#if !defined(CARMINE_HAS_ADDRESS_SANITIZER) && !defined(__SANITIZE_ADDRESS__)  // That pairs `new` with `delete` itself.
void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) [[unlikely]]
    throw std::bad_alloc();
  return block;
}

void* operator new[](std::size_t size) { return operator new(size); }
#endif
// NOLINTEND(cppcoreguidelines-no-malloc, misc-new-delete-overloads, cert-dcl54-cpp)
