#pragma once

#include <atomic>
#include <optional>

#include "vm/classes/builtins.h"
#include "vm/classes/operators.h"
#include "vm/memory/heap.h"
#include "vm/memory/identity_map.h"
#include "vm/value.h"

namespace carmine {

struct Fiber;
struct Frame;
struct Global;
struct Method;
struct Scheduler;
struct Shape;
struct SharedTargets;
struct Thread;
struct Tracing;
struct Unit;

namespace heap {
class Cap;
}

// Why every thread of an engine has to end at its next poll.
enum class StopReason : uint8_t { None, Requested, Deadline, HeapCap, Exit };

// One engine. Only the thread that holds the engine's lock uses it, and the first fields describe that thread.
struct Context {
  static constexpr size_t constant_version_count = 1024;

  // The engine starts with its classes, but no methods. The calling thread is its main one.
  static Context& create(bool owns_process);
  // Also releases what its objects hold outside the heap, unless the process is about to end anyway.
  static void destroy(Context& cx);

  Module& builtin(Builtin which) const { return *builtins[static_cast<size_t>(which)]; }
  // The class in which lookup starts: the singleton class, if there is one.
  Module& class_of(Value value) const {
    if (value.is_object()) [[likely]]
      return *value.as_object().klass;
    return *immediate_classes[value.bits() & 0x3f];
  }
  bool is_pristine(Operator which, uint8_t operands) const {
    return (redefined_operators[static_cast<size_t>(which)] & operands) == 0;
  }

  // The engine's one `T`, made on first use: for what would otherwise be a global variable.
  template <typename T>
  T& state() {
    static constexpr char key = 0;
    const Value name = Value::fixnum(reinterpret_cast<int64_t>(&key));
    if (void* existing = states.get(name)) [[likely]]
      return *static_cast<T*>(existing);
    T& fresh = heap::make<T>();
    states[name] = &fresh;
    return fresh;
  }

  Frame* frame = nullptr;
  // Calls and jumps compare the stack pointer with this. Any thread may clear it to get the running one's attention.
  std::atomic<Value*> stack_limit = nullptr;
  uint8_t redefined_operators[static_cast<size_t>(Operator::Count)] = {};
  uintptr_t machine_stack_limit = 0;
  Fiber* fiber = nullptr;
  Thread* thread = nullptr;
  Scheduler* scheduler = nullptr;

  heap::FreeLists free_lists;
  Module* immediate_classes[64] = {};
  Module* builtins[static_cast<size_t>(Builtin::Count)] = {};
  Value main_object;
  Unit* main_unit = nullptr;
  uint64_t hash_seed = 0;
  uint64_t last_serial = 0;
  uint32_t deepest_operand_stack = 0;  // Of all the code linked so far.
  bool booted = false;
  bool has_refinements = false;
  std::optional<bool> frozen_string_literals;
  Tracing* tracing = nullptr;   // Null unless a TracePoint is enabled.
  Value verbose = false_value;  // `$VERBOSE`

  bool owns_process = false;  // There is no host to return to.
  // Any thread may set these two, and then has to get the main one's attention.
  std::atomic<StopReason> stop_reason = StopReason::None;
  std::atomic<bool> is_interrupted_by_host = false;
  int stop_status = 0;  // Of `exit!`.
  heap::Cap* heap_cap = nullptr;
  // May change a built-in method as it is defined. A primitive has no owner.
  void (*method_filter)(Context& cx, const Module* owner, Symbol name, Method& method) = nullptr;

  SharedTargets* shared_targets = nullptr;  // Until a site needs it.
  Vector<Shape*> shapes;
  IdentityMap<Global*> globals;
  IdentityMap<Method*> primitives;
  IdentityMap<void*> states;
  // Names share these by their hash. One changes whenever a constant of such a name might resolve differently.
  uint64_t constant_versions[constant_version_count] = {};
};

// As `heap::on_collection`, but the end of the engine runs the finalizer too.
void finalize_with_engine(Context& cx, void* block, void (*finalizer)(void* block, void* unused));

// A new `T` of class `klass`, with `extra` bytes of zeros after it.
template <typename T>
T& create_object(Context& cx, Module& klass, size_t extra = 0) {
  T* object = new (cx.free_lists.take(heap::FreeLists::Objects, sizeof(T) + extra)) T;
  object->klass = &klass;
  object->header() = static_cast<uint64_t>(T::type_tag);
  if constexpr (requires { object->finalize(); })
    finalize_with_engine(cx, object, [](void* block, void*) { static_cast<T*>(block)->finalize(); });
  return *object;
}

// Scanned room for values. All but the first are `false`.
inline Value* allocate_values(Context& cx, size_t count) {
  return static_cast<Value*>(cx.free_lists.take(heap::FreeLists::Storage, count * sizeof(Value)));
}

// For a caller that sets the first `overwritten` of them at once, so that those need not be cleared.
inline Value* allocate_values(Context& cx, size_t count, size_t overwritten) {
  if (count * sizeof(Value) <= heap::FreeLists::largest_cell) return allocate_values(cx, count);
  return static_cast<Value*>(heap::allocate_to_overwrite(count * sizeof(Value), overwritten * sizeof(Value)));
}

[[noreturn]] void raise_stack_overflow(Context& cx);
[[noreturn]] void raise_frozen(Context& cx, Value object);

// For C++ that recurses as deeply as a program's data is nested.
inline void check_stack(Context& cx) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < cx.machine_stack_limit) [[unlikely]]
    raise_stack_overflow(cx);
}

inline void check_frozen(Context& cx, Value object) {
  if (object.is_frozen()) [[unlikely]]
    raise_frozen(cx, object);
}

}  // namespace carmine
