#include "vm/interpreter/unwinding.h"

#include "vm/backtrace.h"
#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/concurrency/thread.h"
#include "vm/debugging.h"
#include "vm/interpreter/call_site.h"
#include "vm/interpreter/tracing.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

// A jump that waits, on the stack, for an ensure clause to end. For an exception, `true` stands there instead.
struct SuspendedJump : NativeObject<SuspendedJump> {
  Unwind unwind;
};

// The first entry around the frame's current instruction that `accepts` takes.
template <typename Accepts>
const CatchEntry* find_entry(const Frame& frame, Accepts accepts) {
  const Code& code = frame.env->code();
  const uint32_t instruction = code.instruction_at(frame.pc);
  for (const CatchEntry& entry : code.iseq->catch_table)
    if (entry.begin <= instruction && instruction < entry.end && accepts(entry)) return &entry;
  return nullptr;
}

void land(Frame& frame, const CatchEntry& entry, Value value) {
  frame.native = nullptr;
  frame.pc = frame.env->code().address_of(entry.target);
  frame.sp = frame.operands() + entry.depth;
  *frame.sp++ = value;
}

Value marker_for(Context& cx, const Unwind& unwind) {
  if (unwind.is_exception) return true_value;
  auto& jump = create_object<SuspendedJump>(cx, cx.builtin(Builtin::BasicObject));
  jump.unwind = unwind;
  return jump;
}

Frame* frame_running(Context& cx, const Env& env) {
  Frame* frame = cx.frame;
  while (frame != nullptr && frame->env != &env) frame = frame->caller;
  return frame;
}

void start_jump(Context& cx, Value value, Frame* target, const CatchEntry* landing) {
  cx.fiber->unwind = {value, false, target, landing};
  continue_unwinding(cx);
}

// Such an `eval` cannot end the program, though a block or an `eval` alone can.
bool is_eval_in_top_level_block(const Code* code) {
  bool is_eval_in_block = false;
  for (; code->parent != nullptr; code = code->parent)
    is_eval_in_block |= code->iseq->kind == ISeq::Kind::Eval && code->parent->iseq->kind == ISeq::Kind::Block;
  return is_eval_in_block && code->iseq->kind == ISeq::Kind::Program;
}

bool leads_to(Context& cx, Value cause, Value exception) {
  while (!cause.is_nil() && cause != exception) cause = get_field(cx, cause, "cause"_sym);
  return cause == exception;
}

// Debuggers hear of a `raise` by overriding `set_backtrace`. There may be no stack or memory left to call it with.
void give_backtrace(Context& cx, Value exception) {
  Backtrace& record = Backtrace::capture(cx);
  force_field(cx, exception.as_object(), "backtrace_record"_sym, record);
  Method* setter = find_method(cx, cx.class_of(exception), "set_backtrace"_sym);
  if (setter == nullptr || setter->is_built_in || is_kind_of(cx, exception, Builtin::SystemStackError) ||
      is_kind_of(cx, exception, Builtin::NoMemoryError))
    return;
  call(cx, *setter, exception, {locations_as_text(cx, record.locations())});
}

}  // namespace

void continue_unwinding(Context& cx) {
  Unwind unwind = cx.fiber->unwind;
  auto catches = [&](const CatchEntry& entry) {
    // A program's clause could undo the stop. The prelude's only release things.
    if (has_to_stop(cx) && !cx.frame->env->code().unit->is_prelude) return false;
    return entry.kind == CatchEntry::Kind::Ensure || (entry.kind == CatchEntry::Kind::Rescue && unwind.is_exception);
  };
  for (; !cx.frame->is_boundary(); cx.frame = cx.frame->caller) {
    Frame& frame = *cx.frame;
    if (&frame == unwind.target && unwind.landing != nullptr) return land(frame, *unwind.landing, unwind.value);
    if (const CatchEntry* entry = frame.env->code().has_handlers ? find_entry(frame, catches) : nullptr) {
      land(frame, *entry, unwind.value);
      if (entry->kind == CatchEntry::Kind::Ensure) *frame.sp++ = marker_for(cx, unwind);
      return;
    }
    if (cx.tracing != nullptr) [[unlikely]] {
      frame.sp = frame.operands();
      if (!finishes(cx, [&] { trace_exit(cx, unwind.is_exception ? nil : unwind.value); })) unwind = cx.fiber->unwind;
    }
    if (&frame == unwind.target) {
      *frame.result = frame.env->has(Env::Constructs) ? frame.env->self : unwind.value;
      frame.caller->sp = frame.result + 1;
      cx.frame = frame.caller;
      return;
    }
  }
  cx.frame->sp = nullptr;
}

