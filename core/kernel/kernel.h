#pragma once

#include "vm/binding.h"
#include "vm/calls/dispatch.h"

namespace carmine {

void define_object(Context& cx);
void define_copying(Context& cx);
void define_control_flow(Context& cx);
void define_evaluation(Context& cx);
void define_binding(Context& cx);
void define_special_constants(Context& cx);
void define_top_level(Context& cx);
void define_global_variables(Context& cx);
void define_system_call(Context& cx);
void define_comparable(Context& cx);

// Bodies that several classes have.
inline void ignore_hook(Context& /*cx*/, Value /*self*/, Value /*argument*/) {}
inline bool is_same_object(Context& /*cx*/, Value self, Value other) { return self == other; }

// `#<Name:0x…`, for `inspect` to add to and close.
String& open_description(Context& cx, Value object);

// Runs the `at_exit` blocks, last first. Returns the exception that should decide the exit status, if they raise one.
Value run_exit_handlers(Context& cx, Value pending_exception);

// `instance_eval` and `module_eval`, with a block or a String; `env_flags` say which.
void start_evaluation(Context& cx, Call& call, uint64_t env_flags);
// `instance_exec` and `module_exec`.
void start_execution(Context& cx, Call& call, uint64_t env_flags);

// Whether it is `prefix` and then an identifier, or an upper-case one.
bool is_variable_name(std::string_view name, std::string_view prefix);
bool is_constant_name(std::string_view name);
// Raises NameError unless it is the name of an instance variable ("@") or a class variable ("@@").
Symbol to_variable_name(Context& cx, Value owner, Value name, std::string_view prefix);

// The rest of `dup` or `clone`, for a class that makes the copy itself: its variables, hooks and frozen state.
enum class Copying : uint8_t { Dup, Clone };
Value complete_copy(Context& cx, Object& copy, Value original, Copying how);

// Gives the class an inherited method as its own, so that one defined further up cannot take its place.
void restate_method(Context& cx, Module& klass, Symbol name);

// A method that cannot work on this engine. It raises NotImplementedError, and `respond_to?` denies it.
Value raise_unavailable(Context& cx, Value self, Arguments arguments, Block block);
consteval MethodDefinition unavailable_method(std::string_view name, int16_t arity) {
  return {{Symbol::built_in(name)}, raise_unavailable, nullptr, arity, Visibility::Public};
}

}  // namespace carmine
