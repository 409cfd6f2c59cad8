// The primitives that the compiler calls for syntax that has no instruction of its own.
#include "core/language/language.h"
#include "core/core.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/refinements.h"
#include "vm/globals.h"
#include "vm/interpreter/definitions.h"
#include "vm/interpreter/tracing.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

Code& running_code(Context& cx) { return cx.frame->env->code(); }

String& source_file(Context& cx, Value /*self*/) { return running_code(cx).unit->path->duplicate(cx); }
Value source_encoding(Context& cx, Value /*self*/) {
  return call(cx, String::create(cx, "", running_code(cx).unit->encoding), "encoding"_sym);
}
Symbol symbol_literal(Context& cx, Value /*self*/, String& name) { return intern(cx, name); }

// `Stringify` leaves some immediate values as they are. A String keeps its encoding, which decides the Regexp's.
String& regexp_part(Context& cx, Value /*self*/, Value part) { return stringify(cx, part); }

Proc& lambda_literal(Context& cx, Value /*self*/, Block block) {
  Proc& lambda = *to_proc(cx, block);
  lambda.is_lambda = true;
  return lambda;
}

Array& append_unless_empty(Context& cx, Value /*self*/, Array& array, Hash& keywords) {
  if (!keywords.empty()) array.push(cx, keywords);
  return array;
}

Hash& merge_into_hash(Context& cx, Value /*self*/, Hash& hash, Hash* other) {
  if (other == nullptr) return hash;
  if (hash.empty() && !other->has(Hash::ByIdentity)) {
    hash.assign(cx, *other);
  } else {
    other->for_each([&](Value key, Value value) { hash.set(cx, key, value); });
  }
  return hash;
}

// Null at the top level.
Module* class_variable_scope(Context& cx) {
  const LexicalScope* scope = running_code(cx).scope;
  while (scope->parent != nullptr && scope->module->is_singleton()) scope = scope->parent;
  return scope->parent != nullptr ? scope->module : nullptr;
}

Module& class_variable_owner(Context& cx) {
  Module* module = class_variable_scope(cx);
  if (module == nullptr) raise(cx, Builtin::RuntimeError, "class variable access from toplevel");
  return *module;
}

Value read_class_variable(Context& cx, Value /*self*/, Symbol name) {
  return get_class_variable(cx, class_variable_owner(cx), name);
}
void write_class_variable(Context& cx, Value /*self*/, Value value, Symbol name) {
  set_class_variable(cx, class_variable_owner(cx), name, value);
}

Module& lexical_module(Context& cx, Value /*self*/) { return *running_code(cx).scope->module; }
Module& object_class(Context& cx, Value /*self*/) { return cx.builtin(Builtin::Object); }
void assign_constant(Context& cx, Value /*self*/, Value value, Value owner, Symbol name) {
  set_constant(cx, as_namespace(cx, owner), name, value);
}

bool is_scoped_constant_defined(Context& cx, Value /*self*/, Value owner, Symbol name) {
  const Constant* constant = owner.is<Module>()
                                 ? find_constant(cx, owner.as<Module>(), name, ConstantSearch::Scoped, false).constant
                                 : nullptr;
  return constant != nullptr && !constant->is_private;
}

bool is_constant_defined(Context& cx, Value /*self*/, Symbol name) {
  return find_lexical_constant(cx, *running_code(cx).scope, name, false).constant != nullptr;
}
bool is_instance_variable_defined(Context& cx, Value self, Symbol name) {
  return !find_field(cx, self, name).is_undefined();
}

bool is_class_variable_defined(Context& cx, Value /*self*/, Symbol name) {
  Module* module = class_variable_scope(cx);
  return find_class_variable(cx, module != nullptr ? *module : cx.builtin(Builtin::Object), name) != nullptr;
}

bool is_global_defined(Context& cx, Value /*self*/, Symbol name) { return global_named(cx, name).variable->is_defined; }

bool is_super_defined(Context& cx, Value /*self*/) {
  const Method* running = cx.frame->env->running_method();
  return running != nullptr && find_super_method(*running) != nullptr;
}

bool is_method_defined(Context& cx, Value self, Value receiver, Symbol name, bool is_implicit) {
  const Method* method = find_method_for(cx, *cx.frame, cx.class_of(receiver), name);
  if (method == nullptr) {
    const Value answer = try_call(cx, receiver, "respond_to_missing?"_sym, {name, Value::boolean(is_implicit)});
    return answer.is_truthy() && !answer.is_undefined();
  }
  return is_implicit || method->visibility == Visibility::Public ||
         (method->visibility == Visibility::Protected && is_kind_of(cx, self, *method->owner));
}

bool any_case_matches(Context& cx, Value /*self*/, Array& patterns, std::optional<Value> subject) {
  for (size_t i = 0; i < patterns.size(); ++i)
    if (subject ? case_matches(cx, patterns[i], *subject) : patterns[i].is_truthy()) return true;
  return false;
}

