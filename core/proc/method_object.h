#pragma once

#include "vm/calls/frame.h"

namespace carmine {

struct Array;

// A Method or an UnboundMethod.
struct MethodObject : NativeObject<MethodObject> {
  Method* method = nullptr;
  Value receiver = undefined;
  Module* found_in = nullptr;
};

void define_method_objects(Context& cx);

// Returns whether the code's parameters let it pass keywords on in its rest parameter.
bool allow_ruby2_keywords(Code& code);

// As `arity`, `parameters`, `source_location` and `inspect` give them.
int apparent_arity(const Method& method);
int apparent_arity(const Proc& proc);
Array& parameters_of(Context& cx, const Method& method);
Array& parameters_of(Context& cx, const Proc& proc, bool as_lambda);
Array* source_location_of(Context& cx, const Method& method);
Array* source_location_of(Context& cx, const Proc& proc);
String& inspect_method(Context& cx, MethodObject& self);

}  // namespace carmine
