// TracePoint, and `set_trace_func`, which is an older way to the same events.
#include <algorithm>

#include "core/core.h"
#include "core/language/ruby_vm.h"
#include "core/proc/method_object.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/compilation.h"
#include "vm/concurrency/fiber.h"
#include "vm/concurrency/thread.h"
#include "vm/evaluation.h"
#include "vm/interpreter/tracing.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// By TraceKind.
constexpr Symbol event_names[] = {
    "line"_sym,   "class"_sym,        "end"_sym,        "call"_sym,         "return"_sym,
    "b_call"_sym, "b_return"_sym,     "c_call"_sym,     "c_return"_sym,     "raise"_sym,
    "rescue"_sym, "thread_begin"_sym, "thread_end"_sym, "fiber_switch"_sym, "script_compiled"_sym};
constexpr uint32_t all_kinds = (1U << std::size(event_names)) - 1;
constexpr uint32_t calls = bit_of(TraceKind::Call) | bit_of(TraceKind::BlockCall) | bit_of(TraceKind::BuiltInCall);
constexpr uint32_t returns =
    bit_of(TraceKind::Return) | bit_of(TraceKind::BlockReturn) | bit_of(TraceKind::BuiltInReturn);
constexpr uint32_t of_methods = bit_of(TraceKind::Call) | bit_of(TraceKind::Return);
constexpr uint32_t of_blocks = bit_of(TraceKind::BlockCall) | bit_of(TraceKind::BlockReturn);
constexpr uint32_t of_built_ins = bit_of(TraceKind::BuiltInCall) | bit_of(TraceKind::BuiltInReturn);
constexpr uint32_t of_classes = bit_of(TraceKind::Class) | bit_of(TraceKind::End);

struct TracePoint : NativeObject<TracePoint> {
  Proc* block = nullptr;
  uint32_t kinds = 0;
  TraceHook* hook = nullptr;  // While it is enabled.
};

uint32_t kinds_named(Context& cx, Value given) {
  const Value name = given.is_symbol() ? given : try_call(cx, given, "to_sym"_sym);
  if (!name.is_symbol()) raise_wrong_type(cx, given, "Symbol");
  if (name == "a_call"_sym || name == "a_return"_sym) return name == "a_call"_sym ? calls : returns;
  const auto* found = std::ranges::find(event_names, Symbol(name));
  if (found == std::end(event_names)) raise(cx, Builtin::ArgumentError, "unknown event: ", Symbol(name));
  return bit_of(static_cast<TraceKind>(found - event_names));
}

TracePoint& create(Context& cx, Module& klass, Arguments events, Block block) {
  auto& trace = create_object<TracePoint>(cx, klass);
  trace.kinds = events.empty() ? all_kinds : 0;
  for (const Value event : events) trace.kinds |= kinds_named(cx, event);
  if (!block.given()) raise(cx, Builtin::ArgumentError, "must be called with a block");
  trace.block = to_proc(cx, block);
  return trace;
}

// Those that the code, or what is written inside it, can give. Lines other than `line` do not count.
uint32_t kinds_in(Context& cx, Code& code, std::optional<int> line) {
  if (code.iseq->is_deferred()) complete_method(cx, code);
  const ISeq& iseq = *code.iseq;
  uint32_t kinds = bit_of(TraceKind::Rescue) | (iseq.kind == ISeq::Kind::Method  ? of_methods
                                                : iseq.kind == ISeq::Kind::Block ? of_blocks
                                                                                 : of_classes);
  for (uint32_t i = 0; i < iseq.instructions.size(); ++i)
    if (iseq.instructions[i].starts_line && iseq.positions[i].line == line.value_or(iseq.positions[i].line))
      kinds |= bit_of(TraceKind::Line);
  for (const Slice<ISeq>& child : iseq.children) {
    check_stack(cx);
    kinds |= kinds_in(cx, Code::create(*code.unit, child[0], *code.scope, nullptr), line);
  }
  return kinds;
}

void aim(Context& cx, TraceHook& hook, Value target, Value line) {
  const auto* method = target.try_as<MethodObject>();
  Code* code = method != nullptr ? method->method->code : target.is<Proc>() ? target.as<Proc>().code : nullptr;
  if (code == nullptr || code->unit->is_prelude) raise(cx, Builtin::ArgumentError, "specified target is not supported");
  if (!line.is_nil()) {
    if ((hook.kinds & bit_of(TraceKind::Line)) == 0)
      raise(cx, Builtin::ArgumentError, "target_line is specified, but line event is not specified");
    hook.line = static_cast<int>(to_int64(cx, line));
  }
  if (((kinds_in(cx, *code, hook.line) | (method != nullptr ? of_methods : 0)) & hook.kinds) == 0)
    raise(cx, Builtin::ArgumentError, "can not enable any hooks");
  hook.target = code;
}

// Null disables it.
void set_hook(Context& cx, TracePoint& self, TraceHook* hook) {
  if (hook != nullptr && hook != self.hook) add_trace_hook(cx, *hook);
  if (self.hook != nullptr && hook != self.hook) remove_trace_hook(cx, *self.hook);
  self.hook = hook;
}

