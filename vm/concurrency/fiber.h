#pragma once

#include <array>
#include <span>

#include "vm/calls/dispatch.h"
#include "vm/context.h"

namespace carmine {

class RecursionGuard;
struct Catcher;
struct Stacks;
struct TraceEvent;

// An exception, or else a jump, on its way out.
struct Unwind {
  Value value;
  bool is_exception = false;
  Frame* target = nullptr;              // A jump without one leaves every frame.
  const CatchEntry* landing = nullptr;  // A jump without one returns from its target.
};

struct Fiber : NativeObject<Fiber> {
  static constexpr std::string_view type_name = "fiber";
  // Runs on the fiber's own stacks, and returns the fiber to switch to at its end.
  using Body = Fiber& (*)(Context & cx, Fiber& fiber) noexcept;
  enum class State : uint8_t { Created, Running, Suspended, Finished };

  // A thread's first fiber, which has no machine stack of its own.
  static Fiber& create_root(Context& cx, Thread& thread);
  // Any other fiber needs this before it is first switched to.
  void reserve_stacks(Context& cx);
  // Gives the stacks of a fiber that will not run again back to the system.
  void release_stacks();
  // Its innermost frame. Null if it has no stacks.
  Frame* top_frame() const;

  // These move its state into the engine's context and out again, when it or its thread starts or stops running.
  void enter(Context& cx);
  void leave(Context& cx);

  Value* stack_end = nullptr;
  Stacks* stacks = nullptr;
  Thread* thread = nullptr;
  Body body = nullptr;
  const Code* own_block = nullptr;
  State state = State::Created;
  MissingReason missing_reason = MissingReason::Undefined;
  Unwind unwind;
  Catcher* catcher = nullptr;  // Of the innermost `run_protected`.
  RecursionGuard** recursion_guards = nullptr;
  Value error_outside_rescue;               // `$!` while exit handlers run.
  const TraceEvent* trace_event = nullptr;  // The one being handled, during which no other fires.

  // What Fiber's methods keep.
  Fiber* resumer = nullptr;
  Fiber* resumed = nullptr;
  Value message;
  bool must_unwind = false;
  bool is_yielding = false;
  bool is_blocking = false;
};

// What C++ and libraries may use between two checks.
inline constexpr size_t machine_stack_margin = size_t{128} << 10;

struct MachineStack {
  void* base;
  uintptr_t limit;
  void* collector_handle;  // Of the thread that is on it.
};

// Both are about the running fiber.
MachineStack machine_stack_of(const Context& cx);
void move_to_machine_stack(Context& cx, MachineStack stack);

// For whatever walks the heap: the collector's kind for Stacks, and the parts of them that may hold pointers.
int stacks_kind();
bool belongs_to(const Stacks& stacks, const Context& cx);
std::array<std::span<void* const>, 2> words_in_use(const Stacks& stacks);

// Returns when some fiber switches back. `target` belongs to this thread, and has not finished.
void switch_to_fiber(Context& cx, Fiber& target);

}  // namespace carmine
