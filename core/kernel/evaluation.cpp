// `eval` in its forms, and Binding.
#include "vm/evaluation.h"

#include <algorithm>

#include "core/kernel/kernel.h"
#include "frontend/scope.h"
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

Binding& current_binding(Context& cx, Value /*self*/) { return Binding::of_caller(cx); }

Array& local_variables_of(Context& cx, Binding& self) {
  Array& names = Array::create(cx);
  for (Symbol name : self.local_names(cx)) names.push(cx, name);
  return names;
}

Array& local_variables(Context& cx, Value /*self*/) { return local_variables_of(cx, Binding::of_caller(cx)); }

Value* find_local(Context& cx, Binding& binding, Symbol name) {
  if (Scope::is_numbered_parameter(name.text()))
    raise_name_error(cx, binding, name, join_text(cx, "numbered parameter '", name, "' is not a local variable"));
  if (!is_variable_name(name.text(), "") || is_constant_name(name.text()))
    raise_name_error(cx, binding, name, join_text(cx, "'", name, "' is not allowed as a local variable name"));
  return binding.find_local(name.text());
}

bool is_local_variable_defined(Context& cx, Binding& self, Symbol name) {
  return find_local(cx, self, name) != nullptr;
}

Value local_variable_get(Context& cx, Binding& self, Symbol name) {
  const Value* local = find_local(cx, self, name);
  if (local == nullptr)
    raise_name_error(cx, self, name,
                     join_text(cx, "local variable '", name, "' is not defined for ", default_to_string(cx, self)));
  return local->is_undefined() ? nil : *local;
}

Value local_variable_set(Context& cx, Binding& self, Symbol name, Value value) {
  if (find_local(cx, self, name) != nullptr) return *self.find_local(name.text()) = value;
  check_frozen(cx, self);
  return self.declare_local(cx, name) = value;
}

Value receiver(Context& /*cx*/, Binding& self) { return self.env->self; }
Array& source_location(Context& cx, Binding& self) { return Array::of(cx, {*self.path, Value::fixnum(self.line)}); }

// `it`, or the numbered parameters, of the binding's own block.
Array& implicit_parameters(Context& cx, Binding& self) {
  Array& names = Array::create(cx);
  const ISeq& iseq = *self.env->code().iseq;
  for (uint32_t slot = 0; slot < iseq.signature.required; ++slot) {
    if (Scope::is_numbered_parameter(iseq.local_name(slot))) names.push(cx, intern(cx, iseq.local_name(slot)));
    if (iseq.signature.has_it) names.push(cx, "it"_sym);
  }
  return names;
}

Value* find_implicit(Context& cx, Binding& binding, Symbol name) {
  if (name != "it"_sym && !Scope::is_numbered_parameter(name.text()))
    raise_name_error(cx, binding, name, join_text(cx, "'", name, "' is not an implicit parameter"));
  const std::span<const Value> names = implicit_parameters(cx, binding).elements();
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? binding.env->locals() + (found - names.begin()) : nullptr;
}

bool is_implicit_parameter_defined(Context& cx, Binding& self, Symbol name) {
  return find_implicit(cx, self, name) != nullptr;
}

Value implicit_parameter_get(Context& cx, Binding& self, Symbol name) {
  const Value* parameter = find_implicit(cx, self, name);
  if (parameter == nullptr)
    raise_name_error(cx, self, name,
                     join_text(cx, "implicit parameter '", name, "' is not defined for ", default_to_string(cx, self)));
  return *parameter;
}

template <Copying How>
Value duplicate(Context& cx, Binding& self) {
  Binding& copy = Binding::of_env(cx, *self.env.get(), self.line);
  copy.path = self.path;
  return complete_copy(cx, copy, self, How);
}

constexpr MethodDefinition functions[] = {
    method<eval>("eval"),
    method<current_binding>("binding"),
    method<local_variables>("local_variables"),
};

constexpr MethodDefinition binding_methods[] = {
    method<binding_eval>("eval"),
    method<local_variables_of>("local_variables"),
    method<is_local_variable_defined>("local_variable_defined?"),
    method<local_variable_get>("local_variable_get"),
    method<local_variable_set>("local_variable_set"),
    method<receiver>("receiver"),
    method<source_location>("source_location"),
    method<implicit_parameters>("implicit_parameters"),
    method<is_implicit_parameter_defined>("implicit_parameter_defined?"),
    method<implicit_parameter_get>("implicit_parameter_get"),
    method<duplicate<Copying::Dup>>("dup"),
    method<duplicate<Copying::Clone>>("clone"),
};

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
  undefine_new(cx, Builtin::Binding);
}

}  // namespace carmine
