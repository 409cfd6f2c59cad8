// A module's constants and class variables.
#include "vm/classes/constants.h"

#include "core/kernel/kernel.h"
#include "core/language/ruby_vm.h"
#include "core/module/module.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/concurrency/isolation.h"
#include "vm/interpreter/definitions.h"

namespace carmine {
namespace {

Symbol checked_constant(Context& cx, Module& module, Symbol name) {
  if (!is_constant_name(name.text())) raise_name_error(cx, module, name, join_text(cx, "wrong constant name ", name));
  return name;
}

// Where the last name of a path such as "A::B" is to be looked up.
struct ConstantPath {
  FoundConstant find(Context& cx, bool loads) const {
    return module != nullptr ? find_constant(cx, *module, name, search, loads) : FoundConstant{};
  }

  Module* module;  // Null if an outer name is missing, and that is no error.
  Symbol name;
  ConstantSearch search;
};

ConstantPath follow_path(Context& cx, Module& start, Value path, std::optional<bool> inherited, bool must_exist) {
  ConstantPath place{&start, to_symbol(cx, path),
                     inherited.value_or(true) ? ConstantSearch::Inherited : ConstantSearch::Own};
  const Symbol whole = place.name;
  std::string_view rest = whole.text();
  if (path.is_symbol() || !rest.contains("::")) return {&start, checked_constant(cx, start, whole), place.search};
  if (rest.starts_with("::")) {
    place.module = &cx.builtin(Builtin::Object);
    rest.remove_prefix(2);
  }
  while (true) {
    const std::string_view part = rest.substr(0, rest.find("::"));
    if (!is_constant_name(part)) raise_name_error(cx, start, whole, join_text(cx, "wrong constant name ", whole));
    place.name = intern(cx, part, encoding_of(whole));
    if (part.size() == rest.size()) return place;
    const FoundConstant found = place.find(cx, true);
    if (found.constant == nullptr && !must_exist) return {};
    place.module = &as_namespace(cx, constant_value(cx, found, *place.module, place.name));
    if (place.search == ConstantSearch::Inherited) place.search = ConstantSearch::Scoped;
    rest.remove_prefix(part.size() + 2);
  }
}

Value const_get(Context& cx, Module& self, Value path, std::optional<bool> inherited) {
  const ConstantPath place = follow_path(cx, self, path, inherited, true);
  const FoundConstant found = place.find(cx, true);
  check_constant_read(cx, found, place.name);
  return constant_value(cx, found, *place.module, place.name);
}

bool is_const_defined(Context& cx, Module& self, Value path, std::optional<bool> inherited) {
  return follow_path(cx, self, path, inherited, false).find(cx, false).constant != nullptr;
}

Array* const_source_location(Context& cx, Module& self, Value path, std::optional<bool> inherited) {
  const ConstantPath place = follow_path(cx, self, path, inherited, true);
  const Constant* constant = place.find(cx, false).constant;
  // An autoload keeps its place while it runs.
  if (constant == nullptr) constant = place.module->constants.get(place.name);
  if (constant == nullptr) return nullptr;
  return constant->path != nullptr ? &Array::of(cx, {*constant->path, Value::fixnum(constant->line)})
                                   : &Array::create(cx);
}

Value const_set(Context& cx, Module& self, Symbol name, Value value) {
  set_constant(cx, self, checked_constant(cx, self, name), value);
  return value;
}

Module& const_missing(Context& cx, Module& self, Symbol name) {
  if (name == "RubyVM"_sym) return ruby_vm_stand_in(cx);
  cx.frame->native = nullptr;
  if (&self == &cx.builtin(Builtin::Object))
    raise_name_error(cx, self, name, join_text(cx, "uninitialized constant ", name));
  const Value known_as = try_call(cx, self, "name"_sym);
  String& holder = known_as.is<String>() ? known_as.as<String>() : inspect(cx, self);
  raise_name_error(cx, self, name, join_text(cx, "uninitialized constant ", holder, "::", name));
}

Constant& own_constant(Context& cx, Module& module, Symbol name) {
  check_frozen(cx, module);
  Constant* constant = module.constants.get(name);
  if (constant == nullptr)
    raise_name_error(cx, module, name, join_text(cx, "constant ", module, "::", name, " not defined"));
  invalidate_constant(cx, name);
  return *constant;
}

Value remove_const(Context& cx, Module& self, Symbol name) {
  if (!is_constant_name(name.text()))
    raise_name_error(cx, self, name, join_text(cx, "'", name, "' is not allowed as a constant name"));
  const Value value = constant_value(cx, {&own_constant(cx, self, name), &self}, self, name);
  self.constants.erase(name);
  return value.is_undefined() ? nil : value;
}

template <bool Constant::* Flag, bool State>
Module& mark_constants(Context& cx, Module& self, Arguments names) {
  for (Value name : names) own_constant(cx, self, to_symbol(cx, name)).*Flag = State;
  return self;
}

Module& make_constants_private(Context& cx, Module& self, Arguments names) {
  mark_constants<&Constant::is_private, true>(cx, self, names);
  if (cx.booted) return self;
  for (const Value name : names)
    if (auto* module = own_constant(cx, self, to_symbol(cx, name)).value.try_as<Module>()) module->is_internal = true;
  return self;
}

// `names_in` adds a module's own to the Hash.
template <typename Add>
Array& gather_names(Context& cx, Module& module, bool inherited, const Module* stop, Add names_in) {
  Hash& shown = Hash::create(cx);
  names_in(module, shown);
  for (const Link* link = module.head; inherited && link != nullptr && (link->holder != stop || stop == &module);
       link = link->next)
    if (link->module != nullptr) names_in(*link->module, shown);
  Array& names = Array::create(cx);
  shown.for_each([&](Value name, Value is_shown) {
    if (is_shown.is_truthy()) names.push(cx, name);
  });
  return names;
}

Array& constants(Context& cx, Module& self, std::optional<bool> inherited) {
  return gather_names(cx, self, inherited.value_or(true), &cx.builtin(Builtin::Object),
                      [&](Module& module, Hash& shown) {
                        for (const auto& [name, constant] : module.constants.pairs())
                          if (shown.find(cx, name).is_undefined())
                            shown.set(cx, name, Value::boolean(!constant->is_private));
                      });
}

// `Module.constants` lists those that the caller can name.
Array& reachable_constants(Context& cx, Module& self, std::optional<bool> inherited) {
  const Env* env = user_env(cx);
  if (inherited || &self != &cx.builtin(Builtin::Module) || env == nullptr) return constants(cx, self, inherited);
  Array& names = constants(cx, *env->code().scope->module, true);
  for (const LexicalScope* scope = env->code().scope->parent; scope != nullptr; scope = scope->parent)
    names.append(cx, constants(cx, *scope->module, scope->parent == nullptr).elements());
  return to_ary(cx, call(cx, names, "uniq"_sym));
}

void autoload(Context& cx, Module& self, Symbol name, Value path) {
  String& feature =
      to_str(cx, !path.is<String>() && responds_to(cx, path, "to_path"_sym) ? call(cx, path, "to_path"_sym) : path);
  if (!is_constant_name(name.text()))
    raise_name_error(cx, self, name, join_text(cx, "autoload must be constant name: ", name));
  if (feature.empty()) raise(cx, Builtin::ArgumentError, "empty file name");
  set_autoload(cx, self, name, feature);
}

String* pending_autoload(Context& cx, Module& self, Symbol name, std::optional<bool> inherited) {
  const ConstantSearch search = !inherited.value_or(true) ? ConstantSearch::Own
                                : self.is_class()         ? ConstantSearch::Inherited
                                                          : ConstantSearch::Scoped;
  const Constant* constant = find_constant(cx, self, name, search, false).constant;
  return constant != nullptr && constant->value.is_undefined() ? constant->autoload : nullptr;
}

Module& lexical_module(Context& cx) {
  Env* env = user_env(cx);
  return env != nullptr ? default_definee(cx, *env).real_class() : cx.builtin(Builtin::Object);
}

void autoload_here(Context& cx, Value /*self*/, Symbol name, Value path) {
  autoload(cx, lexical_module(cx), name, path);
}
String* pending_autoload_here(Context& cx, Value /*self*/, Symbol name, std::optional<bool> inherited) {
  return pending_autoload(cx, lexical_module(cx), name, inherited);
}

Value class_variable_get(Context& cx, Module& self, Value name) {
  return get_class_variable(cx, self, to_variable_name(cx, self, name, "@@"));
}
bool is_class_variable_defined(Context& cx, Module& self, Value name) {
  return find_class_variable(cx, self, to_variable_name(cx, self, name, "@@")) != nullptr;
}

Value class_variable_set(Context& cx, Module& self, Value name, Value value) {
  set_class_variable(cx, self, to_variable_name(cx, self, name, "@@"), value);
  return value;
}

Value remove_class_variable(Context& cx, Module& self, Value given) {
  const Symbol name = to_variable_name(cx, self, given, "@@");
  check_frozen(cx, self);
  const Value value = self.class_variables.get(name, undefined);
  if (!self.class_variables.erase(name))
    raise_name_error(cx, self, name, join_text(cx, "class variable ", name, " not defined for ", self));
  return value;
}

Array& class_variables(Context& cx, Module& self, std::optional<bool> inherited) {
  return gather_names(cx, self, inherited.value_or(true), nullptr, [&](Module& module, Hash& shown) {
    if (&module == &self && inherited.value_or(true) && self.attached.is<Module>())
      for (Value name : class_variables(cx, self.attached.as<Module>(), true).elements())
        shown.set(cx, name, true_value);
    for (const auto& [name, value] : module.class_variables.pairs()) shown.set(cx, name, true_value);
  });
}

constexpr MethodDefinition methods[] = {
    method<const_get>("const_get"),
    method<const_set>("const_set"),
    method<is_const_defined>("const_defined?"),
    method<const_source_location>("const_source_location"),
    method<const_missing>("const_missing"),
    private_method<remove_const>("remove_const"),
    method<make_constants_private>("private_constant"),
    method<mark_constants<&Constant::is_private, false>>("public_constant"),
    method<mark_constants<&Constant::is_deprecated, true>>("deprecate_constant"),
    method<constants>("constants"),
    method<autoload>("autoload"),
    method<pending_autoload>("autoload?"),
    method<class_variable_get>("class_variable_get"),
    method<class_variable_set>("class_variable_set"),
    method<is_class_variable_defined>("class_variable_defined?"),
    method<remove_class_variable>("remove_class_variable"),
    method<class_variables>("class_variables"),
};

constexpr MethodDefinition module_functions[] = {method<reachable_constants>("constants")};
constexpr MethodDefinition functions[] = {method<autoload_here>("autoload"),
                                          method<pending_autoload_here>("autoload?")};

}  // namespace

void define_module_constants(Context& cx) {
  define_methods(cx, Builtin::Module, methods);
  define_singleton_methods(cx, Builtin::Module, module_functions);
  define_module_functions(cx, Builtin::Kernel, functions);
}

}  // namespace carmine
