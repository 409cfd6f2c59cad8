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
  Value get(Context& cx) const { return variable->getter != nullptr ? compute(cx) : variable->value; }
  void set(Context& cx, Value value) const {
    variable->value = variable->setter != nullptr ? accept(cx, value) : value;
    variable->is_defined = true;
  }
  Value compute(Context& cx) const;
  Value accept(Context& cx, Value value) const;

  Symbol name;
  GlobalVariable* variable;
};

Global& global_named(Context& cx, Symbol name);
// For the runtime, which may read any variable in any Ractor.
Value get_global(Context& cx, Symbol name);
void define_global(Context& cx, Symbol name, Value initial, GlobalVariable::Setter setter = nullptr);
void define_computed_global(Context& cx, Symbol name, GlobalVariable::Getter getter, GlobalVariable::Setter setter);
void alias_global(Context& cx, Symbol new_name, Symbol old_name);
// From now on every access goes through `compute` or `accept`, which keep Ractors apart.
void guard_globals(Context& cx);
// The setter of one that cannot be set.
Value read_only(Context& cx, Symbol name, Value value);

}  // namespace carmine
