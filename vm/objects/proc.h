#pragma once

#include "vm/calls/frame.h"

namespace carmine {

// A block with its variables, or else a method, or else the name of one to call on the first argument.
struct Proc : ObjectOfType<Type::Proc> {
  static constexpr std::string_view type_name = "Proc";

  static Proc& create(Context& cx) { return create_object<Proc>(cx, cx.builtin(Builtin::Proc)); }
  static Proc& of_symbol(Context& cx, Symbol name);
  static Proc& of_method(Context& cx, Method& method, Value receiver);
  Proc& duplicate(Context& cx, Module& of_class) const;

  Code* code = nullptr;
  CapturedEnv env;
  Method* method = nullptr;
  Value self;                                    // The Symbol, if it has neither code nor a method.
  const Vector<Module*>* refinements = nullptr;  // For the Symbol.
  bool is_lambda = false;
  int32_t borrowed_arity = 0;  // Unless it is 0, the prelude has it pass for a block with this arity.
};

// Null if no block was given.
Proc* to_proc(Context& cx, Block block);
// As `&value`.
Block to_block(Context& cx, Value value);

// As Ruby's `arity` gives them.
int arity_of(const Method& method);
int arity_of(const Proc& proc);
// Makes no Proc. The block was given.
int arity_of(Block block);

}  // namespace carmine
