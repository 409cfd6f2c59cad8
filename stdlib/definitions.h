#pragma once

#include <string_view>

#include "vm/binding.h"

// What extensions share when they set themselves up.
namespace carmine {

// A frozen String.
void define_text_constant(Context& cx, Module& owner, Symbol name, std::string_view text);

// As `A::B::C`. Raises TypeError unless each is a class or module.
Module& module_at(Context& cx, std::initializer_list<Symbol> path);

// As `require`, for an extension that needs the Ruby half of its library while it is being defined.
void require_library(Context& cx, std::string_view feature);

// One that the prelude has adopted.
Value call_primitive(Context& cx, Symbol name, Value self, Arguments arguments = {}, Block block = {});

}  // namespace carmine
