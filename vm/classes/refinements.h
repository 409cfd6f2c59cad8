#pragma once

#include "vm/calls/frame.h"
#include "vm/classes/module.h"

namespace carmine {

// Makes a module's refinements count for the code in one stretch of a scope's source, and for what `eval` runs there.
struct Activation {
  Module* provider;
  // Those that it had, with its ancestors', when `using` was called. Null for all its own, whenever they are made.
  const Vector<Module*>* refinements;
  const Code* code;  // In which it was made. Null if it counts for the whole scope.
  SourceRange range;
  Activation* earlier;
};

// The Refinement in which `provider` refines `target`, made if there is none.
Module& refinement_of(Context& cx, Module& provider, Module& target);
// Null unless it is a Refinement.
Module* refined_by(Context& cx, Module& refinement);
Module& provider_of(Context& cx, Module& refinement);
Vector<Module*> refinements_in(Context& cx, Module& provider);

// For `using`, from the frame's current instruction on.
void activate_refinements(Context& cx, Module& provider, const Frame& frame);
// A copy of a method's code, or of the block of `refine`, in which the provider's refinements count too.
Code& with_own_refinements(Module& provider, const Code& code);
// The refinements that count at the frame's current instruction, the latest first.
Vector<Module*> active_refinements(Context& cx, const Frame& frame);

// Whether any refinement, active or not, has ever had a method of that name.
bool is_refined_name(Context& cx, Symbol name);
void note_refined_name(Context& cx, Symbol name);

Method* find_refined_method(Context& cx, std::span<Module* const> refinements, Module& klass, Symbol name);
// As `find_method`, for a call that the frame is making.
inline Method* find_method_for(Context& cx, const Frame& frame, Module& klass, Symbol name) {
  return cx.has_refinements && is_refined_name(cx, name) && !frame.is_boundary()
             ? find_refined_method(cx, active_refinements(cx, frame), klass, name)
             : find_method(cx, klass, name);
}

}  // namespace carmine
