#include "vm/calls/dispatch.h"

#include <algorithm>

#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/classes/refinements.h"
#include "vm/concurrency/fiber.h"
#include "vm/errors.h"
#include "vm/interpreter/linker.h"
#include "vm/interpreter/tracing.h"
#include "vm/interpreter/unwinding.h"
#include "vm/interpreter/words.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

struct Body {
  Code& code;
  Method* method;
  Env* parent;
  bool is_strict;
};

[[gnu::always_inline]] inline void push_frame(Context& cx, Body body, Call& call) {
  Code& code = body.code;
  if (!code.is_linked()) [[unlikely]]
    link(cx, code);
  if (call.end() + code.local_count + code.iseq->max_depth > cx.fiber->stack_end) [[unlikely]]
    raise_stack_overflow(cx);
  Word* entry = code.words;
  if (call.count == code.required && call.count < 32 && (code.plain_yields >> call.count & 1) != 0 &&
      call.keyword_count == 0 && !call.has_keyword_hash) {
    fill_with_nil(call.end(), call.arguments + code.local_count);
  } else {
    // Binding can run Ruby code, which can move the parent. Its frame knows where to.
    const Frame* parent_frame =
        body.parent != nullptr && !body.parent->has(Env::OnHeap) ? reinterpret_cast<Frame*>(body.parent + 1) : nullptr;
    entry = code.address_of(bind_arguments(cx, code, body.method, call, body.is_strict));
    if (parent_frame != nullptr) body.parent = parent_frame->env;
  }
  auto* env = reinterpret_cast<Env*>(call.arguments + code.local_count);
  *env = {call.self, {&code}, call.block, call.env_flags, body.parent, nullptr};
  if (body.method != nullptr) {
    env->method = body.method;
    env->flags |= Env::OfMethod;
  }
  Frame* frame = enter_frame(cx, env, cx.frame, call.result);
  frame->pc = entry;
  frame->sp = frame->operands();
  if (cx.tracing != nullptr) [[unlikely]]
    trace_entry(cx);
}

void start_native(Context& cx, Method& method, Call& call) {
  const Arguments arguments = call.to_arguments(cx);
  Frame& frame = *cx.frame;
  frame.native = &method;
  const Value result = method.native(cx, call.self, arguments, Block(call.block));
  frame.native = nullptr;
  finish_call(cx, call, result);
}

void start_accessor(Context& cx, Method& method, Call& call) {
  const Arguments arguments = call.to_arguments(cx);
  if (arguments.size() != static_cast<size_t>(method.arity))
    raise_arity_error(cx, arguments.size(), method.arity, method.arity);
  if (method.kind == Method::Kind::Reader) return finish_call(cx, call, get_field(cx, call.self, method.field));
  set_field(cx, call.self, method.field, arguments[0]);
  finish_call(cx, call, arguments[0]);
}

void start_codeless_block(Context& cx, Value block, Call& call) {
  check_stack(cx);
  call.env_flags = 0;
  const Proc* proc = block.try_as<Proc>();
  if (proc != nullptr && proc->method != nullptr) {
    call.self = proc->self;
    return start_call(cx, *proc->method, call);
  }
  call.self = call.take_first(cx, "no receiver given");
  if (proc != nullptr && proc->refinements != nullptr) {
    Method* method = find_refined_method(cx, *proc->refinements, cx.class_of(call.self), Symbol(proc->self));
    if (method != nullptr && method->visibility == Visibility::Public) return start_call(cx, *method, call);
  }
  start_public_send(cx, Symbol(proc != nullptr ? proc->self : block), call);
}

// What its `name` method says, as errors quote it.
String& spoken_name(Context& cx, Module& module) {
  Value name;
  Method* method = find_method(cx, cx.class_of(module), "name"_sym);
  if (method != nullptr && !method->is_built_in && arity_of(*method) == 0)
    rescue(cx, [&] { name = call(cx, *method, module); });
  return name.is<String>() ? name.as<String>() : display_name(cx, module);
}

// "an instance of String", "class Foo", "nil"…
String& describe_receiver(Context& cx, Value receiver) {
  if (!receiver.is_truthy() || receiver == true_value) return type_name(cx, receiver);
  if (receiver == cx.main_object) return join_text(cx, "main");
  if (auto* module = receiver.try_as<Module>())
    return join_text(cx, module->is_class() ? "class " : "module ", spoken_name(cx, *module));
  if (cx.class_of(receiver).is_singleton()) return default_to_string(cx, receiver);
  return join_text(cx, "an instance of ", spoken_name(cx, cx.class_of(receiver)));
}

}  // namespace

void reserve_stack(Context& cx, Value* end) {
  if (end > cx.fiber->stack_end) raise_stack_overflow(cx);
  cx.frame->sp = end;
}

void Call::gather_keywords(Context& cx) {
  Hash& hash = Hash::create(cx, keyword_count);
  count -= keyword_count;
  for (uint32_t i = 0; i < keyword_count; ++i) hash.set(cx, keyword_names[i], end()[i]);
  arguments[count++] = hash;
  keyword_count = 0;
  has_keyword_hash = true;
}

