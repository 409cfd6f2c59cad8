// Binding, and the local variables that it reaches.
#include <algorithm>

#include "core/kernel/kernel.h"
#include "frontend/scope.h"
#include "vm/evaluation.h"

namespace carmine {
namespace {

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
    method<current_binding>("binding"),
    method<local_variables>("local_variables"),
};

constexpr MethodDefinition methods[] = {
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

void define_binding(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, functions);
  define_methods(cx, Builtin::Binding, methods);
  undefine_new(cx, Builtin::Binding);
}

}  // namespace carmine
