#include "stdlib/definitions.h"

#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {

void define_text_constant(Context& cx, Module& owner, Symbol name, std::string_view text) {
  set_constant(cx, owner, name, String::ascii(cx, text).frozen_copy(cx));
}

Module& module_at(Context& cx, std::initializer_list<Symbol> path) {
  Module* module = &cx.builtin(Builtin::Object);
  for (const Symbol name : path) module = &binding::convert<Module&>(cx, get_constant(cx, *module, name));
  return *module;
}

void require_library(Context& cx, std::string_view feature) {
  // What the library defines is not built in, and calls hooks.
  const ScopeExit restore([&, was_booted = std::exchange(cx.booted, true)] { cx.booted = was_booted; });
  call(cx, cx.main_object, "require"_sym, {String::create(cx, feature)});
}

Value call_primitive(Context& cx, Symbol name, Value self, Arguments arguments, Block block) {
  return call(cx, *cx.primitives.get(name), self, arguments, block);
}

}  // namespace carmine
