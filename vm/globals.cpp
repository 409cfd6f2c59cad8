#include "vm/globals.h"

#include "vm/errors.h"
#include "vm/objects/string.h"

namespace carmine {

Global& global_named(Context& cx, Symbol name) {
  if (Global* known = cx.globals.get(name)) return *known;
  auto& global = heap::make<Global>(name, &heap::make<GlobalVariable>());
  cx.globals[name] = &global;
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
