#include "vm/globals.h"

#include <algorithm>

#include "vm/concurrency/isolation.h"
#include "vm/concurrency/thread.h"
#include "vm/errors.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

// It only marks a variable whose value is the stored one, and is never called.
Value stored_value(Context& /*cx*/) { return undefined; }
Value any_value(Context& /*cx*/, Symbol /*name*/, Value value) { return value; }

void guard(GlobalVariable& variable) {
  if (variable.getter == nullptr) variable.getter = stored_value;
  if (variable.setter == nullptr) variable.setter = any_value;
}

// The first of `names` that stands for the variable, or nil.
Value name_among(Context& cx, const GlobalVariable* variable, std::initializer_list<Symbol> names) {
  const auto* found =
      std::ranges::find_if(names, [&](Symbol name) { return global_named(cx, name).variable == variable; });
  return found != names.end() ? Value(*found) : nil;
}

// Null unless the current Ractor has its own.
Value* own_value(Context& cx, const Global& global) {
  Isolate* isolate = cx.thread->isolate;
  if (isolate == nullptr) return nullptr;
  return isolate->globals.find(name_among(cx, global.variable, {"$stdin"_sym, "$stdout"_sym, "$stderr"_sym}));
}

void check_access(Context& cx, const Global& global) {
  if (!is_isolated(cx)) return;
  const Value allowed = name_among(
      cx, global.variable, {"$stdout"_sym,  "$stderr"_sym, "$stdin"_sym, "$~"_sym,  "$_"_sym,  "$!"_sym, "$@"_sym,
                            "$?"_sym,       "$$"_sym,      "$/"_sym,     "$&"_sym,  "$`"_sym,  "$'"_sym, "$+"_sym,
                            "$VERBOSE"_sym, "$DEBUG"_sym,  "$-W"_sym,    "$-a"_sym, "$-l"_sym, "$-p"_sym});
  if (allowed.is_nil())
    raise_isolation_error(cx, join_text(cx, "can not access global variable ", global.name, " from non-main Ractor"));
}

Value read(Context& cx, const Global& global) {
  if (const Value* own = own_value(cx, global)) return *own;
  const GlobalVariable& variable = *global.variable;
  return variable.getter == nullptr || variable.getter == stored_value ? variable.value : variable.getter(cx);
}

}  // namespace

Value Global::compute(Context& cx) const {
  check_access(cx, *this);
  return read(cx, *this);
}

Value Global::accept(Context& cx, Value value) const {
  check_access(cx, *this);
  value = variable->setter(cx, name, value);
  Value* own = own_value(cx, *this);
  if (own == nullptr) return value;
  *own = value;
  return variable->value;
}

Value get_global(Context& cx, Symbol name) { return read(cx, global_named(cx, name)); }

void guard_globals(Context& cx) {
  for (const auto& [name, global] : cx.globals.pairs()) guard(*global->variable);
}

Global& global_named(Context& cx, Symbol name) {
  if (Global* known = cx.globals.get(name)) return *known;
  auto& global = heap::make<Global>(name, &heap::make<GlobalVariable>());
  cx.globals[name] = &global;
  if (has_isolation_begun(cx)) guard(*global.variable);
  return global;
}

void define_global(Context& cx, Symbol name, Value initial, GlobalVariable::Setter setter) {
  *global_named(cx, name).variable = {initial, nullptr, setter, true};
}

void define_computed_global(Context& cx, Symbol name, GlobalVariable::Getter getter, GlobalVariable::Setter setter) {
  *global_named(cx, name).variable = {nil, getter, setter, true};
}

void alias_global(Context& cx, Symbol new_name, Symbol old_name) {
  global_named(cx, new_name).variable = global_named(cx, old_name).variable;
}

Value read_only(Context& cx, Symbol name, Value /*value*/) {
  raise_name_error(cx, nil, name, join_text(cx, name, " is a read-only variable"));
}

}  // namespace carmine
