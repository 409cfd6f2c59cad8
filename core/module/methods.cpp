// A module's methods: listing, defining and removing them, and their visibility.
#include "core/kernel/kernel.h"
#include "core/module/module.h"
#include "core/proc/method_object.h"
#include "vm/backtrace.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/classes/refinements.h"
#include "vm/interpreter/definitions.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// The caller's scope, if it is a body of this very module.
Env* own_scope(Context& cx, Module& module) {
  Env* env = cx.frame->env;
  return env != nullptr && env->self == Value(module) && &default_definee(cx, *env) == &module ? env : nullptr;
}

template <VisibilitySet Wanted>
Array& instance_methods(Context& cx, Module& self, std::optional<bool> inherited) {
  if (!inherited.value_or(true)) return list_methods(cx, self.origin, self.origin->next, Wanted);
  Array& names = list_methods(cx, self.head, nullptr, Wanted);
  const Module* target = refined_by(cx, self);
  return target != nullptr ? to_ary(cx, call(cx, names, "|"_sym, {list_methods(cx, target->head, nullptr, Wanted)}))
                           : names;
}

Array& undefined_instance_methods(Context& cx, Module& self) {
  Array& names = Array::create(cx);
  for (const auto& [name, method] : self.methods.pairs())
    if (method->kind == Method::Kind::Undefined) names.push(cx, name);
  return names;
}

template <VisibilitySet Wanted>
bool is_method_defined(Context& cx, Module& self, Symbol name, std::optional<bool> inherited) {
  const Method* method = inherited.value_or(true) ? find_method(cx, self, name) : find_method_from(self.origin, name);
  return method != nullptr && (only(method->visibility) & Wanted) != 0 &&
         (inherited.value_or(true) || method->owner == &self);
}

template <bool Reads, bool Writes>
Array& define_attributes(Context& cx, Module& self, Arguments names) {
  Array& defined = Array::create(cx);
  const Env* caller = cx.frame->env;
  const SourcePosition* position = caller != nullptr && !caller->code().unit->is_prelude
                                       ? &heap::make<SourcePosition>(caller_position(cx))
                                       : nullptr;
  for (Value each : names) {
    const Symbol name = to_symbol(cx, each);
    if (!is_variable_name(name.text(), ""))
      raise_name_error(cx, self, name, join_text(cx, "invalid attribute name '", name, "'"));
    const Symbol field = intern(cx, join_text(cx, "@", name));
    auto define = [&](Symbol method_name, Method::Kind kind, int16_t arity) {
      define_with_default_visibility(cx, self, method_name,
                                     {.kind = kind, .arity = arity, .field = field, .position = position},
                                     own_scope(cx, self));
      defined.push(cx, method_name);
    };
    if (Reads) define(name, Method::Kind::Reader, 0);
    if (Writes) define(intern(cx, join_text(cx, name, "=")), Method::Kind::Writer, 1);
  }
  return defined;
}

Array& attr(Context& cx, Module& self, Arguments names) {
  if (names.size() != 2 || (names[1] != true_value && names[1] != false_value))
    return define_attributes<true, false>(cx, self, names);
  warn_deprecated(cx, join_text(cx, "optional boolean argument is obsoleted"));
  return (names[1].is_truthy() ? define_attributes<true, true> : define_attributes<true, false>)(cx, self, {names[0]});
}

Symbol define_method(Context& cx, Module& self, Symbol name, std::optional<Value> body, Block block) {
  return define_method_from(cx, self, name, body, block, own_scope(cx, self));
}

Symbol alias(Context& cx, Module& self, Symbol new_name, Symbol old_name) {
  alias_method(cx, self, new_name, old_name);
  return new_name;
}

template <void (*Change)(Context&, Module&, Symbol)>
Module& change_each(Context& cx, Module& self, Arguments names) {
  for (Value name : names) Change(cx, self, to_symbol(cx, name));
  return self;
}

Value as_given(Context& cx, Arguments names) {
  return names.empty() ? nil : names.size() == 1 ? names[0] : Value(Array::create(cx, names));
}

void set_default_visibility(Context& cx, uint64_t flag) {
  if (cx.frame->is_boundary()) return;
  Env& scope = cx.frame->env->definition_scope();
  if (scope.has(Env::OfMethod) && scope.parent == nullptr) return;
  scope.flags = (scope.flags & ~Env::default_visibility) | flag;
}

void set_visibilities(Context& cx, Module& module, Arguments names, Visibility visibility) {
  if (names.size() == 1 && names[0].is<Array>()) names = names[0].as<Array>().duplicate(cx).elements();
  for (Value name : names) set_visibility(cx, module, to_symbol(cx, name), visibility);
}

template <Visibility New>
Value change_visibility(Context& cx, Value self, Arguments names) {
  if (names.empty())
    set_default_visibility(cx, New == Visibility::Public    ? uint64_t{0}
                               : New == Visibility::Private ? Env::DefinesPrivate
                                                            : Env::DefinesProtected);
  set_visibilities(cx, self.is<Module>() ? self.as<Module>() : cx.builtin(Builtin::Object), names, New);
  return as_given(cx, names);
}

template <Visibility New>
Value change_class_method_visibility(Context& cx, Value self, Arguments names) {
  set_visibilities(cx, singleton_class_of(cx, self), names, New);
  return self;
}

Value module_function(Context& cx, Module& self, Arguments names) {
  if (self.is_class()) raise(cx, Builtin::TypeError, "module_function must be called for modules");
  if (names.empty()) set_default_visibility(cx, Env::DefinesModuleFunctions);
  for (Value each : names) {
    const Symbol name = to_symbol(cx, each);
    Method copy = existing_method(cx, self, name);
    copy.home = nullptr;
    copy.is_aliased = true;
    define_with_default_visibility(cx, singleton_class_of(cx, self), name, copy, nullptr);
    set_visibility(cx, self, name, Visibility::Private);
  }
  return as_given(cx, names);
}

