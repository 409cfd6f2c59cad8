#pragma once

#include "vm/context.h"

namespace carmine {

struct GlobalVariable {
  using Getter = Value (*)(Context& cx);
  // Checks or converts the new value, and returns what to store.
  using Setter = Value (*)(Context& cx, Symbol name, Value value);

  Value value;
  Getter getter = nullptr;
  Setter setter = nullptr;
  bool is_defined = false;
};

// A name, which `alias` can point at another name's variable.
struct Global {
  Value get(Context& cx) const { return variable->getter != nullptr ? variable->getter(cx) : variable->value; }
  void set(Context& cx, Value value) const {
    variable->value = variable->setter != nullptr ? variable->setter(cx, name, value) : value;
    variable->is_defined = true;
  }

  Symbol name;
  GlobalVariable* variable;
};

Global& global_named(Context& cx, Symbol name);
inline Value get_global(Context& cx, Symbol name) { return global_named(cx, name).get(cx); }
void define_global(Context& cx, Symbol name, Value initial, GlobalVariable::Setter setter = nullptr);
void define_computed_global(Context& cx, Symbol name, GlobalVariable::Getter getter, GlobalVariable::Setter setter);
void alias_global(Context& cx, Symbol new_name, Symbol old_name);
// The setter of one that cannot be set.
Value read_only(Context& cx, Symbol name, Value value);

}  // namespace carmine
