#pragma once

#include <optional>

#include "vm/calls/frame.h"
#include "vm/classes/module.h"

namespace carmine {

struct Array;

void define_module_methods(Context& cx);
void define_module_constants(Context& cx);
void define_refinements(Context& cx);

using VisibilitySet = unsigned;
constexpr VisibilitySet only(Visibility visibility) { return 1U << static_cast<unsigned>(visibility); }
inline constexpr VisibilitySet not_private = only(Visibility::Public) | only(Visibility::Protected);

// The names of the methods from `first` up to but not including `end`.
Array& list_methods(Context& cx, const Link* first, const Link* end, VisibilitySet wanted);

// As `define_method`. The default visibility is that of `env`, if there is one.
Symbol define_method_from(Context& cx, Module& owner, Symbol name, std::optional<Value> body, Block block, Env* env);

// `include`, `prepend` and `extend`: sends each module `action` and then `hook`, the last module first.
Value mix_in(Context& cx, Value target, Value first, Arguments others, Symbol action, Symbol hook);

}  // namespace carmine
