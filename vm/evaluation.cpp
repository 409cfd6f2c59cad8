#include "vm/evaluation.h"

#include <algorithm>

#include "frontend/scope.h"
#include "support/ascii.h"
#include "vm/backtrace.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/constants.h"
#include "vm/errors.h"
#include "vm/objects/fields.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

LexicalScope& top_scope(Context& cx) { return heap::make<LexicalScope>(&cx.builtin(Builtin::Object), nullptr); }

bool is_visible(std::string_view local) { return ascii::starts_name(local[0]) && !Scope::is_numbered_parameter(local); }

}  // namespace

Code& top_level_code(Context& cx, Unit& unit) {
  return Code::create(unit, unit.compiled->program[0], top_scope(cx), nullptr);
}

Value run_program(Context& cx, Unit& unit, Module* wrapper) {
  LexicalScope* scope = &top_scope(cx);
  Value self = cx.main_object;
  if (wrapper != nullptr) {
    scope = &heap::make<LexicalScope>(wrapper, scope);
    self = call(cx, self, "clone"_sym);
    include_module(cx, singleton_class_of(cx, self), *wrapper);
  }
  Code& code = Code::create(unit, unit.compiled->program[0], *scope, nullptr);
  return run_body(cx, code, nullptr, self, Env::DefinesPrivate,
                  &unit == cx.main_unit ? &Binding::top_level(cx) : nullptr);
}

Binding& Binding::of_env(Context& cx, Env& env, int line) {
  const CapturedEnv captured(move_to_heap(cx, env));
  auto& binding = create_object<Binding>(cx, cx.builtin(Builtin::Binding));
  binding.env = captured;
  binding.path = captured->code().unit->path;
  binding.line = line;
  return binding;
}

Binding& Binding::of_caller(Context& cx) {
  Env* env = user_env(cx);
  return env != nullptr ? of_env(cx, *env, caller_position(cx).line) : create(cx);
}

Binding& Binding::top_level(Context& cx) {
  Binding*& binding = cx.state<Binding*>();
  if (binding == nullptr) binding = &create(cx);
  return *binding;
}

Binding& Binding::create(Context& cx) {
  Unit& unit = compile_source(cx, {"", Encoding::Utf8, String::create(cx, "main")}).unit;
  auto& binding = create_object<Binding>(cx, cx.builtin(Builtin::Binding));
  binding.path = unit.path;
  run_body(cx, top_level_code(cx, unit), nullptr, cx.main_object, Env::DefinesPrivate, &binding);
  return binding;
}

// What a library has added to `TOPLEVEL_BINDING` stays there, beside the main program's own variables.
void Binding::move_to(Context& cx, Env& started) {
  const Binding* earlier = started.parent == nullptr && env.get() != nullptr ? &of_env(cx, *env.get(), line) : nullptr;
  env = CapturedEnv(move_to_heap(cx, started));
  if (earlier == nullptr) return;
  for (const Symbol name : earlier->local_names(cx))
    if (find_local(name.text()) == nullptr) declare_local(cx, name) = *earlier->find_local(name.text());
}

Value Binding::evaluate(Context& cx, const SourceText& source) {
  Code& outer = env->code();
  Unit& unit = compile_source(cx, source, &outer).unit;
  Code& code = Code::create(unit, unit.compiled->program[0], *outer.scope, &outer);
  return run_body(cx, code, env.get(), env->self,
                  Env::OfEval | (env->definition_scope().flags & Env::default_visibility),
                  code.local_count > 0 ? this : nullptr);
}

Value Binding::evaluate_in(Context& cx, const SourceText& source, Value self, LexicalScope& scope,
                           uint64_t env_flags) const {
  Unit& unit = compile_source(cx, source, &env->code()).unit;
  return run_body(cx, Code::create(unit, unit.compiled->program[0], scope, &env->code()), env.get(), self, env_flags);
}

Value* Binding::find_local(std::string_view name) const {
  for (Env* scope = env.get(); scope != nullptr; scope = scope->parent)
    for (uint32_t slot = 0; slot < scope->code().local_count; ++slot)
      if (scope->code().iseq->local_name(slot) == name) return scope->locals() + slot;
  return nullptr;
}

// The name may be a keyword, which source can declare only as a keyword parameter.
Value& Binding::declare_local(Context& cx, Symbol name) {
  const String& text = join_text(cx, "def _(", name, ":) = nil");
  Unit& unit = compile_source(cx, {text.view(), text.encoding(), *path}).unit;
  Code& code = Code::create(unit, unit.compiled->program[0].child(0), *env->code().scope, &env->code());
  Value* block = allocate_values(cx, 2 + sizeof(Env) / sizeof(Value));
  auto& inner = *new (block + 1) Env{env->self, {&code}, nil, Env::OnHeap, env.get(), nullptr};
  *reinterpret_cast<Value**>(&inner + 1) = env->locals();
  env = CapturedEnv(inner);
  return *block;
}

Vector<Symbol> Binding::local_names(Context& cx) const {
  Vector<Symbol> names;
  for (const Code* code = &env->code(); code != nullptr; code = code->parent) {
    for (uint32_t slot = 0; slot < code->local_count; ++slot) {
      const Symbol name = intern(cx, code->iseq->local_name(slot), code->unit->encoding);
      if (is_visible(name.text()) && !std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  return names;
}

}  // namespace carmine
