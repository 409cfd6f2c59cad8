// Method tables: finding methods, changing them, and telling the caches.
#include <bitset>

#include "vm/backtrace.h"
#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/classes/refinements.h"
#include "vm/coverage.h"
#include "vm/errors.h"

namespace carmine {
namespace {

constexpr size_t most_cached_names = 8192;

// Has a bit for every name that was ever looked up. Defining any other needs no cache to be searched.
struct LookedUpNames {
  auto bit_of(Symbol name) { return bits[mix(name.bits()) % bits.size()]; }

  std::bitset<size_t{1} << 16> bits;
};

void clear_cache(Context& cx, Module& module) {
  module.cache.clear();
  module.serial = ++cx.last_serial;
}

template <typename Visit>
void for_each_descendant(Module& module, Visit visit) {
  visit(module);
  for (Vector<Module*> pending = dependents_of(module); !pending.empty();) {
    Module& next = *pending.back();
    pending.pop_back();
    visit(next);
    // Whoever includes a module depends directly on all of that module's ancestors.
    if (next.is_class() && !next.dependents.empty())
      for (Module* subclass : dependents_of(next)) pending.push_back(subclass);
  }
}

void method_changed(Context& cx, Module& owner, Symbol name) {
  if (cx.state<LookedUpNames>().bit_of(name)) {
    for_each_descendant(owner, [&](Module& module) {
      if (module.cache.find(name) != nullptr) clear_cache(cx, module);
    });
  }
  const std::optional<Operator> changed = operator_named(name);
  Module* refined = cx.has_refinements ? refined_by(cx, owner) : nullptr;
  if (refined != nullptr) {
    note_refined_name(cx, name);
    forget_lookups(cx, *refined);
    if (changed) withdraw_operator(cx, *changed);
  }
  if (changed) review_operator(cx, *changed);
}

// A module's method stands at a different place in each chain, so each gets a copy.
Method* placed(Method& method, Link* found_at) {
  Link* place = found_at;
  while (place != nullptr && place->module != method.home) place = place->next;
  if (place == nullptr) place = found_at;
  if (method.place == place) return &method;
  auto& copy = heap::make<Method>(method);
  copy.place = place;
  return &copy;
}

bool is_always_private(Symbol name) {
  return name == "initialize"_sym || name == "initialize_copy"_sym || name == "initialize_clone"_sym ||
         name == "initialize_dup"_sym || name == "respond_to_missing?"_sym;
}

bool is_vital(Symbol name) { return name == "object_id"_sym || name == "__id__"_sym || name == "__send__"_sym; }

void warn_of_risky_removal(Context& cx, Symbol name, std::string_view verb) {
  if (name == "initialize"_sym || is_vital(name)) warn(cx, verb, " '", name, "' may cause serious problems");
}

void warn_of_discarding(Context& cx, const Method& old, const Method& method) {
  auto has_body = [](const Method& each) { return each.kind < Method::Kind::Inherited; };
  if (!has_body(old) || !has_body(method) || old.is_aliased || old.has_same_body(method)) return;
  warn(cx, "method redefined; discarding old ", old.name);
  if (old.code != nullptr && !old.code->unit->is_prelude)
    warn_at(cx, *old.code->unit->path, old.code->iseq->position.line,
            join_text(cx, "previous definition of ", old.original_name, " was here"));
}

void warn_of_redefinition(Context& cx, Module& owner, const Method& method) {
  const Symbol name = method.name;
  const Method* old = owner.methods.get(name);
  if (old != nullptr && cx.verbose.is_truthy()) warn_of_discarding(cx, *old, method);
  if (old != nullptr && old->is_built_in && is_computed_in_place(cx, owner, name))
    warn_in_category(cx, "performance"_sym,
                     join_text(cx, "Redefining '", owner, "#", name, "' disables interpreter and JIT optimizations"));
  if (method.kind >= Method::Kind::Inherited || (method.kind == Method::Kind::Native && !method.is_aliased)) return;
  if (name == "initialize"_sym && &owner == &cx.builtin(Builtin::Object))
    warn(cx, "redefining Object#initialize may cause infinite loop");
  if (is_vital(name) && find_method_from(owner.head, name) != nullptr)
    warn(cx, "redefining '", name, "' may cause serious problems");
}

[[noreturn]] void raise_undefined_method(Context& cx, Module& owner, Symbol name, Module& named) {
  raise_name_error(
      cx, owner, name,
      join_text(cx, "undefined method '", name, "' for ", named.is_class() ? "class '" : "module '", named, "'"));
}

}  // namespace

Method* find_method_from(Link* link, Symbol name) {
  for (; link != nullptr; link = link->next) {
    Method* method = link->module != nullptr ? link->module->methods.get(name) : nullptr;
    if (method == nullptr) continue;
    if (method->kind == Method::Kind::Undefined) return nullptr;
    if (method->kind != Method::Kind::Inherited) return placed(*method, link);
    Method* inherited = find_method_from(link->next, name);
    if (inherited == nullptr) return nullptr;
    auto& copy = heap::make<Method>(*inherited);
    copy.visibility = method->visibility;
    copy.owner = method->owner;
    return &copy;
  }
  return nullptr;
}

Method* find_method_uncached(Context& cx, Module& klass, Symbol name) {
  cx.state<LookedUpNames>().bit_of(name) = true;
  Method* method = find_method_from(klass.head, name);
  // A program can ask for any number of names that it made up, and the cache would keep them all alive.
  if (method == nullptr && !name.is_static_symbol() && klass.cache.size() >= most_cached_names) clear_cache(cx, klass);
  return klass.cache[name] = method;
}

Method* find_super_method(const Method& method) { return find_method_from(method.place->next, method.original_name); }

void forget_lookups(Context& cx, Module& module) {
  for_each_descendant(module, [&](Module& each) { clear_cache(cx, each); });
  if (!cx.booted || module.is_singleton()) return;
  for (size_t i = 0; i < std::size(operator_methods); ++i)
    if (i != static_cast<size_t>(Operator::Not) && i != static_cast<size_t>(Operator::IsNil))
      review_operator(cx, static_cast<Operator>(i));
}

void add_method(Context& cx, Module& owner, Symbol name, Method method) {
  method.name = name;
  method.owner = &owner;
  if (method.home == nullptr) {
    method.home = &owner;
    method.original_name = name;
    method.is_built_in = !cx.booted;
  }
  method.place = method.home == &owner ? owner.origin : nullptr;
  if (is_always_private(name) && !owner.is_singleton() && method.kind != Method::Kind::Inherited)
    method.visibility = Visibility::Private;
  if (cx.booted) warn_of_redefinition(cx, owner, method);
  if (cx.booted && method.home == &owner && method.original_name == name) cover_method(cx, method);
  auto& stored = heap::make<Method>(method);
  owner.methods[name] = &stored;
  method_changed(cx, owner, name);
}

void announce_method(Context& cx, Module& owner, Symbol name, MethodEvent event) {
  static constexpr Symbol hooks[][2] = {{"method_added"_sym, "singleton_method_added"_sym},
                                        {"method_removed"_sym, "singleton_method_removed"_sym},
                                        {"method_undefined"_sym, "singleton_method_undefined"_sym}};
  if (!cx.booted) return;
  call(cx, owner.is_singleton() ? owner.attached : Value(owner),
       hooks[static_cast<size_t>(event)][owner.is_singleton() ? 1 : 0], {name});
}

Method& existing_method(Context& cx, Module& owner, Symbol name, bool or_in_object) {
  Method* method = find_method_from(owner.head, name);
  if (Module* target = method == nullptr ? refined_by(cx, owner) : nullptr) method = find_method(cx, *target, name);
  if (method == nullptr && or_in_object && !owner.is_class())
    method = find_method(cx, cx.builtin(Builtin::Object), name);
  if (method == nullptr) raise_undefined_method(cx, owner, name, owner);
  return *method;
}

void alias_method(Context& cx, Module& owner, Symbol new_name, Symbol old_name) {
  check_modifiable(cx, owner);
  Method copy = existing_method(cx, owner, old_name);
  if (Method* stored = copy.owner->methods.get(old_name)) stored->is_aliased = true;
  copy.is_aliased = true;
  add_method(cx, owner, new_name, copy);
  announce_method(cx, owner, new_name, MethodEvent::Added);
}

void remove_method(Context& cx, Module& owner, Symbol name) {
  check_modifiable(cx, owner);
  warn_of_risky_removal(cx, name, "removing");
  const Method* method = owner.methods.get(name);
  if (method == nullptr || method->kind == Method::Kind::Undefined)
    raise_name_error(cx, owner, name, join_text(cx, "method '", name, "' not defined in ", owner));
  owner.methods.erase(name);
  method_changed(cx, owner, name);
  announce_method(cx, owner, name, MethodEvent::Removed);
}

void undefine_method(Context& cx, Module& owner, Symbol name) {
  check_modifiable(cx, owner);
  warn_of_risky_removal(cx, name, "undefining");
  if (find_method_from(owner.head, name) == nullptr)
    raise_undefined_method(cx, owner, name, owner.attached.is<Module>() ? owner.attached.as<Module>() : owner);
  add_method(cx, owner, name, {});
  announce_method(cx, owner, name, MethodEvent::Undefined);
}

void set_visibility(Context& cx, Module& owner, Symbol name, Visibility visibility) {
  check_modifiable(cx, owner);
  const Method* own = owner.methods.get(name);
  if (own != nullptr && own->kind != Method::Kind::Undefined) {
    auto& changed = heap::make<Method>(*own);
    changed.visibility = visibility;
    owner.methods[name] = &changed;
    return method_changed(cx, owner, name);
  }
  if (existing_method(cx, owner, name).visibility == visibility) return;
  add_method(cx, owner, name, {.kind = Method::Kind::Inherited, .visibility = visibility});
  announce_method(cx, owner, name, MethodEvent::Added);
}

}  // namespace carmine