// With a block, the change lasts as long as that runs.
Value change_hook(Context& cx, TracePoint& self, TraceHook* hook, Block block) {
  TraceHook* const former = self.hook;
  set_hook(cx, self, hook);
  if (!block.given()) return Value::boolean(former != nullptr);
  const ScopeExit restore([&] { set_hook(cx, self, former); });
  return yield(cx, block);
}

void call_block(Context& cx, Value owner, const TraceEvent& /*event*/) {
  yield(cx, Block(*owner.as<TracePoint>().block), {owner});
}

Value enable(Context& cx, TracePoint& self, Keywords keywords, Block block) {
  keywords.allow_only(cx, {"target"_sym, "target_line"_sym, "target_thread"_sym});
  const Value target = keywords.get(cx, "target"_sym, nil);
  const Value line = keywords.get(cx, "target_line"_sym, nil);
  const Value thread =
      keywords.get(cx, "target_thread"_sym, block.given() && target.is_nil() ? Value(*cx.thread) : nil);
  if (self.hook != nullptr && (self.hook->target != nullptr || !target.is_nil()))
    raise(cx, Builtin::ArgumentError, "can't nest-enable a targeting TracePoint");
  if (target.is_nil() && !line.is_nil()) raise(cx, Builtin::ArgumentError, "only target_line is specified");
  auto& hook = heap::make<TraceHook>(call_block, self, self.kinds,
                                     thread.is_nil() ? nullptr : &binding::convert<Thread&>(cx, thread));
  if (!target.is_nil()) aim(cx, hook, target, line);
  return change_hook(cx, self, &hook, block);
}

Value disable(Context& cx, TracePoint& self, Block block) {
  if (block.given() && self.hook != nullptr && self.hook->target != nullptr)
    raise(cx, Builtin::ArgumentError, "can't disable a targeting TracePoint in a block");
  return change_hook(cx, self, nullptr, block);
}

bool is_enabled(Context& /*cx*/, TracePoint& self) { return self.hook != nullptr; }

TracePoint& create_enabled(Context& cx, Module& klass, Arguments events, Block block) {
  TracePoint& trace = create(cx, klass, events, block);
  enable(cx, trace, Keywords(), Block());
  return trace;
}

Value allow_reentry(Context& cx, Value /*self*/, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "no block given");
  if (cx.fiber->trace_event == nullptr) raise(cx, Builtin::RuntimeError, "no need to allow reentrance.");
  const ScopeExit restore(
      [&fiber = *cx.fiber, event = std::exchange(cx.fiber->trace_event, nullptr)] { fiber.trace_event = event; });
  return yield(cx, block);
}

const TraceEvent& current(Context& cx, uint32_t kinds = all_kinds) {
  const TraceEvent* event = cx.fiber->trace_event;
  if (event == nullptr) raise(cx, Builtin::RuntimeError, "access from outside");
  if ((bit_of(event->kind) & kinds) == 0) raise(cx, Builtin::RuntimeError, "not supported by this event");
  return *event;
}

Symbol event(Context& cx, Value /*self*/) { return event_names[static_cast<size_t>(current(cx).kind)]; }
int lineno(Context& cx, Value /*self*/) { return current(cx).line; }
Value path(Context& cx, Value /*self*/) {
  return current(cx).frame != nullptr ? Value(*current(cx).frame->env->code().unit->path) : nil;
}
Value method_id(Context& cx, Value /*self*/) {
  return current(cx).method != nullptr ? Value(current(cx).method->original_name) : nil;
}
Value callee_id(Context& cx, Value /*self*/) {
  return current(cx).method != nullptr ? Value(current(cx).method->name) : nil;
}
Value defined_class(Context& cx, Value /*self*/) {
  return current(cx).method != nullptr ? Value(*current(cx).method->home) : nil;
}
Value receiver(Context& cx, Value /*self*/) { return current(cx).self; }
Value return_value(Context& cx, Value /*self*/) { return current(cx, returns).value; }
Value raised_exception(Context& cx, Value /*self*/) {
  return current(cx, bit_of(TraceKind::Raise) | bit_of(TraceKind::Rescue)).value;
}
Value eval_script(Context& cx, Value /*self*/) { return current(cx, bit_of(TraceKind::ScriptCompiled)).value; }

Value instruction_sequence(Context& cx, Value /*self*/) {
  return instruction_sequence_of(cx, *current(cx, bit_of(TraceKind::ScriptCompiled)).unit);
}

// As CRuby's: the hooks in use, and those that wait to be freed, of which there never are any here.
Hash& statistics(Context& cx, Value /*self*/) {
  Hash& figures = Hash::create(cx);
  figures.set(cx, ruby_vm_stand_in(cx),
              Array::of(cx, {make_integer(cx, static_cast<int64_t>(trace_hook_count(cx))), Value::fixnum(0)}));
  return figures;
}

Value binding_of_event(Context& cx, Value /*self*/) {
  const TraceEvent& event = current(cx);
  return event.frame == nullptr || (bit_of(event.kind) & of_built_ins) != 0
             ? nil
             : Value(Binding::of_env(cx, *event.frame->env, event.line));
}

