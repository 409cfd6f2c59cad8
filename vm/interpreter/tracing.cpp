#include "vm/interpreter/tracing.h"

#include <algorithm>

#include "support/scope_exit.h"
#include "vm/concurrency/thread.h"
#include "vm/interpreter/call_site.h"
#include "vm/interpreter/linker.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

struct TracedCode {
  Vector<Handler> lone_handlers;
  Vector<Handler> own_handlers;
};

struct Tracing {
  // In the order in which they are called. A change makes a new list, since a hook may add and remove hooks.
  const Vector<TraceHook*>* hooks = &heap::make<Vector<TraceHook*>>();
  Vector<Code*> swapped;
  uint32_t kinds = 0;
};

namespace {

constexpr uint32_t swapping_kinds = bit_of(TraceKind::Raise) - 1;
constexpr uint32_t class_kinds = bit_of(TraceKind::Class) | bit_of(TraceKind::End);

bool is_traced(const Context& cx, uint32_t kinds) { return cx.tracing != nullptr && (cx.tracing->kinds & kinds) != 0; }

// Autoloaders trace class bodies for as long as a program runs, and the rest of it keeps its speed. Such a body is
// always entered by the general path.
bool needs_swapping(const Context& cx, const Code& code) {
  return is_traced(cx, code.iseq->kind == ISeq::Kind::Class ? swapping_kinds : swapping_kinds & ~class_kinds);
}

bool has_events(const Context& cx, const Code& code, const Instruction& instruction) {
  return instruction.opcode == Opcode::Return ||
         (instruction.starts_line && !code.unit->is_prelude && is_traced(cx, bit_of(TraceKind::Line)));
}

bool lies_in(const Code& code, const Code& target) {
  const SourceRange inner = code.iseq->position.range;
  const SourceRange outer = target.iseq->position.range;
  return code.unit == target.unit && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool wants(const Context& cx, const TraceHook& hook, const TraceEvent& event) {
  if ((hook.kinds & bit_of(event.kind)) == 0 || (hook.thread != nullptr && hook.thread != cx.thread)) return false;
  if (hook.target == nullptr) return true;
  const bool is_of_code = event.kind <= TraceKind::BlockReturn || event.kind == TraceKind::Rescue;
  return is_of_code && event.frame != nullptr && lies_in(event.frame->env->code(), *hook.target) &&
         (event.kind != TraceKind::Line || hook.line.value_or(event.line) == event.line);
}

void fire(Context& cx, const TraceEvent& event) {
  Fiber& fiber = *cx.fiber;
  if (!is_traced(cx, bit_of(event.kind)) || fiber.trace_event != nullptr) return;
  fiber.trace_event = &event;
  const Unwind unwind = fiber.unwind;
  const ScopeExit done([&] { fiber.trace_event = nullptr; });
  for (const TraceHook* hook : *cx.tracing->hooks)
    if (wants(cx, *hook, event) && cx.tracing != nullptr && std::ranges::count(*cx.tracing->hooks, hook) > 0)
      hook->handle(cx, hook->owner, event);
  fiber.unwind = unwind;
}

void fire_in(Context& cx, Frame& frame, TraceKind kind, int line, Value value = nil) {
  if (is_traced(cx, bit_of(kind))) fire(cx, {kind, &frame, frame.env->running_method(), frame.env->self, line, value});
}

// What the prelude calls is no more the program's business than what C would.
void fire_for_built_in(Context& cx, Frame& caller, TraceKind kind, Method& method, Value self, Value value) {
  if (is_traced(cx, bit_of(kind)) && !caller.is_boundary() && !caller.env->code().unit->is_prelude &&
      !method.is_primitive)
    fire(cx, {kind, &caller, &method, self, caller.env->code().line_at(caller.pc), value});
}

HANDLER void trace_instruction(REGISTERS) {
  const Code& code = env->code();
  const uint32_t index = code.instruction_at(pc + 1);
  const Handler handler = code.traced->lone_handlers[index];
  const Instruction& instruction = code.iseq->instructions[index];
  save(frame, pc + 1, sp);
  if (instruction.starts_line && !code.unit->is_prelude)
    fire_in(cx, *frame, TraceKind::Line, code.iseq->positions[index].line);
  if (instruction.opcode == Opcode::Return) trace_exit(cx, sp[-1]);
  TAIL_CALL return handler(pc, sp, frame->env, cx, frame);
}

void forget_callees(const Code& code) {
  for (uint32_t i = 0; i < code.iseq->instructions.size(); ++i)
    if (code.iseq->instructions[i].opcode == Opcode::Call)
      forget_callees(operands<CallSite>(code.address_of(i + 1) - size_of<CallSite>));
}

void swap_in(Context& cx, Code& code) {
  if (code.traced != nullptr || !needs_swapping(cx, code)) return;
  forget_callees(code);
  code.traced = &heap::make<TracedCode>(lone_handlers(cx, code));
  code.traced->own_handlers.reserve(code.iseq->instructions.size());
  for (uint32_t i = 0; i < code.iseq->instructions.size(); ++i) {
    code.traced->own_handlers.push_back(handler_at(code.address_of(i)));
    set_handler(code.address_of(i),
                has_events(cx, code, code.iseq->instructions[i]) ? trace_instruction : code.traced->lone_handlers[i]);
  }
  cx.tracing->swapped.push_back(&code);
}

void swap_out(Code& code) {
  for (uint32_t i = 0; i < code.iseq->instructions.size(); ++i)
    set_handler(code.address_of(i), code.traced->own_handlers[i]);
  forget_callees(code);
  code.traced = nullptr;
}

void swap_in_frames(Context& cx, const Frame* frame) {
  for (; frame != nullptr; frame = frame->caller)
    if (!frame->is_boundary()) swap_in(cx, frame->env->code());
}

void set_hooks(Context& cx, const Vector<TraceHook*>& hooks) {
  Tracing& tracing = *cx.tracing;
  tracing.hooks = &hooks;
  const uint32_t former_kinds = std::exchange(tracing.kinds, 0);
  for (const TraceHook* hook : hooks) tracing.kinds |= hook->kinds;
  if (((former_kinds ^ tracing.kinds) & swapping_kinds) != 0) {
    for (Code* code : std::exchange(tracing.swapped, {})) swap_out(*code);
    for (const Thread* thread : living_threads(cx))
      swap_in_frames(cx, thread == cx.thread ? cx.frame : thread->fiber->top_frame());
  }
  if (hooks.empty()) cx.tracing = nullptr;
}

}  // namespace

// The newest comes first, and those with a target after all the others.
void add_trace_hook(Context& cx, TraceHook& hook) {
  if (cx.tracing == nullptr) cx.tracing = &heap::make<Tracing>();
  auto& hooks = heap::make<Vector<TraceHook*>>(*cx.tracing->hooks);
  hooks.insert(
      std::ranges::find_if(hooks, [&](TraceHook* other) { return hook.target == nullptr || other->target != nullptr; }),
      &hook);
  set_hooks(cx, hooks);
}

void remove_trace_hook(Context& cx, const TraceHook& hook) {
  if (cx.tracing == nullptr) return;
  auto& hooks = heap::make<Vector<TraceHook*>>(*cx.tracing->hooks);
  std::erase(hooks, &hook);
  set_hooks(cx, hooks);
}

size_t trace_hook_count(const Context& cx) { return cx.tracing != nullptr ? cx.tracing->hooks->size() : 0; }

void trace_event(Context& cx, TraceKind kind, Value value, Unit* unit) {
  Frame* frame = user_frame(cx.frame);
  if (frame == nullptr) return fire(cx, {kind, nullptr, nullptr, *cx.thread, 0, value, unit});
  Env& env = *frame->env;
  fire(cx, {kind, frame, env.running_method(), env.self, env.code().line_at(frame->pc), value, unit});
}

void trace_entry(Context& cx) {
  Frame& frame = *cx.frame;
  Code& code = frame.env->code();
  const ISeq& iseq = *code.iseq;
  swap_in(cx, code);
  if (code.unit->is_prelude) {
    if (frame.env->has(Env::OfMethod))
      fire_for_built_in(cx, *frame.caller, TraceKind::BuiltInCall, *frame.env->method, frame.env->self, nil);
    return;
  }
  if (frame.env->has(Env::OfMethod)) fire_in(cx, frame, TraceKind::Call, iseq.position.line);
  if (iseq.kind == ISeq::Kind::Block) fire_in(cx, frame, TraceKind::BlockCall, iseq.position.line);
  if (iseq.kind == ISeq::Kind::Class) fire_in(cx, frame, TraceKind::Class, iseq.position.line);
}

void trace_exit(Context& cx, Value result) {
  Frame& frame = *cx.frame;
  const Code& code = frame.env->code();
  if (code.unit->is_prelude) {
    if (frame.env->has(Env::OfMethod))
      fire_for_built_in(cx, *frame.caller, TraceKind::BuiltInReturn, *frame.env->method, frame.env->self, result);
    return;
  }
  auto fire_here = [&](TraceKind kind, Value value) {
    if (is_traced(cx, bit_of(kind))) fire_in(cx, frame, kind, code.line_at(frame.pc), value);
  };
  if (code.iseq->kind == ISeq::Kind::Class) fire_here(TraceKind::End, nil);
  if (code.iseq->kind == ISeq::Kind::Block) fire_here(TraceKind::BlockReturn, result);
  if (frame.env->has(Env::OfMethod)) fire_here(TraceKind::Return, result);
}

void trace_built_in(Context& cx, Method& method, Call& call, void (*start)(Context&, Method&, Call&)) {
  Frame& caller = *cx.frame;
  fire_for_built_in(cx, caller, TraceKind::BuiltInCall, method, call.self, nil);
  const bool returned = finishes(cx, [&] { start(cx, method, call); });
  fire_for_built_in(cx, caller, TraceKind::BuiltInReturn, method, call.self, returned ? *call.result : nil);
  if (!returned) throw Unwinding{};
}

void trace_fiber_switch(Context& cx) {
  swap_in_frames(cx, cx.frame);
  trace_event(cx, TraceKind::FiberSwitch);
}

}  // namespace carmine
