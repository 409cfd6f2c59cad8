#pragma once

#include "vm/calls/dispatch.h"

// Tracing costs nothing until a hook is added. Then each Code that runs has its handlers swapped for one that reports
// events and does its instruction alone, unfused and uncached. They are swapped back when the last hook goes.
namespace carmine {

enum class TraceKind : uint8_t {
  Line,
  Class,
  End,
  Call,
  Return,
  BlockCall,
  BlockReturn,
  BuiltInCall,
  BuiltInReturn,
  // The rest need no swapping.
  Raise,
  Rescue,
  ThreadBegin,
  ThreadEnd,
  FiberSwitch,
  ScriptCompiled,
};

constexpr uint32_t bit_of(TraceKind kind) { return 1U << static_cast<int>(kind); }

struct TraceEvent {
  TraceKind kind;
  Frame* frame;    // Of the program's code. It may be null.
  Method* method;  // Null outside any.
  Value self;
  int line;
  Value value;           // What is returned, raised or compiled.
  Unit* unit = nullptr;  // What that was compiled to.
};

struct TraceHook {
  void (*handle)(Context& cx, Value owner, const TraceEvent& event) = nullptr;
  Value owner;
  uint32_t kinds = 0;
  const Thread* thread = nullptr;  // If it is set, only that one's events count.
  const Code* target = nullptr;    // Likewise, for this code and what is written inside it.
  std::optional<int> line;
};

// The hook lies at the start of a block on the heap.
void add_trace_hook(Context& cx, TraceHook& hook);
void remove_trace_hook(Context& cx, const TraceHook& hook);
size_t trace_hook_count(const Context& cx);

// These are called only while `cx.tracing` is set.
void trace_event(Context& cx, TraceKind kind, Value value = nil, Unit* unit = nullptr);
// The current frame has just been pushed, or is about to be popped.
void trace_entry(Context& cx);
void trace_exit(Context& cx, Value result);
// Makes a call to a method that is neither Ruby nor an intrinsic.
void trace_built_in(Context& cx, Method& method, Call& call, void (*start)(Context&, Method&, Call&));
// Some other fiber may have been running.
void trace_fiber_switch(Context& cx);

inline void trace(Context& cx, TraceKind kind, Value value = nil) {
  if (cx.tracing != nullptr) [[unlikely]]
    trace_event(cx, kind, value);
}

}  // namespace carmine