bool rescues(Context& cx, Value /*self*/, Value exception, std::optional<Value> klass) {
  if (klass && !klass->is<Module>()) raise(cx, Builtin::TypeError, "class or module required for rescue clause");
  const bool matches = case_matches(cx, klass.value_or(cx.builtin(Builtin::StandardError)), exception);
  if (matches && !cx.frame->env->code().unit->is_prelude) trace(cx, TraceKind::Rescue, exception);
  return matches;
}

bool any_rescues(Context& cx, Value self, Value exception, Array& classes) {
  for (size_t i = 0; i < classes.size(); ++i)
    if (rescues(cx, self, exception, classes[i])) return true;
  return false;
}

// Null if `class` or `module` has to make a new one.
Module* reopen(Context& cx, Module& outer, Symbol name, bool is_scoped, bool wants_class) {
  const Constant* constant = find_constant(cx, outer, name, ConstantSearch::Own, true).constant;
  if (constant == nullptr) return nullptr;
  if (is_scoped && constant->is_private) find_public_constant(cx, outer, name);
  auto* module = constant->value.try_as<Module>();
  if (module != nullptr && module->is_class() == wants_class) return module;
  String& message = join_text(cx, name, wants_class ? " is not a class" : " is not a module");
  if (constant->path == nullptr) raise(cx, Builtin::TypeError, message);
  raise(cx, Builtin::TypeError, message, "\n", *constant->path, ":", constant->line, ": previous definition of ", name,
        " was here");
}

Module& open_class(Context& cx, Value /*self*/, Value owner, Symbol name, bool is_scoped, std::optional<Value> parent) {
  Module& outer = as_namespace(cx, owner);
  Module& superclass = parent ? as_superclass(cx, *parent) : cx.builtin(Builtin::Object);
  if (Module* existing = reopen(cx, outer, name, is_scoped, true)) {
    if (parent && existing->superclass != &superclass)
      raise(cx, Builtin::TypeError, "superclass mismatch for class ", name);
    return *existing;
  }
  Module& klass = create_class(cx, superclass);
  set_constant(cx, outer, name, klass);
  if (cx.booted) call(cx, superclass, "inherited"_sym, {klass});
  return klass;
}

Module& open_module(Context& cx, Value /*self*/, Value owner, Symbol name, bool is_scoped) {
  Module& outer = as_namespace(cx, owner);
  if (Module* existing = reopen(cx, outer, name, is_scoped, false)) return *existing;
  Module& module = create_module(cx, cx.builtin(Builtin::Module));
  set_constant(cx, outer, name, module);
  return module;
}

Module& open_singleton_class(Context& cx, Value /*self*/, Value object) { return expose_singleton_class(cx, object); }
void alias_variable(Context& cx, Value /*self*/, Symbol new_name, Symbol old_name) {
  alias_global(cx, new_name, old_name);
}
void alias_in_scope(Context& cx, Value /*self*/, Symbol new_name, Symbol old_name) {
  alias_method(cx, default_definee(cx, *cx.frame->env), new_name, old_name);
}
void undefine_in_scope(Context& cx, Value /*self*/, Symbol name) {
  undefine_method(cx, default_definee(cx, *cx.frame->env), name);
}

constexpr MethodDefinition primitives[] = {
    method<source_file>("source_file"),
    method<source_encoding>("source_encoding"),
    method<symbol_literal>("symbol_literal"),
    method<regexp_part>("regexp_part"),
    method<lambda_literal>("lambda_literal"),
    method<append_unless_empty>("append_unless_empty"),
    method<merge_into_hash>("merge_into_hash"),
    method<read_class_variable>("get_class_variable"),
    method<write_class_variable>("set_class_variable"),
    method<lexical_module>("lexical_module"),
    method<object_class>("object_class"),
    method<assign_constant>("set_constant"),
    method<is_scoped_constant_defined>("is_scoped_constant_defined"),
    method<is_constant_defined>("is_constant_defined"),
    method<is_instance_variable_defined>("is_instance_variable_defined"),
    method<is_class_variable_defined>("is_class_variable_defined"),
    method<is_global_defined>("is_global_defined"),
    method<is_super_defined>("is_super_defined"),
    method<is_method_defined>("is_method_defined"),
    method<any_case_matches>("any_case_matches"),
    method<rescues>("rescues"),
    method<any_rescues>("any_rescues"),
    method<open_class>("open_class"),
    method<open_module>("open_module"),
    method<open_singleton_class>("open_singleton_class"),
    method<alias_variable>("alias_global"),
    method<alias_in_scope>("alias_method"),
    method<undefine_in_scope>("undefine_method"),
};

}  // namespace

void define_language(Context& cx) {
  define_primitives(cx, primitives);
  define_protocol_primitives(cx);
  define_pattern_primitives(cx);
}

}  // namespace carmine
