#include "vm/evaluation.h"

#include <algorithm>

#include "compiler/compile.h"
#include "frontend/parse.h"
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

Scope::Kind scope_kind(ISeq::Kind kind) {
  switch (kind) {
    case ISeq::Kind::Program: return Scope::Kind::Program;
    case ISeq::Kind::Class: return Scope::Kind::Class;
    case ISeq::Kind::Method: return Scope::Kind::Method;
    case ISeq::Kind::Block: return Scope::Kind::Block;
    default: return Scope::Kind::Eval;
  }
}

std::vector<OuterScope> scopes_around(const Code* code) {
  std::vector<OuterScope> scopes;
  for (; code != nullptr; code = code->parent) {
    OuterScope& scope = scopes.emplace_back(OuterScope{code->parent != nullptr && code->iseq->kind == ISeq::Kind::Method
                                                           ? Scope::Kind::Eval
                                                           : scope_kind(code->iseq->kind),
                                                       {}});
    for (uint32_t slot = 0; slot < code->local_count; ++slot) scope.variables.push_back(code->iseq->local_name(slot));
  }
  std::ranges::reverse(scopes);
  return scopes;
}

Encoding source_encoding(Context& cx, std::string_view declared, Encoding otherwise) {
  const std::optional<Encoding> encoding = declared.empty() ? otherwise : find_encoding(declared);
  if (!encoding) raise(cx, Builtin::ArgumentError, "unknown or invalid encoding in the magic comment");
  if (!is_ascii_compatible(*encoding)) raise(cx, Builtin::ArgumentError, "ASCII incompatible encoding");
  return *encoding;
}

LexicalScope& top_scope(Context& cx) { return heap::make<LexicalScope>(&cx.builtin(Builtin::Object), nullptr); }

bool is_visible(std::string_view local) { return ascii::starts_name(local[0]) && !Scope::is_numbered_parameter(local); }

}  // namespace

CompiledSource compile_source(Context& cx, const SourceText& source, const Code* outer) {
  // A little of the stack's margin is the parser's, so that endless recursion through `eval` is no syntax error.
  check_stack(cx);
  const uintptr_t parser_limit = cx.machine_stack_limit - (32 << 10);
  SyntaxTree tree(source.text, {.first_line = source.first_line,
                                .outer_scopes = scopes_around(outer),
                                .stack_limit = parser_limit,
                                .encoding = source.encoding});
  const Encoding encoding = source_encoding(cx, tree.traits.encoding_name, source.encoding);
  const std::string bytes =
      tree.valid() ? compile(tree, {.frozen_string_literals = cx.frozen_string_literals, .stack_limit = parser_limit})
                   : std::string();
  if (!tree.valid()) {
    Object& error = make_error(cx, Builtin::SyntaxError, tree.diagnostics.report(tree.source, source.path.view()));
    force_field(cx, error, "path"_sym, source.path);
    raise(cx, error);
  }
  for (const Diagnostic& warning : tree.diagnostics.warnings())
    if (!warning.is_verbose() || cx.verbose.is_truthy())
      warn_at(cx, source.path, tree.source.line_at(warning.range.begin), join_text(cx, warning.message));
  void* kept = std::memcpy(heap::allocate_bytes(bytes.size()), bytes.data(), bytes.size());
  return {heap::make<Unit>(&CompiledUnit::at(kept), &source.path.frozen_copy(cx), nullptr, encoding, false),
          tree.traits.data_offset};
}

Value run_program(Context& cx, Unit& unit, Module* wrapper) {
  LexicalScope* scope = &top_scope(cx);
  Value self = cx.main_object;
  if (wrapper != nullptr) {
    scope = &heap::make<LexicalScope>(wrapper, scope);
    self = call(cx, self, "clone"_sym);
    include_module(cx, singleton_class_of(cx, self), *wrapper);
  }
  return run_body(cx, Code::create(unit, unit.compiled->program[0], *scope, nullptr), nullptr, self,
                  Env::DefinesPrivate, &unit == cx.main_unit ? &Binding::top_level(cx).env : nullptr);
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
  CapturedEnv env;
  run_body(cx, Code::create(unit, unit.compiled->program[0], top_scope(cx), nullptr), nullptr, cx.main_object,
           Env::DefinesPrivate, &env);
  return of_env(cx, *env.get(), 0);
}

Value Binding::evaluate(Context& cx, const SourceText& source) {
  Code& outer = env->code();
  Unit& unit = compile_source(cx, source, &outer).unit;
  Code& code = Code::create(unit, unit.compiled->program[0], *outer.scope, &outer);
  return run_body(cx, code, env.get(), env->self,
                  Env::OfEval | (env->definition_scope().flags & Env::default_visibility),
                  code.local_count > 0 ? &env : nullptr);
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
  const String& text = join_text(cx, "def _(", name, ":) end");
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
      if (is_visible(name.text()) && std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

}  // namespace carmine