Array& parameters(Context& cx, Value /*self*/) {
  const TraceEvent& event = current(cx, calls | returns);
  if ((bit_of(event.kind) & of_blocks) == 0) return parameters_of(cx, *event.method);
  Proc& block = Proc::create(cx);
  block.code = &event.frame->env->code();
  return parameters_of(cx, block, event.frame->env->has(Env::Lambda));
}

String& inspect_trace(Context& cx, TracePoint& self) {
  if (cx.fiber->trace_event == nullptr)
    return join_text(cx, self.hook != nullptr ? "#<TracePoint:enabled>" : "#<TracePoint:disabled>");
  const uint32_t kind = bit_of(current(cx).kind);
  String& text = join_text(cx, "#<TracePoint:", event(cx, self), " ");
  if ((kind & (bit_of(TraceKind::ThreadBegin) | bit_of(TraceKind::ThreadEnd))) != 0)
    return join_text(cx, text, inspect(cx, *cx.thread), ">");
  if ((kind & (of_methods | of_built_ins)) != 0) text.append(cx, join_text(cx, "'", Symbol(method_id(cx, self)), "' "));
  text.append(cx, join_text(cx, stringify(cx, path(cx, self)), ":", std::to_string(lineno(cx, self))));
  if (current(cx).kind == TraceKind::Line && current(cx).method != nullptr)
    text.append(cx, join_text(cx, " in '", Symbol(method_id(cx, self)), "'"));
  return join_text(cx, text, ">");
}

void call_trace_function(Context& cx, Value function, const TraceEvent& happened) {
  std::string name(event(cx, nil).text());
  std::ranges::replace(name, '_', '-');
  Module* owner = happened.method != nullptr ? happened.method->home : nullptr;
  const Value shown_owner = owner == nullptr ? nil : owner->is_singleton() ? owner->attached : Value(*owner);
  yield(cx, Block(function),
        {String::ascii(cx, name), path(cx, nil), Value::fixnum(happened.line), method_id(cx, nil),
         binding_of_event(cx, nil), shown_owner});
}

struct TraceFunctions {
  Vector<TraceHook*> hooks;
};

Value add_function(Context& cx, const Thread* thread, Value function) {
  if (!function.is<Proc>()) raise(cx, Builtin::TypeError, "trace_func needs to be Proc");
  constexpr uint32_t kinds =
      bit_of(TraceKind::Line) | bit_of(TraceKind::Raise) | of_classes | of_methods | of_built_ins;
  auto& hook = heap::make<TraceHook>(call_trace_function, function, kinds, thread);
  cx.state<TraceFunctions>().hooks.push_back(&hook);
  add_trace_hook(cx, hook);
  return function;
}

Value replace_functions(Context& cx, const Thread* thread, Value function) {
  std::erase_if(cx.state<TraceFunctions>().hooks, [&](TraceHook* hook) {
    if (hook->thread == thread) remove_trace_hook(cx, *hook);
    return hook->thread == thread;
  });
  return function.is_nil() ? nil : add_function(cx, thread, function);
}

Value set_trace_func(Context& cx, Value /*self*/, Value function) { return replace_functions(cx, nullptr, function); }
Value set_threads_trace_func(Context& cx, Thread& self, Value function) {
  return replace_functions(cx, &self, function);
}
Value add_trace_func(Context& cx, Thread& self, Value function) { return add_function(cx, &self, function); }

constexpr MethodDefinition class_methods[] = {method<create>("new"), method<create_enabled>("trace"),
                                              method<allow_reentry>("allow_reentry"), method<statistics>("stat")};
constexpr MethodDefinition methods[] = {
    method<enable>("enable"),
    method<disable>("disable"),
    method<is_enabled>("enabled?"),
    method<event>("event"),
    method<lineno>("lineno"),
    method<path>("path"),
    method<method_id>("method_id"),
    method<callee_id>("callee_id"),
    method<defined_class>("defined_class"),
    method<receiver>("self"),
    method<binding_of_event>("binding"),
    method<parameters>("parameters"),
    method<return_value>("return_value"),
    method<raised_exception>("raised_exception"),
    method<eval_script>("eval_script"),
    method<instruction_sequence>("instruction_sequence"),
    method<inspect_trace>("inspect"),
};
constexpr MethodDefinition functions[] = {method<set_trace_func>("set_trace_func")};
constexpr MethodDefinition thread_methods[] = {method<set_threads_trace_func>("set_trace_func"),
                                               method<add_trace_func>("add_trace_func")};

}  // namespace

void define_tracing(Context& cx) {
  Module& klass = define_class(cx, cx.builtin(Builtin::Object), "TracePoint"_sym, cx.builtin(Builtin::Object));
  klass.allocator = nullptr;
  define_singleton_methods(cx, klass, class_methods);
  define_methods(cx, klass, methods);
  define_module_functions(cx, Builtin::Kernel, functions);
  define_methods(cx, Builtin::Thread, thread_methods);
}

}  // namespace carmine
