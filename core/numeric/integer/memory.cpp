#include "core/numeric/integer/memory.h"

#include <gmp.h>

#include <cstdlib>
#include <exception>
#include <new>

// GMP promises nothing about an operation that is left by an exception. It keeps no state but in its operands, so the
// cost is that operation's scratch memory, and a result that may point to a block that is freed already.
namespace carmine {
namespace {

constinit thread_local bool has_failed = false;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void* checked(void* block) {
  has_failed = block == nullptr;
  if (has_failed) throw std::bad_alloc();
  return block;
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* allocate(size_t size) { return checked(std::malloc(size)); }
void* reallocate(void* block, size_t /*old_size*/, size_t size) { return checked(std::realloc(block, size)); }
void release(void* block, size_t /*size*/) {
  if (!has_failed || std::uncaught_exceptions() == 0) std::free(block);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

}  // namespace

void survive_failed_gmp_allocations() { mp_set_memory_functions(allocate, reallocate, release); }

}  // namespace carmine
