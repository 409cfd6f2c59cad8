// Module and Class: making them, their names and their ancestors.
#include <algorithm>

#include "core/module/module.h"

#include "core/core.h"
#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/classes/refinements.h"
#include "vm/interpreter/definitions.h"

namespace carmine {
namespace {

String* name(Context& /*cx*/, Module& self) { return self.name; }
String& to_s(Context& cx, Module& self) { return display_name(cx, self).duplicate(cx); }
bool is_singleton_class(Context& /*cx*/, Module& self) { return self.is_singleton(); }
bool case_equal(Context& cx, Module& self, Value object) { return is_kind_of(cx, object, self); }

bool is_constant_path(std::string_view path) {
  if (path.starts_with("::")) path.remove_prefix(2);
  return std::ranges::all_of(std::views::split(path, std::string_view("::")),
                             [](auto part) { return is_constant_name({part.begin(), part.end()}); });
}

// Modules that were named after it follow.
void rename(Context& cx, Module& module, String* name) {
  const RecursionGuard guard(cx, "set_temporary_name"_sym, module);
  if (guard.is_recursive()) return;
  check_stack(cx);
  module.name = name != nullptr ? &name->frozen_copy(cx) : nullptr;
  for (const auto& [inner_name, constant] : module.constants.pairs())
    if (auto* inner = constant->value.try_as<Module>(); inner != nullptr && !inner->has_permanent_name)
      rename(cx, *inner, name != nullptr ? &join_text(cx, *name, "::", Symbol(inner_name)) : nullptr);
}

Module& set_temporary_name(Context& cx, Module& self, Value given) {
  String* name = given.is_nil() ? nullptr : &to_str(cx, given);
  if (self.has_permanent_name) raise(cx, Builtin::RuntimeError, "can't change permanent name");
  if (name != nullptr && name->empty()) raise(cx, Builtin::ArgumentError, "empty class/module name");
  if (name != nullptr && is_constant_path(name->view()))
    raise(cx, Builtin::ArgumentError, "the temporary name must not be a constant path to avoid confusion");
  rename(cx, self, name);
  return self;
}

std::optional<int> compare_modules(Context& /*cx*/, Module& self, Value other) {
  if (!other.is<Module>()) return std::nullopt;
  if (other == Value(self)) return 0;
  if (self.inherits(other.as<Module>())) return -1;
  return other.as<Module>().inherits(self) ? std::optional(1) : std::nullopt;
}

template <int Least, int Most>
std::optional<bool> is_ordered(Context& cx, Module& self, Value other) {
  if (!other.is<Module>()) raise(cx, Builtin::TypeError, "compared with non class/module");
  const std::optional<int> sign = compare_modules(cx, self, other);
  return sign ? std::optional(*sign >= Least && *sign <= Most) : std::nullopt;
}

template <bool OnlyMixins>
Array& ancestors(Context& cx, Module& self) {
  Array& modules = Array::create(cx);
  for (const Link* link = self.head; link != nullptr; link = link->next)
    if (link->module != nullptr && (!OnlyMixins || (!link->module->is_class() && link->module != &self)))
      modules.push(cx, *link->module);
  return modules;
}

Module& as_mixin(Context& cx, Value value) {
  if (!value.is<Module>() || value.as<Module>().is_class()) raise_wrong_type(cx, value, "Module");
  return value.as<Module>();
}

bool includes(Context& cx, Module& self, Value module) {
  return self.inherits(as_mixin(cx, module)) && module != Value(self);
}
Value include(Context& cx, Value self, Value first, Arguments others) {
  return mix_in(cx, self, first, others, "append_features"_sym, "included"_sym);
}
Value prepend(Context& cx, Value self, Value first, Arguments others) {
  return mix_in(cx, self, first, others, "prepend_features"_sym, "prepended"_sym);
}

template <void (*Insert)(Context&, Module&, Module&)>
Value add_features(Context& cx, Value self, Module& target) {
  Insert(cx, target, as_mixin(cx, self));
  return self;
}

Value extend_object(Context& cx, Value self, Value object) {
  include_module(cx, singleton_class_of(cx, object), as_mixin(cx, self));
  return object;
}

void module_eval(Context& cx, Call& call) { start_evaluation(cx, call, Env::EvaluatesModule); }
void module_exec(Context& cx, Call& call) { start_execution(cx, call, Env::EvaluatesModule); }

void initialize_module(Context& cx, Module& self, Block block) {
  if (block.given()) yield_in_module(cx, block, self, {self});
}

bool is_initialized_class(Context& cx, const Module& module) {
  return module.superclass != nullptr || &module == &cx.builtin(Builtin::BasicObject);
}

Module& initialize_copy(Context& cx, Module& self, Module& original) {
  if (&self == &original) return self;
  check_frozen(cx, self);
  if (self.is_class() != original.is_class())
    raise(cx, Builtin::TypeError, "initialize_copy should take same class object");
  if (&original == &cx.builtin(Builtin::BasicObject)) raise(cx, Builtin::TypeError, "can't copy the root class");
  if (original.is_singleton()) raise(cx, Builtin::TypeError, "can't copy singleton class");
  if (is_initialized_class(cx, self)) raise(cx, Builtin::TypeError, "already initialized class");
  if (original.superclass != nullptr) set_superclass(cx, self, *original.superclass);
  self.allocator = original.allocator;
  copy_module(cx, original, self);
  copy_singleton_class(cx, original, self);
  return self;
}

Array& nesting(Context& cx, Value /*self*/) {
  Array& modules = Array::create(cx);
  const Env* env = user_env(cx);
  for (const LexicalScope* scope = env != nullptr ? env->code().scope : nullptr;
       scope != nullptr && scope->parent != nullptr; scope = scope->parent)
    modules.push(cx, *scope->module);
  return modules;
}

void initialize_class(Context& cx, Module& self, std::optional<Value> parent, Block block) {
  if (is_initialized_class(cx, self)) raise(cx, Builtin::TypeError, "already initialized class");
  Module& superclass = parent ? as_superclass(cx, *parent) : cx.builtin(Builtin::Object);
  set_superclass(cx, self, superclass);
  call(cx, superclass, "inherited"_sym, {self});
  initialize_module(cx, self, block);
}

Value allocate_one(Context& cx, Module& self) { return allocate_instance(cx, self); }

Module* superclass(Context& cx, Module& self) {
  if (!is_initialized_class(cx, self)) raise(cx, Builtin::TypeError, "uninitialized class");
  return self.superclass;
}

Array& subclasses(Context& cx, Module& self) {
  Array& classes = Array::create(cx);
  for (Module* dependent : dependents_of(self))
    if (!dependent->is_singleton()) classes.prepend(cx, std::initializer_list<Value>{*dependent});
  return classes;
}

Value attached_object(Context& cx, Module& self) {
  if (!self.is_singleton()) raise(cx, Builtin::TypeError, "'", self, "' is not a singleton class");
  return self.attached;
}

constexpr MethodDefinition module_methods[] = {
    private_method<initialize_module>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<name>("name"),
    method<to_s>("to_s", "inspect"),
    method<set_temporary_name>("set_temporary_name"),
    method<is_singleton_class>("singleton_class?"),
    method<case_equal>("==="),
    method<compare_modules>("<=>"),
    method<is_ordered<-1, -1>>("<"),
    method<is_ordered<-1, 0>>("<="),
    method<is_ordered<1, 1>>(">"),
    method<is_ordered<0, 1>>(">="),
    method<ancestors<false>>("ancestors"),
    method<ancestors<true>>("included_modules"),
    method<includes>("include?"),
    method<include>("include"),
    method<prepend>("prepend"),
    private_method<add_features<include_module>>("append_features"),
    private_method<add_features<prepend_module>>("prepend_features"),
    private_method<extend_object>("extend_object"),
    private_method<ignore_hook>("included", "prepended"),
    private_method<ignore_hook>("extended", "const_added"),
    private_method<ignore_hook>("method_added", "method_removed"),
    private_method<ignore_hook>("method_undefined"),
    intrinsic<module_eval>("module_eval", "class_eval"),
    intrinsic<module_exec>("module_exec", "class_exec"),
};

constexpr MethodDefinition module_functions[] = {method<nesting>("nesting")};

constexpr MethodDefinition class_methods[] = {
    intrinsic<start_new>("new"),
    private_method<initialize_class>("initialize"),
    private_method<ignore_hook>("inherited"),
    method<allocate_one>("allocate"),
    method<superclass>("superclass"),
    method<subclasses>("subclasses"),
    method<attached_object>("attached_object"),
};

}  // namespace

Value mix_in(Context& cx, Value target, Value first, Arguments others, Symbol action, Symbol hook) {
  auto check = [&](Value module) {
    if (refined_by(cx, as_mixin(cx, module)) == nullptr) return;
    raise(cx, Builtin::TypeError, "Cannot ",
          hook == "extended"_sym   ? "extend object with"
          : hook == "included"_sym ? "include"
                                   : "prepend",
          " refinement");
  };
  if (target.is<Module>() && hook != "extended"_sym && refined_by(cx, target.as<Module>()) != nullptr)
    raise(cx, Builtin::TypeError, "Refinement#", hook == "included"_sym ? "include" : "prepend", " has been removed");
  check(first);
  std::ranges::for_each(others, check);
  for (size_t i = others.size() + 1; i-- > 0;) {
    const Value module = i == 0 ? first : others[i - 1];
    call(cx, module, action, {target});
    call(cx, module, hook, {target});
  }
  return target;
}

void define_module(Context& cx) {
  cx.builtin(Builtin::Module).allocator = [](Context& engine, Module& klass) -> Value {
    return create_module(engine, klass);
  };
  cx.builtin(Builtin::Class).allocator = [](Context& engine, Module& /*klass*/) -> Value {
    return allocate_class(engine);
  };
  define_methods(cx, Builtin::Module, module_methods);
  define_singleton_methods(cx, Builtin::Module, module_functions);
  define_methods(cx, Builtin::Class, class_methods);
  for (Symbol name : {"=="_sym, "freeze"_sym, "initialize_clone"_sym})
    restate_method(cx, cx.builtin(Builtin::Module), name);
  restate_method(cx, singleton_class_of(cx, cx.builtin(Builtin::Class)), "allocate"_sym);
  add_method(cx, singleton_class_of(cx, cx.builtin(Builtin::Module)), "allocate"_sym, {});
  define_module_methods(cx);
  define_module_constants(cx);
  define_refinements(cx);
  for (Symbol name : {"append_features"_sym, "prepend_features"_sym, "extend_object"_sym, "module_function"_sym})
    add_method(cx, cx.builtin(Builtin::Class), name, {});
}

}  // namespace carmine
