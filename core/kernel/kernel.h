#pragma once

#include "vm/calls/dispatch.h"
#include "vm/context.h"

namespace carmine {

struct String;

void define_object(Context& cx);
void define_control_flow(Context& cx);
void define_evaluation(Context& cx);
void define_special_constants(Context& cx);

void define_comparable(Context& cx);

// Runs the `at_exit` blocks, last first. Returns the exception that should decide the exit status, if they raise one.
Value run_exit_handlers(Context& cx, Value pending_exception);

// `instance_eval` and `module_eval`, with a block or a String; `env_flags` say which.
void start_evaluation(Context& cx, Call& call, uint64_t env_flags);
// `instance_exec` and `module_exec`.
void start_execution(Context& cx, Call& call, uint64_t env_flags);

// Whether it is `prefix` and then an identifier, or an upper-case one.
bool is_variable_name(std::string_view name, std::string_view prefix);
bool is_constant_name(std::string_view name);

}  // namespace carmine
