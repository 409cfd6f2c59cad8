// `eval` in its forms.
#include "vm/evaluation.h"

#include "core/kernel/kernel.h"
#include "vm/backtrace.h"
#include "vm/binding.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

SourceText source_text(Context& cx, String& text, String* path, std::optional<int64_t> line) {
  if (path == nullptr) {
    const SourcePosition caller = caller_position(cx);
    path = caller.path != nullptr ? &join_text(cx, "(eval at ", *caller.path, ":", caller.line, ")")
                                  : &join_text(cx, "(eval)");
  }
  return {text.view(), text.encoding(), *path, static_cast<int>(line.value_or(1))};
}

Value binding_eval(Context& cx, Binding& self, String& text, String* path, std::optional<int64_t> line) {
  return self.evaluate(cx, source_text(cx, text, path, line));
}

Value eval(Context& cx, Value self, String& text, Binding* given, String* path, std::optional<int64_t> line) {
  Binding& binding = given != nullptr ? *given : Binding::of_caller(cx);
  if (given != nullptr || binding.env->self == self) return binding_eval(cx, binding, text, path, line);
  return binding.evaluate_in(cx, source_text(cx, text, path, line), self, *binding.env->code().scope,
                             Env::OfEval | (binding.env->definition_scope().flags & Env::default_visibility));
}

Value evaluate_string(Context& cx, Value self, Arguments arguments, uint64_t env_flags) {
  if (arguments.empty() || arguments.size() > 3) raise_arity_error(cx, arguments.size(), 1, 3);
  String& text = to_str(cx, arguments[0]);
  const int64_t line = arguments.size() > 2 ? to_int64(cx, arguments[2]) : 1;
  String* path = arguments.size() > 1 && !arguments[1].is_nil() ? &to_str(cx, arguments[1]) : nullptr;
  const Binding& binding = Binding::of_caller(cx);
  const bool is_instance = env_flags == Env::EvaluatesInstance;
  Module& module = !is_instance                         ? self.as<Module>()
                   : can_have_singleton_class(cx, self) ? singleton_class_of(cx, self)
                                                        : cx.class_of(self);
  auto& scope = heap::make<LexicalScope>(&module, binding.env->code().scope, nullptr, is_instance);
  return binding.evaluate_in(cx, source_text(cx, text, path, line), self, scope, env_flags);
}

constexpr MethodDefinition functions[] = {method<eval>("eval")};
constexpr MethodDefinition binding_methods[] = {method<binding_eval>("eval")};

}  // namespace

void start_evaluation(Context& cx, Call& call, uint64_t env_flags) {
  if (call.block.is_nil())
    return finish_call(cx, call, evaluate_string(cx, call.self, call.to_arguments(cx), env_flags));
  if (call.count > 0) raise_arity_error(cx, call.to_arguments(cx).size(), 0, 0);
  call.insert_first(cx, call.self);
  start_execution(cx, call, env_flags);
}

void start_execution(Context& cx, Call& call, uint64_t env_flags) {
  call.env_flags = env_flags;
  start_block(cx, std::exchange(call.block, nil), call);
}

void define_evaluation(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, functions);
  define_methods(cx, Builtin::Binding, binding_methods);
}

}  // namespace carmine
