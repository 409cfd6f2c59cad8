#include "vm/calls/call.h"

#include "support/scope_exit.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/module.h"
#include "vm/concurrency/fiber.h"
#include "vm/errors.h"
#include "vm/evaluation.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// Pushes a boundary and the arguments, has `start` begin the call, and interprets until it is back at the boundary.
template <typename Start>
Value enter_vm(Context& cx, Value self, Arguments arguments, Block block, Start start) {
  check_stack(cx);
  Frame* const caller = cx.frame;
  auto* const boundary = reinterpret_cast<Frame*>(caller->sp);
  Call call{.self = self,
            .arguments = boundary->operands() + 1,
            .result = boundary->operands(),
            .count = static_cast<uint32_t>(arguments.size()),
            .has_keyword_hash = arguments.has_keywords(),
            .block = block.value()};
  if (call.end() > cx.fiber->stack_end) [[unlikely]]
    raise_stack_overflow(cx);
  *boundary = {nullptr, caller, nullptr, nullptr, exit_instruction(), call.end(), nullptr};
  {
    const ScopeExit leave([&] { cx.frame = caller; });
    std::atomic_signal_fence(std::memory_order_release);
    cx.frame = boundary;
    for (size_t i = 0; i < arguments.size(); ++i) call.arguments[i] = arguments[i];
    if (call.has_keyword_hash) call.end()[-1] = call.end()[-1].as<Hash>().duplicate(cx);
    start(call);
    if (cx.frame != boundary) interpret(cx);
  }
  if (boundary->sp == nullptr) throw Unwinding{};
  return *boundary->operands();
}

bool is_own_work(const Method* method) { return method != nullptr && !method->is_built_in; }

Value ask_respond_to(Context& cx, Method& method, Value receiver, Symbol name, bool includes_private) {
  const Value arguments[] = {name, true_value};
  return call(cx, method, receiver, {arguments, includes_private && arity_of(method) != 1 ? 2U : 1U});
}

}  // namespace

Value call(Context& cx, Method& method, Value receiver, Arguments arguments, Block block) {
  if (method.kind == Method::Kind::Native && method.closure == nullptr && !arguments.has_keywords()) {
    check_stack(cx);
    return method.native(cx, receiver, arguments, block);
  }
  return enter_vm(cx, receiver, arguments, block, [&](Call& call) { start_call(cx, method, call); });
}

Value call(Context& cx, Value receiver, Symbol name, Arguments arguments, Block block) {
  if (Method* method = find_method(cx, cx.class_of(receiver), name))
    return call(cx, *method, receiver, arguments, block);
  return enter_vm(cx, receiver, arguments, block, [&](Call& call) { start_send(cx, name, call); });
}

Value call_public(Context& cx, Value receiver, Symbol name, Arguments arguments, Block block) {
  return enter_vm(cx, receiver, arguments, block, [&](Call& call) { start_public_send(cx, name, call); });
}

Value try_call(Context& cx, Value receiver, Symbol name, Arguments arguments) {
  Module& klass = cx.class_of(receiver);
  Method* asks = find_method(cx, klass, "respond_to?"_sym);
  if (is_own_work(asks) && !ask_respond_to(cx, *asks, receiver, name, true).is_truthy()) return undefined;
  if (Method* method = find_method(cx, klass, name)) return call(cx, *method, receiver, arguments);

  Method* asks_missing = find_method(cx, klass, "respond_to_missing?"_sym);
  if (is_own_work(asks_missing) && !call(cx, *asks_missing, receiver, {name, true_value}).is_truthy()) return undefined;
  if (!is_own_work(find_method(cx, klass, "method_missing"_sym))) return undefined;
  Value result = undefined;
  const Object* error = rescue(cx, [&] { result = call(cx, receiver, name, arguments); });
  if (error == nullptr) return result;
  const bool promised = is_own_work(asks) || is_own_work(asks_missing);
  if (promised || !is_kind_of(cx, *error, Builtin::NoMethodError)) raise(cx, *error);
  return undefined;
}

bool responds_to(Context& cx, Value receiver, Symbol name, bool includes_private) {
  Module& klass = cx.class_of(receiver);
  if (Method* asks = find_method(cx, klass, "respond_to?"_sym); is_own_work(asks))
    return ask_respond_to(cx, *asks, receiver, name, includes_private).is_truthy();
  const Method* method = find_method(cx, klass, name);
  if (method != nullptr && (includes_private || method->visibility == Visibility::Public)) return true;
  Method* asks_missing = find_method(cx, klass, "respond_to_missing?"_sym);
  return is_own_work(asks_missing) &&
         call(cx, *asks_missing, receiver, {name, Value::boolean(includes_private)}).is_truthy();
}

Value yield(Context& cx, Block block, Arguments arguments) {
  return enter_vm(cx, nil, arguments, {}, [&](Call& call) { start_block(cx, block.value(), call); });
}

Value yield_in_module(Context& cx, Block block, Module& module, Arguments arguments) {
  return enter_vm(cx, module, arguments, {}, [&](Call& call) {
    call.env_flags = Env::EvaluatesModule;
    start_block(cx, block.value(), call);
  });
}

Value run_body(Context& cx, Code& code, Env* parent, Value self, uint64_t env_flags, Binding* keeper) {
  return enter_vm(cx, self, {}, {}, [&](Call& call) {
    call.env_flags = env_flags;
    start_body(cx, code, parent, call);
    if (keeper != nullptr) keeper->move_to(cx, *cx.frame->env);
  });
}

}  // namespace carmine
