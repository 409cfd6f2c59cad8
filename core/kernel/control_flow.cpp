// `raise`, `throw`, exit handlers, and looking at the stack.
#include "core/exception/exception.h"
#include "core/kernel/kernel.h"
#include "vm/backtrace.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

struct ExitHandlers {
  Vector<Proc*> blocks;
};

void start_raise(Context& cx, Call& call) {
  prepare_to_raise(cx, exception_to_raise(cx, call.to_arguments(cx)));
  continue_unwinding(cx);
}

// `catch` is a prelude method whose first local is its tag, so the stack itself is the list of tags.
bool catches(Frame& frame, Value tag) {
  if (frame.is_boundary() || !frame.env->has(Env::OfMethod)) return false;
  const Method& method = *frame.env->method;
  return method.original_name == "catch"_sym && method.code->unit->is_prelude && frame.env->locals()[0] == tag;
}

void start_throw(Context& cx, Call& call) {
  const Arguments arguments = call.to_arguments(cx);
  if (arguments.empty() || arguments.size() > 2) raise_arity_error(cx, arguments.size(), 1, 2);
  const Value value = arguments.size() == 2 ? arguments[1] : nil;
  for (Frame* frame = cx.frame; frame != nullptr; frame = frame->caller) {
    if (!catches(*frame, arguments[0])) continue;
    cx.fiber->unwind = {value, false, frame};
    return continue_unwinding(cx);
  }
  cx.frame->native = cx.builtin(Builtin::Kernel).methods.get("throw"_sym);  // For the backtrace.
  Object& error = make_error(cx, Builtin::UncaughtThrowError, "uncaught throw %p");
  force_field(cx, error, "tag"_sym, arguments[0]);
  force_field(cx, error, "value"_sym, value);
  raise(cx, error);
}

Proc& at_exit(Context& cx, Value /*self*/, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "called without a block");
  return *cx.state<ExitHandlers>().blocks.emplace_back(to_proc(cx, block));
}

bool is_block_given(Context& cx, Value /*self*/) {
  Env* env = user_env(cx);
  return env != nullptr && !env->outermost().block.is_nil();
}

bool is_iterator(Context& cx, Value self) {
  warn_deprecated(cx, join_text(cx, "iterator? is deprecated; use block_given? instead"));
  return is_block_given(cx, self);
}

template <Symbol Method::* Name>
Value running_name(Context& cx, Value /*self*/) {
  Env* env = user_env(cx);
  const Method* method = env != nullptr ? env->running_method() : nullptr;
  return method != nullptr ? method->*Name : nil;
}

template <Array& (*Present)(Context&, std::span<Location>)>
Array* caller(Context& cx, Value /*self*/, std::optional<Value> start, std::optional<Value> length) {
  cx.frame->native = nullptr;
  const auto locations = select_locations(cx, cx.frame, start.value_or(Value::fixnum(1)), length.value_or(nil));
  return locations ? &Present(cx, *locations) : nullptr;
}

constexpr MethodDefinition functions[] = {
    intrinsic<start_raise>("raise", "fail"),
    intrinsic<start_throw>("throw"),
    method<at_exit>("at_exit"),
    method<is_block_given>("block_given?"),
    method<is_iterator>("iterator?"),
    method<running_name<&Method::original_name>>("__method__"),
    method<running_name<&Method::name>>("__callee__"),
    method<caller<locations_as_text>>("caller"),
    method<caller<locations_as_objects>>("caller_locations"),
};

constexpr MethodDefinition primitives[] = {method<at_exit>("at_exit"), intrinsic<start_raise>("raise")};

}  // namespace

Value run_exit_handlers(Context& cx, Value pending_exception) {
  Value deciding = nil;
  cx.fiber->error_outside_rescue = pending_exception;
  for (Vector<Proc*>& blocks = cx.state<ExitHandlers>().blocks; !blocks.empty();) {
    Proc& block = *blocks.back();
    blocks.pop_back();
    if (finishes(cx, [&] { yield(cx, Block(block)); }) || !cx.fiber->unwind.is_exception) continue;
    deciding = cx.fiber->error_outside_rescue = cx.fiber->unwind.value;
    if (!is_kind_of(cx, deciding, Builtin::SystemExit)) report_exception(cx, deciding);
  }
  return deciding;
}

void define_control_flow(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
