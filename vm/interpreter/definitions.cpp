#include "vm/interpreter/definitions.h"

#include <algorithm>

#include "vm/backtrace.h"
#include "vm/calls/dispatch.h"
#include "vm/errors.h"
#include "vm/objects/fields.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

// So that a class's first instance is laid out as its later ones will be, and they share their inline caches.
void expect_fields(Module& klass, const ISeq& initialize) {
  const auto count = std::ranges::count(initialize.instructions, Opcode::SetInstanceVariable, &Instruction::opcode);
  const auto expected = static_cast<uint32_t>(count + klass.superclass->expected_fields - 1) | 1;
  klass.expected_fields =
      static_cast<uint8_t>(std::clamp<uint32_t>(expected, klass.expected_fields, most_inline_fields));
}

// The names of the program's methods that use a block.
struct BlockUsers {
  IdentityMap<bool> names;
};

Symbol define(Context& cx, Module& owner, Code& body, Env* env) {
  const Symbol name = intern(cx, body.iseq->name(), body.unit->encoding);
  if (name == "initialize"_sym && owner.superclass != nullptr) expect_fields(owner, *body.iseq);
  define_with_default_visibility(cx, owner, name, {.kind = Method::Kind::Ruby, .code = &body}, env);
  return name;
}

}  // namespace

void define_with_default_visibility(Context& cx, Module& owner, Symbol name, Method method, Env* env) {
  check_modifiable(cx, owner);
  const uint64_t defaults = env != nullptr ? env->definition_scope().flags & Env::default_visibility : 0;
  method.visibility = defaults == 0                       ? Visibility::Public
                      : defaults == Env::DefinesProtected ? Visibility::Protected
                                                          : Visibility::Private;
  add_method(cx, owner, name, method);
  announce_method(cx, owner, name, MethodEvent::Added);
  if (defaults == Env::DefinesModuleFunctions)
    define_with_default_visibility(cx, singleton_class_of(cx, owner), name, method, nullptr);
}

void note_use_of_block(Context& cx, const Code& method) {
  if (method.iseq->signature.uses_block && !method.unit->is_prelude)
    cx.state<BlockUsers>().names[intern(cx, method.iseq->name(), method.unit->encoding)] = true;
}

// Unless it is strict, a method is excused by another of its name: the caller may not know which it gets.
void warn_of_ignored_block(Context& cx, const Method& method) {
  Code& code = *method.code;
  if (code.has_warned_of_block || code.unit->is_prelude || method.original_name == "initialize"_sym) return;
  if (!warning_switch(cx, "strict_unused_block"_sym) &&
      (!cx.verbose.is_truthy() || cx.state<BlockUsers>().names.get(method.original_name)))
    return;
  code.has_warned_of_block = true;
  const Location place{&code, nullptr, &method, false};
  warn(cx, "the block passed to '", place.label(cx), "' defined at ", *code.unit->path, ":",
       std::to_string(place.line()), " may be ignored");
}

Symbol define_in_scope(Context& cx, Code& body) {
  Module& owner = default_definee(cx, *cx.frame->env);
  if (&owner == body.scope->module) return define(cx, owner, body, cx.frame->env);
  Code& own_body = Code::create(*body.unit, *body.iseq, *body.scope, nullptr);
  own_body.definee = &owner;
  return define(cx, owner, own_body, cx.frame->env);
}

Symbol define_on_object(Context& cx, Value object, Code& body) {
  return define(cx, singleton_class_of(cx, object), body, nullptr);
}

void start_class_body(Context& cx, Value* module, uint32_t child) {
  const Code& outer = cx.frame->env->code();
  Code& body = Code::create(*outer.unit, outer.iseq->child(child),
                            heap::make<LexicalScope>(&module->as<Module>(), outer.scope), nullptr);
  Call call{.self = *module, .arguments = module + 1, .result = module, .count = 0};
  start_body(cx, body, nullptr, call);
}

Module& as_namespace(Context& cx, Value value) {
  if (!value.is<Module>()) raise(cx, Builtin::TypeError, inspect(cx, value), " is not a class/module");
  return value.as<Module>();
}

Module& as_superclass(Context& cx, Value value) {
  auto* klass = value.try_as<Module>();
  if (klass == nullptr || !klass->is_class()) {
    const bool is_named = !value.is_truthy() || value == true_value;
    raise(cx, Builtin::TypeError, "superclass must be an instance of Class (given ", is_named ? "" : "an instance of ",
          type_name(cx, value), ")");
  }
  if (klass->is_singleton()) raise(cx, Builtin::TypeError, "can't make subclass of singleton class");
  if (klass == &cx.builtin(Builtin::Class)) raise(cx, Builtin::TypeError, "can't make subclass of Class");
  if (klass->superclass == nullptr && klass != &cx.builtin(Builtin::BasicObject))
    raise(cx, Builtin::TypeError, "can't inherit uninitialized class");
  return *klass;
}

FoundConstant find_public_constant(Context& cx, Module& module, Symbol name) {
  const FoundConstant found = find_constant(cx, module, name, ConstantSearch::Scoped, true);
  if (found.constant == nullptr || !found.constant->is_private) return found;
  const Method* handler = find_method(cx, cx.class_of(module), "const_missing"_sym);
  if (handler != nullptr && !handler->is_built_in) return {};
  raise_name_error(cx, *found.owner, name, join_text(cx, "private constant ", *found.owner, "::", name, " referenced"));
}

}  // namespace carmine
