#include "core/proc/method_object.h"

#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

MethodObject& wrap(Context& cx, Method& method, Value receiver, Module& found_in) {
  auto& object =
      create_object<MethodObject>(cx, cx.builtin(receiver.is_undefined() ? Builtin::UnboundMethod : Builtin::Method));
  object.method = &method;
  object.receiver = receiver;
  object.found_in = &found_in;
  return object;
}

// Stands for a method that only `respond_to_missing?` knows of.
Method& missing_method(Context& cx, Value receiver, Symbol name) {
  auto& proc = call(cx, cx.builtin(Builtin::Method), "missing_body"_sym, {receiver, name}).as<Proc>();
  Module& klass = cx.class_of(receiver);
  return heap::make<Method>(Method{.kind = Method::Kind::FromProc,
                                   .code = proc.code,
                                   .proc = &proc,
                                   .name = name,
                                   .original_name = name,
                                   .owner = &klass,
                                   .home = &klass,
                                   .place = klass.origin});
}

[[noreturn]] void raise_not_public(Context& cx, Module& module, const Method& method) {
  raise_name_error(cx, module, method.name,
                   join_text(cx, "method '", method.name, "' for ", module.is_class() ? "class '" : "module '", module,
                             "' is ", method.visibility == Visibility::Private ? "private" : "protected"));
}

template <bool OnlyPublic>
MethodObject& method_of(Context& cx, Value self, Symbol name) {
  Module& klass = cx.class_of(self);
  Method* method = find_method(cx, klass, name);
  if (method != nullptr && OnlyPublic && method->visibility != Visibility::Public) raise_not_public(cx, klass, *method);
  if (method != nullptr) return wrap(cx, *method, self, klass);
  const Value responds = try_call(cx, self, "respond_to_missing?"_sym, {name, Value::boolean(!OnlyPublic)});
  if (responds.is_truthy() && !responds.is_undefined()) return wrap(cx, missing_method(cx, self, name), self, klass);
  raise_name_error(cx, self, name, join_text(cx, "undefined method '", name, "' for ", describe_receiver(cx, self)));
}

MethodObject& singleton_method(Context& cx, Value self, Symbol name) {
  Module& klass = cx.class_of(self);
  Method* method = klass.is_singleton() ? find_method(cx, klass, name) : nullptr;
  if (method == nullptr || (method->owner != &klass && method->place->holder != &klass))
    raise_name_error(cx, self, name, join_text(cx, "undefined singleton method '", name, "' for ", inspect(cx, self)));
  return wrap(cx, *method, self, klass);
}

template <bool OnlyPublic>
MethodObject& instance_method(Context& cx, Module& self, Symbol name) {
  Method& method = existing_method(cx, self, name, false);
  if (OnlyPublic && method.visibility != Visibility::Public) raise_not_public(cx, self, method);
  return wrap(cx, method, undefined, self);
}

// The method at its place among the ancestors of `receiver`, or just before them all if it has none there.
Method& placed_for(Context& cx, Method& method, Value receiver) {
  Module& klass = cx.class_of(receiver);
  if (method.home->is_class()) {
    if (klass.inherits(*method.home)) return method;
    if (method.home->is_singleton()) raise(cx, Builtin::TypeError, "singleton method called for a different object");
    raise(cx, Builtin::TypeError, "bind argument must be an instance of ", *method.home);
  }
  auto& copy = heap::make<Method>(method);
  copy.place = klass.head;
  for (Link* link = klass.head; link != nullptr && copy.place == klass.head; link = link->next)
    if (link->module == method.home) copy.place = link;
  return copy;
}

MethodObject& bind(Context& cx, MethodObject& self, Value receiver) {
  return wrap(cx, placed_for(cx, *self.method, receiver), receiver, cx.class_of(receiver));
}
MethodObject& unbind(Context& cx, MethodObject& self) { return wrap(cx, *self.method, undefined, *self.found_in); }

void start_bound(Context& cx, Call& call) {
  const auto& object = call.self.as<MethodObject>();
  call.self = object.receiver;
  start_call(cx, *object.method, call);
}

void start_bind_call(Context& cx, Call& call) {
  Method& method = *call.self.as<MethodObject>().method;
  call.self = call.take_first(cx, "wrong number of arguments (given 0, expected 1+)");
  start_call(cx, placed_for(cx, method, call.self), call);
}

Symbol name(Context& /*cx*/, MethodObject& self) { return self.method->name; }
Symbol original_name(Context& /*cx*/, MethodObject& self) { return self.method->original_name; }
Module& owner(Context& /*cx*/, MethodObject& self) { return *self.method->owner; }
Value receiver(Context& /*cx*/, MethodObject& self) { return self.receiver; }
int arity(Context& /*cx*/, MethodObject& self) { return arity_of(*self.method); }
Array& parameters(Context& cx, MethodObject& self) { return parameters_of(cx, *self.method); }
Array* source_location(Context& cx, MethodObject& self) { return source_location_of(cx, self.method->code); }
Proc& to_lambda(Context& cx, MethodObject& self) { return Proc::of_method(cx, *self.method, self.receiver); }
uint64_t hash(Context& cx, MethodObject& self) {
  return to_hash_code(combine_hashes(identity_hash(cx, self.receiver),
                                     self.method->body_bits ^ reinterpret_cast<uint64_t>(self.method->code)));
}

