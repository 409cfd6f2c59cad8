#pragma once

#include "vm/compilation.h"

// Running a file, and `eval`.
namespace carmine {

// A file's top level, for `run_body`.
Code& top_level_code(Context& cx, Unit& unit);
// Runs a file's top level, inside `wrapper` if there is one.
Value run_program(Context& cx, Unit& unit, Module* wrapper = nullptr);

// Variables, self and lexical scope, kept for `eval`.
struct Binding : NativeObject<Binding> {
  static constexpr std::string_view type_name = "binding";

  // Of the program's code that made the current call.
  static Binding& of_caller(Context& cx);
  static Binding& of_env(Context& cx, Env& env, int line);
  // `TOPLEVEL_BINDING`, which has the main program's variables once that runs.
  static Binding& top_level(Context& cx);
  // An empty top level.
  static Binding& create(Context& cx);

  // Gives it the variables of a body that has just started.
  void move_to(Context& cx, Env& started);
  // The variables that the source declares are the binding's afterwards.
  Value evaluate(Context& cx, const SourceText& source);
  // For `instance_eval` and `module_eval`: `env_flags` say which.
  Value evaluate_in(Context& cx, const SourceText& source, Value self, LexicalScope& scope, uint64_t env_flags) const;
  // Null if there is none.
  Value* find_local(std::string_view name) const;
  Value& declare_local(Context& cx, Symbol name);
  Vector<Symbol> local_names(Context& cx) const;

  CapturedEnv env;
  String* path = nullptr;
  int line = 0;
};

}  // namespace carmine