Value Call::take_first(Context& cx, const char* if_none) {
  if (count == 0) raise(cx, Builtin::ArgumentError, if_none);
  if (count == keyword_count) gather_keywords(cx);
  if (--count == 0) has_keyword_hash = false;
  return *arguments++;
}

void Call::insert_first(Context& cx, Value argument) {
  reserve_stack(cx, end() + 1);
  std::copy_backward(arguments, end(), end() + 1);
  arguments[0] = argument;
  ++count;
}

void start_call(Context& cx, Method& method, Call& call) {
  switch (method.kind) {
    case Method::Kind::Ruby: return push_frame(cx, {*method.code, &method, nullptr, true}, call);
    case Method::Kind::Native:
      return cx.tracing != nullptr ? trace_built_in(cx, method, call, start_native) : start_native(cx, method, call);
    case Method::Kind::Intrinsic: check_stack(cx); return method.intrinsic(cx, call);
    case Method::Kind::FromProc:
      if (method.code == nullptr) return start_codeless_block(cx, *method.proc, call);
      call.env_flags |= Env::Lambda;
      return push_frame(cx, {*method.code, &method, method.proc->env.get(), true}, call);
    default:
      return cx.tracing != nullptr ? trace_built_in(cx, method, call, start_accessor)
                                   : start_accessor(cx, method, call);
  }
}

void start_send(Context& cx, Symbol name, Call& call) {
  Method* method = find_method_for(cx, *cx.frame, cx.class_of(call.self), name);
  if (method == nullptr) return start_method_missing(cx, name, MissingReason::Function, call);
  start_call(cx, *method, call);
}

void start_public_send(Context& cx, Symbol name, Call& call) {
  Method* method = find_method_for(cx, *cx.frame, cx.class_of(call.self), name);
  if (method == nullptr) return start_method_missing(cx, name, MissingReason::Undefined, call);
  if (method->visibility == Visibility::Public) return start_call(cx, *method, call);
  start_method_missing(
      cx, name, method->visibility == Visibility::Private ? MissingReason::Private : MissingReason::Protected, call);
}

void start_method_missing(Context& cx, Symbol name, MissingReason reason, Call& call) {
  Method* handler = find_method(cx, cx.class_of(call.self), "method_missing"_sym);
  if (handler == nullptr || (handler->is_built_in && handler->kind == Method::Kind::Native))
    raise_method_missing(cx, call.self, name, reason, call.to_arguments(cx));
  cx.fiber->missing_reason = reason;
  call.insert_first(cx, name);
  start_call(cx, *handler, call);
}

void start_block(Context& cx, Value block, Call& call) {
  Code* code = nullptr;
  Env* parent = nullptr;
  if (block.is_frame_block()) {
    code = frame_of(block).block_code;
    parent = frame_of(block).env;
  } else if (const Proc* proc = block.try_as<Proc>(); proc != nullptr && proc->code != nullptr) {
    code = proc->code;
    parent = proc->env.get();
    if (proc->is_lambda) call.env_flags |= Env::Lambda;
  } else if (block.is_nil()) {
    raise_local_jump(cx, "no block given (yield)", "noreason"_sym, nil);
  } else {
    return start_codeless_block(cx, block, call);
  }
  if ((call.env_flags & (Env::EvaluatesInstance | Env::EvaluatesModule)) == 0) call.self = parent->self;
  push_frame(cx, {*code, nullptr, parent, (call.env_flags & Env::Lambda) != 0}, call);
}

void start_body(Context& cx, Code& code, Env* parent, Call& call) {
  push_frame(cx, {code, nullptr, parent, true}, call);
}

void start_proc(Context& cx, Call& call) { start_block(cx, call.self, call); }

void start_new(Context& cx, Call& call) {
  call.self = allocate_instance(cx, call.self.as<Module>());
  call.env_flags = Env::Constructs;
  start_send(cx, "initialize"_sym, call);
}

void raise_method_missing(Context& cx, Value receiver, Symbol name, MissingReason reason, Arguments arguments) {
  static constexpr std::string_view wordings[][2] = {{"undefined method '", "' for "},
                                                     {"undefined method '", "' for "},
                                                     {"undefined local variable or method '", "' for "},
                                                     {"private method '", "' called for "},
                                                     {"protected method '", "' called for "},
                                                     {"super: no superclass method '", "' for "}};
  const auto& [before, after] = wordings[static_cast<size_t>(reason)];
  const bool is_variable = reason == MissingReason::Variable;
  Object& error = make_error(cx, is_variable ? Builtin::NameError : Builtin::NoMethodError, before, name, after,
                             describe_receiver(cx, receiver));
  force_field(cx, error, "name"_sym, name);
  force_field(cx, error, "receiver"_sym, receiver);
  if (!is_variable) force_field(cx, error, "args"_sym, Array::create(cx, arguments));
  if (reason == MissingReason::Function || reason == MissingReason::Super)
    force_field(cx, error, "private_call"_sym, true_value);
  raise(cx, error);
}

void raise_local_jump(Context& cx, const char* message, Symbol reason, Value value) {
  Object& error = make_error(cx, Builtin::LocalJumpError, message);
  force_field(cx, error, "reason"_sym, reason);
  force_field(cx, error, "exit_value"_sym, value);
  raise(cx, error);
}

}  // namespace carmine