MethodObject* super_method(Context& cx, MethodObject& self) {
  Method* method = find_super_method(*self.method);
  return method != nullptr ? &wrap(cx, *method, self.receiver, *self.found_in) : nullptr;
}

bool is_equal(Context& /*cx*/, MethodObject& self, Value other) {
  const auto* object = other.try_as<MethodObject>();
  return object != nullptr && object->receiver == self.receiver && object->method->has_same_body(*self.method) &&
         object->method->home == self.method->home;
}

template <bool KeepsFrozen>
MethodObject& copy(Context& cx, MethodObject& self) {
  MethodObject& result = wrap(cx, *self.method, self.receiver, *self.found_in);
  copy_fields(cx, self, result);
  if (KeepsFrozen && self.is_frozen()) result.freeze();
  return result;
}

constexpr MethodDefinition shared_methods[] = {
    method<name>("name"),
    method<original_name>("original_name"),
    method<owner>("owner"),
    method<arity>("arity"),
    method<parameters>("parameters"),
    method<source_location>("source_location"),
    method<super_method>("super_method"),
    method<is_equal>("==", "eql?"),
    method<hash>("hash"),
    method<copy<false>>("dup"),
    method<copy<true>>("clone"),
};

constexpr MethodDefinition bound_methods[] = {intrinsic<start_bound>("call", "[]", "==="), method<receiver>("receiver"),
                                              method<unbind>("unbind"), method<to_lambda>("to_proc")};
constexpr MethodDefinition unbound_methods[] = {method<bind>("bind"), intrinsic<start_bind_call>("bind_call")};
constexpr MethodDefinition kernel_methods[] = {method<method_of<false>>("method"),
                                               method<method_of<true>>("public_method"),
                                               method<singleton_method>("singleton_method")};
constexpr MethodDefinition module_methods[] = {method<instance_method<false>>("instance_method"),
                                               method<instance_method<true>>("public_instance_method")};

Symbol parameter_kind(const ISeq& iseq, uint32_t slot, bool is_lambda) {
  const Signature& signature = iseq.signature;
  if (slot >= signature.block_slot()) return "block"_sym;
  if (slot >= signature.keyword_rest_slot()) return "keyrest"_sym;
  if (slot >= signature.keyword_slot()) return iseq.locals[slot].is_required_keyword != 0 ? "keyreq"_sym : "key"_sym;
  if (signature.rest && slot == signature.rest_slot()) return "rest"_sym;
  return is_lambda && (slot < signature.required || slot >= signature.post_slot()) ? "req"_sym : "opt"_sym;
}

}  // namespace

bool allow_ruby2_keywords(Code& code) {
  const Signature& signature = code.iseq->signature;
  return code.is_ruby2_keywords = signature.rest && signature.post == 0 && !signature.takes_keywords();
}

Array& parameters_of(Context& cx, const Code& code, bool is_lambda) {
  const Signature& signature = code.iseq->signature;
  Array& list = Array::create(cx);
  auto add = [&](uint32_t slot) {
    Array& parameter = Array::of(cx, {parameter_kind(*code.iseq, slot, is_lambda)});
    const std::string_view local = code.iseq->local_name(slot);
    if (local != "%" && !code.unit->is_prelude)
      parameter.push(cx, local == "..." ? "*"_sym : intern(cx, local, code.unit->encoding));
    list.push(cx, parameter);
  };
  for (uint32_t slot = 0; slot < signature.keyword_slot(); ++slot) add(slot);
  for (uint32_t required : {1U, 0U})
    for (uint32_t slot = signature.keyword_slot(); slot < signature.keyword_rest_slot(); ++slot)
      if (code.iseq->locals[slot].is_required_keyword == required) add(slot);
  if (signature.keyword_rest) add(signature.keyword_rest_slot());
  if (code.is_ruby2_keywords) list.push(cx, Array::of(cx, {"keyrest"_sym, "**"_sym}));
  if (signature.refuses_keywords) list.push(cx, Array::of(cx, {"nokey"_sym}));
  if (signature.block) add(signature.block_slot());
  return list;
}

Array& parameters_of(Context& cx, const Method& method) {
  if (method.code != nullptr) return parameters_of(cx, *method.code, true);
  const int arity = arity_of(method);
  Array& list = Array::create(cx);
  for (int i = 0; i < (arity < 0 ? -arity - 1 : arity); ++i) list.push(cx, Array::of(cx, {"req"_sym}));
  if (arity < 0) list.push(cx, Array::of(cx, {"rest"_sym}));
  return list;
}

Array* source_location_of(Context& cx, const Code* code) {
  if (code == nullptr || code->unit->is_prelude) return nullptr;
  return &Array::of(cx, {*code->unit->path, Value::fixnum(code->iseq->position.line)});
}

void define_method_objects(Context& cx) {
  for (Builtin klass : {Builtin::Method, Builtin::UnboundMethod}) {
    define_methods(cx, klass, shared_methods);
    undefine_new(cx, klass);
  }
  define_methods(cx, Builtin::Method, bound_methods);
  define_methods(cx, Builtin::UnboundMethod, unbound_methods);
  define_methods(cx, Builtin::Kernel, kernel_methods);
  define_methods(cx, Builtin::Module, module_methods);
}

}  // namespace carmine
