// Listing global variables, and watching assignments to them.
#include <algorithm>

#include "core/kernel/kernel.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/evaluation.h"
#include "vm/globals.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// A traced variable's setter is `set_and_tell`, and its own is kept here.
struct Trace {
  GlobalVariable::Setter setter;
  Array& commands;  // The latest first.
  bool is_running = false;
};

struct Traces {
  Trace*& of(const GlobalVariable& variable) { return by_address[Value::fixnum(reinterpret_cast<int64_t>(&variable))]; }

  IdentityMap<Trace*> by_address;
};

Value set_and_tell(Context& cx, Symbol name, Value value) {
  GlobalVariable& variable = *global_named(cx, name).variable;
  Trace& trace = *cx.state<Traces>().of(variable);
  variable.value = trace.setter != nullptr ? trace.setter(cx, name, value) : value;
  if (std::exchange(trace.is_running, true)) return variable.value;
  const ScopeExit done([&] { trace.is_running = false; });
  for (Value command : trace.commands.duplicate(cx).elements()) {
    if (command.is<String>()) {
      call(cx, Binding::create(cx), "eval"_sym, {command});
    } else {
      call(cx, command, "call"_sym, {value});
    }
  }
  return variable.value;
}

Array* untrace_var(Context& cx, Value self, Symbol name, std::optional<Value> command) {
  const Global* global = cx.globals.get(name);
  if (global == nullptr) raise_name_error(cx, self, name, join_text(cx, "undefined global variable ", name));
  const Trace* trace = cx.state<Traces>().of(*global->variable);
  Array& commands = trace != nullptr ? trace->commands : Array::create(cx);
  if (command.value_or(nil).is_nil()) {
    Array& all = commands.duplicate(cx);
    commands.resize(cx, 0);
    return &all;
  }
  const size_t index = std::ranges::find(commands.elements(), *command) - commands.elements().begin();
  if (index == commands.size()) return nullptr;
  commands.splice(cx, index, 1, {});
  return &Array::of(cx, {*command});
}

Array* trace_var(Context& cx, Value self, Symbol name, std::optional<Value> given, Block block) {
  if (!given && !block.given()) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  const Value command = given ? *given : Value(*to_proc(cx, block));
  if (command.is_nil()) return untrace_var(cx, self, name, std::nullopt);
  GlobalVariable& variable = *global_named(cx, name).variable;
  if (variable.setter != set_and_tell) {
    auto& trace = heap::make<Trace>(std::exchange(variable.setter, set_and_tell), Array::create(cx));
    cx.state<Traces>().of(variable) = &trace;
  }
  cx.state<Traces>().of(variable)->commands.prepend(cx, {&command, 1});
  return nullptr;
}

Array& global_variables(Context& cx, Value /*self*/) {
  Array& names = Array::create(cx);
  for (const auto& [name, global] : cx.globals.pairs()) names.push(cx, name);
  return names;
}

Value get_ignore_case(Context& cx) {
  warn_deprecated(cx, join_text(cx, "variable $= is no longer effective"));
  return false_value;
}

Value set_ignore_case(Context& cx, Symbol /*name*/, Value value) {
  warn_deprecated(cx, join_text(cx, "variable $= is no longer effective; ignored"));
  return value;
}

constexpr MethodDefinition functions[] = {method<global_variables>("global_variables"), method<trace_var>("trace_var"),
                                          method<untrace_var>("untrace_var")};

}  // namespace

void define_global_variables(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, functions);
  define_computed_global(cx, "$="_sym, get_ignore_case, set_ignore_case);
}

}  // namespace carmine
