#pragma once

// Boehm's interface, configured alike wherever vm/ uses it.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_disclaim.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

namespace carmine::heap {

struct CollectorLock {
  static void lock() { GC_alloc_lock(); }
  static void unlock() { GC_alloc_unlock(); }
};

}  // namespace carmine::heap