void ruby2_keywords(Context& cx, Module& self, Arguments names) {
  for (Value each : names) {
    const Symbol name = to_symbol(cx, each);
    const Method& method = existing_method(cx, self, name);
    const char* obstacle = method.owner != &self    ? "can only set in method defining module"
                           : method.code == nullptr ? "method not defined in Ruby"
                                                    : nullptr;
    if (obstacle == nullptr && !allow_ruby2_keywords(*method.code))
      obstacle = "method accepts keywords or post arguments or method does not accept argument splat";
    if (obstacle != nullptr) warn(cx, "Skipping set of ruby2_keywords flag for ", name, " (", obstacle, ")");
  }
}

Method method_from_body(Context& cx, Module& owner, Value body) {
  if (const auto* proc = body.try_as<Proc>())
    return {.kind = Method::Kind::FromProc, .code = proc->code, .proc = &body.as<Proc>()};
  if (!body.is<MethodObject>())
    raise(cx, Builtin::TypeError, "wrong argument type ", real_class_of(cx, body),
          " (expected Proc/Method/UnboundMethod)");
  Method method = *body.as<MethodObject>().method;
  if (method.home->is_class() && !owner.inherits(*method.home)) {
    if (method.home->is_singleton()) raise(cx, Builtin::TypeError, "can't bind singleton method to a different class");
    raise(cx, Builtin::TypeError, "bind argument must be a subclass of ", *method.home);
  }
  return method;
}

constexpr MethodDefinition methods[] = {
    method<instance_methods<not_private>>("instance_methods"),
    method<instance_methods<only(Visibility::Public)>>("public_instance_methods"),
    method<instance_methods<only(Visibility::Protected)>>("protected_instance_methods"),
    method<instance_methods<only(Visibility::Private)>>("private_instance_methods"),
    method<undefined_instance_methods>("undefined_instance_methods"),
    method<is_method_defined<not_private>>("method_defined?"),
    method<is_method_defined<only(Visibility::Public)>>("public_method_defined?"),
    method<is_method_defined<only(Visibility::Protected)>>("protected_method_defined?"),
    method<is_method_defined<only(Visibility::Private)>>("private_method_defined?"),
    method<attr>("attr"),
    method<define_attributes<true, false>>("attr_reader"),
    method<define_attributes<false, true>>("attr_writer"),
    method<define_attributes<true, true>>("attr_accessor"),
    method<define_method>("define_method"),
    method<alias>("alias_method"),
    method<change_each<remove_method>>("remove_method"),
    method<change_each<undefine_method>>("undef_method"),
    private_method<change_visibility<Visibility::Public>>("public"),
    private_method<change_visibility<Visibility::Protected>>("protected"),
    private_method<change_visibility<Visibility::Private>>("private"),
    private_method<module_function>("module_function"),
    private_method<ruby2_keywords>("ruby2_keywords"),
    method<change_class_method_visibility<Visibility::Public>>("public_class_method"),
    method<change_class_method_visibility<Visibility::Private>>("private_class_method"),
};

String& name_of_main(Context& cx, Value /*self*/) { return String::create(cx, "main"); }

// The main object's methods act on Object, or in a file that `load` has wrapped, on the wrapper.
template <uint64_t Name>
Value forward_to_top_level(Context& cx, Value /*self*/, Arguments arguments, Block block) {
  Env* env = user_env(cx);
  const Code* outermost = env != nullptr ? &env->outermost().code() : nullptr;
  Module& top_level = outermost != nullptr && outermost->iseq->kind == ISeq::Kind::Program
                          ? *outermost->scope->module
                          : cx.builtin(Builtin::Object);
  return call(cx, top_level, Symbol(Value::from_bits(Name)), arguments, block);
}

constexpr MethodDefinition main_methods[] = {
    method<name_of_main>("to_s", "inspect"),
    private_method<forward_to_top_level<("include"_sym).bits()>>("include"),
    private_method<forward_to_top_level<("define_method"_sym).bits()>>("define_method"),
    private_method<forward_to_top_level<("ruby2_keywords"_sym).bits()>>("ruby2_keywords"),
    private_method<change_visibility<Visibility::Public>>("public"),
    private_method<change_visibility<Visibility::Private>>("private"),
};

}  // namespace

Array& list_methods(Context& cx, const Link* first, const Link* end, VisibilitySet wanted) {
  size_t most = 0;
  for (const Link* link = first; link != end; link = link->next)
    most += link->module != nullptr ? link->module->methods.size() : 0;
  Array& names = Array::with_capacity(cx, most);
  Hash& seen = Hash::create(cx, most);
  for (const Link* link = first; link != end; link = link->next) {
    if (link->module == nullptr) continue;
    for (const auto& [name, method] : link->module->methods.pairs())
      if (seen.insert(cx, name, nil) && method->kind != Method::Kind::Undefined &&
          (only(method->visibility) & wanted) != 0)
        names.push(cx, name);
  }
  return names;
}

Symbol define_method_from(Context& cx, Module& owner, Symbol name, std::optional<Value> body, Block block, Env* env) {
  if (!body && !block.given()) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  define_with_default_visibility(cx, owner, name,
                                 method_from_body(cx, owner, body ? *body : Value(*to_proc(cx, block))), env);
  return name;
}

void define_module_methods(Context& cx) {
  define_methods(cx, Builtin::Module, methods);
  define_singleton_methods(cx, cx.main_object, main_methods);
}

}  // namespace carmine
