#pragma once

#include "vm/classes/method.h"
#include "vm/context.h"

// Calling Ruby from C++. Each of these throws Unwinding if an exception or a jump passes through it.
namespace carmine {

// Whatever the method's visibility.
Value call(Context& cx, Value receiver, Symbol name, Arguments arguments = {}, Block block = {});
Value call_public(Context& cx, Value receiver, Symbol name, Arguments arguments = {}, Block block = {});
Value call(Context& cx, Method& method, Value receiver, Arguments arguments = {}, Block block = {});
// Undefined if the receiver does not respond to it, as the core's conversions ask.
Value try_call(Context& cx, Value receiver, Symbol name, Arguments arguments = {});
// Honours `respond_to?` and `respond_to_missing?`.
bool responds_to(Context& cx, Value receiver, Symbol name, bool includes_private = false);

// Raises LocalJumpError if no block was given.
Value yield(Context& cx, Block block, Arguments arguments = {});
// As `module_exec`.
Value yield_in_module(Context& cx, Block block, Module& module, Arguments arguments = {});

}  // namespace carmine
