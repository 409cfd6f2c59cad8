#pragma once

#include "vm/calls/frame.h"
#include "vm/classes/constants.h"

// What `def`, `class` and `::` do.
namespace carmine {

// Adds the method as `def` or `attr` in `env` would, with that scope's default visibility, and calls the hooks.
void define_with_default_visibility(Context& cx, Module& owner, Symbol name, Method method, Env* env);
// Both return the method's name.

Symbol define_in_scope(Context& cx, Code& body);
Symbol define_on_object(Context& cx, Value object, Code& body);
// The Ruby method, which uses no block, is being given one.
void warn_of_ignored_block(Context& cx, const Method& method);
// A `def` that uses its block excuses the others of its name from that warning, even if it never runs.
void note_use_of_block(Context& cx, const Code& method);

// `module` is the top of the stack, and `child` the body's index in the running code.
void start_class_body(Context& cx, Value* module, uint32_t child);

// Raises TypeError unless it is a class or module.
Module& as_namespace(Context& cx, Value value);
// Raises TypeError unless a class can inherit from it.
Module& as_superclass(Context& cx, Value value);
// As `module::name` finds it. A private one raises NameError, unless the module has a `const_missing` of its own.
FoundConstant find_public_constant(Context& cx, Module& module, Symbol name);

}  // namespace carmine