void give_cause(Context& cx, Value exception) {
  if (exception.is_frozen() || !find_field(cx, exception, "cause"_sym).is_undefined()) return;
  const Value cause = current_exception(cx);
  force_field(cx, exception.as_object(), "cause"_sym, leads_to(cx, cause, exception) ? nil : cause);
}

void prepare_to_raise(Context& cx, Value exception) {
  if (!exception.is_frozen() && get_field(cx, exception, "backtrace_record"_sym).is_nil() &&
      get_field(cx, exception, "backtrace"_sym).is_nil())
    give_backtrace(cx, exception);
  give_cause(cx, exception);
  announce_exception(cx, exception);
  trace(cx, TraceKind::Raise, exception);
  cx.fiber->unwind = {exception, true};
}

void start_break(Context& cx, Value value) {
  Env* block = cx.frame->env;
  if (block->has(Env::Lambda)) return start_jump(cx, value, cx.frame, nullptr);
  // The call that was given the block must still be the one that its frame is making.
  Frame* target = block->parent != nullptr ? frame_running(cx, *block->parent) : nullptr;
  auto passes_block = [&](const CatchEntry& entry) {
    return entry.kind == CatchEntry::Kind::Break &&
           operands<CallSite>(target->env->code().address_of(entry.begin)).info->block->iseq == block->code().iseq;
  };
  const CatchEntry* landing = target != nullptr ? find_entry(*target, passes_block) : nullptr;
  if (landing == nullptr) raise_local_jump(cx, "break from proc-closure", "break"_sym, value);
  start_jump(cx, value, target, landing);
}

void start_return_from_block(Context& cx, Value value) {
  Frame* target = frame_running(cx, cx.frame->env->nearest(Env::Lambda));
  auto is_in_class = [&] { return target != nullptr && target->env->code().iseq->kind == ISeq::Kind::Class; };
  // `class << object` is a part of the code around it.
  while (is_in_class() && target->env->self.as<Module>().is_singleton())
    target = frame_running(cx, target->caller->env->nearest(Env::Lambda));
  if (target == nullptr || is_in_class() ||
      (!target->env->has(Env::Lambda) && is_eval_in_top_level_block(&cx.frame->env->code())))
    raise_local_jump(cx, "unexpected return", "return"_sym, value);
  start_jump(cx, value, target, nullptr);
}

void resume_unwinding(Context& cx, Value value, Value marker) {
  cx.fiber->unwind = marker == true_value ? Unwind{value, true} : marker.as<SuspendedJump>().unwind;
  continue_unwinding(cx);
}

void terminate_fiber(Context& cx) {
  cx.fiber->unwind = {};
  throw Unwinding{};
}

Value current_exception(Context& cx) {
  for (Frame* frame = cx.frame; frame != nullptr; frame = frame->caller) {
    if (frame->is_boundary() || !frame->env->code().has_handlers) continue;
    auto holds_exception = [&](const CatchEntry& entry) {
      return entry.kind == CatchEntry::Kind::RescueRunning ||
             (entry.kind == CatchEntry::Kind::EnsureRunning && frame->operands()[entry.depth + 1] == true_value);
    };
    if (const CatchEntry* entry = find_entry(*frame, holds_exception)) return frame->operands()[entry->depth];
  }
  return cx.fiber->error_outside_rescue;
}

}  // namespace carmine
