// Constants and class variables.
#include "vm/classes/constants.h"

#include "support/scope_exit.h"
#include "vm/backtrace.h"
#include "vm/calls/call.h"
#include "vm/concurrency/isolation.h"
#include "vm/errors.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

struct Autoloads {
  FeatureProbe probe;
};

FeatureState state_of(Context& cx, String& feature) {
  const FeatureProbe probe = cx.state<Autoloads>().probe;
  return probe != nullptr ? probe(cx, feature) : FeatureState::Pending;
}

bool is_unfinished(const Constant& constant) {
  return constant.announcement != nullptr && constant.announcement->loading_thread != nullptr;
}

// Other threads wait in `require`.
Constant* run_autoload(Context& cx, Module& module, Symbol name, Constant& announcement) {
  const bool is_first = announcement.loading_thread == nullptr;
  if (is_first) announcement.loading_thread = cx.thread;
  const ScopeExit done([&] {
    if (is_first) announcement.loading_thread = nullptr;
  });
  const bool loaded = call(cx, cx.main_object, "require"_sym, {*announcement.autoload}).is_truthy();
  Constant* after = module.constants.get(name);
  if (after != nullptr && !after->value.is_undefined()) return after;
  if (!loaded || after != &announcement) return nullptr;
  module.constants.erase(name);
  warn_if_verbose(cx, "Expected ", *announcement.autoload, " to define ", module, "::", name, " but it didn't");
  return nullptr;
}

// While a thread loads the feature, it sees no autoload, and other threads see nothing else.
Constant* own_constant(Context& cx, Module& module, Symbol name, bool loads) {
  Constant* constant = module.constants.get(name);
  if (constant == nullptr) return nullptr;
  if (is_unfinished(*constant) && constant->announcement->loading_thread != cx.thread)
    constant = constant->announcement;
  if (!constant->value.is_undefined()) return constant;
  if (constant->loading_thread == cx.thread) return nullptr;
  const FeatureState state =
      constant->loading_thread == nullptr ? state_of(cx, *constant->autoload) : FeatureState::Pending;
  if (state == FeatureState::LoadingOnThisThread) return nullptr;
  if (loads) return run_autoload(cx, module, name, *constant);
  return state == FeatureState::Pending ? constant : nullptr;
}

FoundConstant find_in_ancestors(Context& cx, Module& module, Symbol name, bool loads) {
  if (Constant* constant = own_constant(cx, module, name, loads)) return {constant, &module};
  for (const Link* link = module.head; link != nullptr; link = link->next) {
    if (link->module == nullptr || link->module == &module) continue;
    if (Constant* constant = own_constant(cx, *link->module, name, loads)) return {constant, link->module};
  }
  return {};
}

String& qualified_name(Context& cx, Module& outer, Symbol name) {
  if (&outer == &cx.builtin(Builtin::Object)) return to_string(cx, name);
  return join_text(cx, outer, "::", name);
}

void give_name(Context& cx, Module& module, Module& outer, Symbol name) {
  if (module.has_permanent_name || (module.name != nullptr && !outer.has_permanent_name)) return;
  check_stack(cx);
  module.name = &qualified_name(cx, outer, name);
  if (module.name->is_ascii()) module.name->set_encoding(cx, Encoding::UsAscii);
  module.name->freeze();
  module.has_permanent_name = outer.has_permanent_name;
  if (!module.has_permanent_name) return;
  for (const auto& [inner_name, constant] : module.constants.pairs())
    if (auto* inner = constant->value.try_as<Module>()) give_name(cx, *inner, module, Symbol(inner_name));
}

Constant& add_constant(Context& cx, Module& module, Symbol name) {
  auto& constant = heap::make<Constant>();
  const SourcePosition position = caller_position(cx);
  constant.path = position.path;
  constant.line = position.line;
  if (Constant* former = module.constants.get(name)) {
    if (former->loading_thread == cx.thread) constant.announcement = former;
    constant.is_private = former->is_private;
    constant.is_deprecated = former->is_deprecated;
  }
  module.constants[name] = &constant;
  invalidate_constant(cx, name);
  return constant;
}

}  // namespace

