#include "core/proc/method_object.h"

#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/refinements.h"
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

// Its self is the receiver and the name.
void start_missing(Context& cx, Call& call) {
  const auto& target = call.self.as<Array>();
  call.self = target[0];
  start_method_missing(cx, Symbol(target[1]), MissingReason::Undefined, call);
}

bool stands_for_missing(const Method& method) {
  return method.kind == Method::Kind::FromProc && method.proc->method != nullptr &&
         method.proc->method->intrinsic == start_missing;
}

// Stands for a method that only `respond_to_missing?` knows of.
Method& missing_method(Context& cx, Value receiver, Symbol name) {
  auto& sender = heap::make<Method>(Method{.kind = Method::Kind::Intrinsic, .arity = -1, .intrinsic = start_missing});
  Module& klass = cx.class_of(receiver);
  return heap::make<Method>(Method{.kind = Method::Kind::FromProc,
                                   .proc = &Proc::of_method(cx, sender, Array::of(cx, {receiver, name})),
                                   .name = name,
                                   .original_name = name,
                                   .owner = &klass,
                                   .home = &klass,
                                   .place = klass.origin});
}

// The same for a method and its aliases and copies.
std::pair<uint64_t, const void*> body_of(const Method& method) {
  return {stands_for_missing(method) ? method.name.bits() : method.body_bits,
          method.code != nullptr ? method.code : method.closure};
}

[[noreturn]] void raise_not_public(Context& cx, Module& module, const Method& method) {
  raise_name_error(cx, module, method.name,
                   join_text(cx, "method '", method.name, "' for ", module.is_class() ? "class '" : "module '", module,
                             "' is ", method.visibility == Visibility::Private ? "private" : "protected"));
}

template <bool OnlyPublic>
MethodObject& method_of(Context& cx, Value self, Symbol name) {
  Module& klass = cx.class_of(self);
  Method* method = find_method_for(cx, *cx.frame, klass, name);
  if (method != nullptr && OnlyPublic && method->visibility != Visibility::Public) raise_not_public(cx, klass, *method);
  if (method != nullptr) return wrap(cx, *method, self, klass);
  Method* asks = find_method(cx, klass, "respond_to_missing?"_sym);
  if (asks != nullptr && call(cx, *asks, self, {name, Value::boolean(!OnlyPublic)}).is_truthy())
    return wrap(cx, missing_method(cx, self, name), self, klass);
  raise_name_error(cx, klass, name, join_text(cx, "undefined method '", name, "' for class '", klass, "'"));
}

MethodObject& singleton_method(Context& cx, Value self, Symbol name) {
  Module& klass = cx.class_of(self);
  Method* method = klass.is_singleton() ? find_method(cx, klass, name) : nullptr;
  if (method == nullptr || (method->owner != &klass && method->place->holder != &klass))
    raise_name_error(cx, self, name,
                     join_text(cx, "undefined singleton method '", name, "' for '", inspect(cx, self), "'"));
  return wrap(cx, *method, self, klass);
}

template <bool OnlyPublic>
MethodObject& instance_method(Context& cx, Module& self, Symbol name) {
  Method* refined = cx.has_refinements ? find_method_for(cx, *cx.frame, self, name) : nullptr;
  Method& method = refined != nullptr ? *refined : existing_method(cx, self, name, false);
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
  Method& unbound = *call.self.as<MethodObject>().method;
  call.self = call.take_first(cx, "wrong number of arguments (given 0, expected 1+)");
  Method& method = placed_for(cx, unbound, call.self);
  if (method.kind != Method::Kind::Native || !call.to_arguments(cx).has_keywords()) return start_call(cx, method, call);
  // RubyGems calls `warn` this way, with an `uplevel:` that counts `bind_call` as a level.
  cx.frame->native = find_method(cx, cx.builtin(Builtin::UnboundMethod), "bind_call"_sym);
  const Value result = carmine::call(cx, method, call.self, call.to_arguments(cx), Block(call.block));
  cx.frame->native = nullptr;
  finish_call(cx, call, result);
}

Symbol name(Context& /*cx*/, MethodObject& self) { return self.method->name; }
Symbol original_name(Context& /*cx*/, MethodObject& self) { return self.method->original_name; }
Module& owner(Context& /*cx*/, MethodObject& self) { return *self.method->owner; }
Value receiver(Context& /*cx*/, MethodObject& self) { return self.receiver; }
int arity(Context& /*cx*/, MethodObject& self) { return apparent_arity(*self.method); }
Array& parameters(Context& cx, MethodObject& self) { return parameters_of(cx, *self.method); }
Array* source_location(Context& cx, MethodObject& self) { return source_location_of(cx, *self.method); }
Proc& to_lambda(Context& cx, MethodObject& self) { return Proc::of_method(cx, *self.method, self.receiver); }
Value box(Context& /*cx*/, Value /*self*/) { return nil; }

uint64_t hash(Context& cx, MethodObject& self) {
  const auto [bits, code] = body_of(*self.method);
  return to_hash_code(combine_hashes(identity_hash(cx, self.receiver), bits ^ reinterpret_cast<uint64_t>(code)));
}

MethodObject* super_method(Context& cx, MethodObject& self) {
  Method* method = find_super_method(*self.method);
  return method != nullptr ? &wrap(cx, *method, self.receiver, *self.found_in) : nullptr;
}

bool is_equal(Context& /*cx*/, MethodObject& self, Value other) {
  const auto* object = other.try_as<MethodObject>();
  return object != nullptr && object->receiver == self.receiver && body_of(*object->method) == body_of(*self.method) &&
         object->method->kind == self.method->kind && object->method->home == self.method->home;
}

template <Copying How>
Value copy(Context& cx, MethodObject& self) {
  return complete_copy(cx, wrap(cx, *self.method, self.receiver, *self.found_in), self, How);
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
    method<inspect_method>("inspect", "to_s"),
    method<copy<Copying::Dup>>("dup"),
    method<copy<Copying::Clone>>("clone"),
};

constexpr MethodDefinition bound_methods[] = {intrinsic<start_bound>("call", "[]", "==="), method<receiver>("receiver"),
                                              method<unbind>("unbind"), method<to_lambda>("to_proc"),
                                              method<box>("box")};
constexpr MethodDefinition unbound_methods[] = {method<bind>("bind"), intrinsic<start_bind_call>("bind_call")};
constexpr MethodDefinition kernel_methods[] = {method<method_of<false>>("method"),
                                               method<method_of<true>>("public_method"),
                                               method<singleton_method>("singleton_method")};
constexpr MethodDefinition module_methods[] = {method<instance_method<false>>("instance_method"),
                                               method<instance_method<true>>("public_instance_method")};

}  // namespace

bool allow_ruby2_keywords(Code& code) {
  const Signature& signature = code.iseq->signature;
  return code.is_ruby2_keywords = signature.rest && signature.post == 0 && !signature.takes_keywords();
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