FoundConstant find_constant(Context& cx, Module& module, Symbol name, ConstantSearch search, bool loads) {
  if (search == ConstantSearch::Own) return {own_constant(cx, module, name, loads), &module};
  Module& object = cx.builtin(Builtin::Object);
  const FoundConstant found = find_in_ancestors(cx, module, name, loads);
  if (search == ConstantSearch::Scoped) return found.owner == &object && &module != &object ? FoundConstant{} : found;
  return found.constant == nullptr && !module.is_class() ? find_in_ancestors(cx, object, name, loads) : found;
}

FoundConstant find_lexical_constant(Context& cx, const LexicalScope& scope, Symbol name, bool loads) {
  for (const LexicalScope* outer = &scope; outer->parent != nullptr; outer = outer->parent) {
    if (Constant* constant = own_constant(cx, *outer->module, name, loads)) return {constant, outer->module};
    if (!outer->is_of_instance_eval) continue;
    Module& klass = outer->module->real_class();
    if (Constant* constant = own_constant(cx, klass, name, loads)) return {constant, &klass};
  }
  return find_constant(cx, *scope.module, name, ConstantSearch::Inherited, loads);
}

Value constant_value(Context& cx, FoundConstant found, Module& module, Symbol name) {
  if (found.constant == nullptr) return call(cx, module, "const_missing"_sym, {name});
  // No cache may hand it to another thread yet.
  if (is_unfinished(*found.constant)) invalidate_constant(cx, name);
  if (found.constant->is_deprecated)
    warn_deprecated(cx, join_text(cx, "constant ", *found.owner, "::", name, " is deprecated"));
  return found.constant->value;
}

Value get_constant(Context& cx, Module& module, Symbol name) {
  return constant_value(cx, find_constant(cx, module, name, ConstantSearch::Scoped, true), module, name);
}

void set_constant(Context& cx, Module& module, Symbol name, Value value) {
  check_constant_write(cx, value);
  check_frozen(cx, module);
  if (const Constant* former = module.constants.get(name); former != nullptr && !former->value.is_undefined()) {
    warn(cx, "already initialized constant ", qualified_name(cx, module, name));
    if (former->path != nullptr)
      warn_at(cx, *former->path, former->line, join_text(cx, "previous definition of ", name, " was here"));
  }
  add_constant(cx, module, name).value = value;
  if (auto* named = value.try_as<Module>()) give_name(cx, *named, module, name);
  if (cx.booted) call(cx, module, "const_added"_sym, {name});
}

void set_autoload(Context& cx, Module& module, Symbol name, String& feature) {
  check_frozen(cx, module);
  if (const Constant* former = module.constants.get(name);
      former != nullptr && (!former->value.is_undefined() || former->loading_thread != nullptr))
    return;
  add_constant(cx, module, name).autoload = &feature.frozen_copy(cx);
  if (cx.booted) call(cx, module, "const_added"_sym, {name});
}

void set_feature_probe(Context& cx, FeatureProbe probe) { cx.state<Autoloads>().probe = probe; }

Module* find_class_variable(Context& cx, Module& module, Symbol name) {
  check_class_variable_access(cx, module, name);
  Module* nearest = module.class_variables.find(name) != nullptr ? &module : nullptr;
  const Module& start = module.is_singleton() && module.attached.is<Module>() ? module.attached.as<Module>() : module;
  for (const Link* link = start.head; link != nullptr; link = link->next) {
    if (link->module == nullptr || link->module == nearest || link->module->class_variables.find(name) == nullptr)
      continue;
    if (nearest != nullptr)
      raise(cx, Builtin::RuntimeError, "class variable ", name, " of ", *nearest, " is overtaken by ", *link->module);
    nearest = link->module;
  }
  return nearest;
}

Value get_class_variable(Context& cx, Module& module, Symbol name) {
  const Module* owner = find_class_variable(cx, module, name);
  if (owner == nullptr)
    raise_name_error(cx, module, name, join_text(cx, "uninitialized class variable ", name, " in ", module));
  return owner->class_variables.get(name);
}

void set_class_variable(Context& cx, Module& module, Symbol name, Value value) {
  Module* owner = find_class_variable(cx, module, name);
  if (owner == nullptr) owner = &module;
  check_frozen(cx, *owner);
  owner->class_variables[name] = value;
}

}  // namespace carmine
