// `dup` and `clone`, with their hooks, and `freeze`.
#include "core/kernel/kernel.h"
#include "core/object_space/object_space.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Value freeze(Context& cx, Value self) {
  if (self.is_frozen()) return self;
  self.as_object().freeze();
  if (Module& klass = cx.class_of(self); klass.is_singleton() && klass.attached == self) klass.freeze();
  return self;
}

bool is_always_frozen(Value value) {
  return !value.is_object() || value.is_integer() || value.is_float() || value.is_symbol();
}

void copy_belongings(Context& cx, Value original, Object& copy, Copying how) {
  copy_fields(cx, original, copy);
  copy_finalizers(cx, original, copy);
  if (how == Copying::Clone && !original.is<Module>()) copy_singleton_class(cx, original.as_object(), copy);
}

Object& blank_like(Context& cx, Value original) {
  return allocate_instance(cx, real_class_of(cx, original)).as_object();
}

// Skips a hook that would only call the next.
void initialize_as_copy(Context& cx, Object& copy, Value original, Symbol hook) {
  const Method* method = find_method(cx, cx.class_of(copy), hook);
  call(cx, copy,
       method != nullptr && method->owner == &cx.builtin(Builtin::Kernel) && method->is_built_in ? "initialize_copy"_sym
                                                                                                 : hook,
       {original});
}

Value dup(Context& cx, Value self) {
  return is_always_frozen(self) ? self : complete_copy(cx, blank_like(cx, self), self, Copying::Dup);
}

Value clone(Context& cx, Value self, Keywords keywords) {
  keywords.allow_only(cx, {"freeze"_sym});
  const Value freezes = keywords.get(cx, "freeze"_sym, nil);
  if (freezes.is_truthy() && freezes != true_value)
    raise(cx, Builtin::ArgumentError, "unexpected value for freeze: ", real_class_of(cx, freezes));
  if (is_always_frozen(self)) {
    if (freezes == false_value) raise(cx, Builtin::ArgumentError, "can't unfreeze ", real_class_of(cx, self));
    return self;
  }
  Object& copy = blank_like(cx, self);
  if (freezes.is_nil()) {
    complete_copy(cx, copy, self, Copying::Clone);
    if (self.is<String>()) Value(copy).as<String>().take_chill_of(self.as<String>());
    return copy;
  }
  copy_belongings(cx, self, copy, Copying::Clone);
  const Value arguments[] = {self, *keywords.hash()};
  call(cx, copy, "initialize_clone"_sym, {arguments, 2, true});
  return freezes.is_truthy() ? freeze(cx, copy) : copy;
}

Value initialize_copy(Context& cx, Value self, Value original) {
  if (self == original) return self;
  check_frozen(cx, self);
  if (&real_class_of(cx, self) != &real_class_of(cx, original))
    raise(cx, Builtin::TypeError, "initialize_copy should take same class object");
  return self;
}

Value initialize_dup(Context& cx, Value self, Value original) {
  call(cx, self, "initialize_copy"_sym, {original});
  return self;
}

Value initialize_clone(Context& cx, Value self, Value original, Keywords /*keywords*/) {
  return initialize_dup(cx, self, original);
}

constexpr MethodDefinition methods[] = {
    method<freeze>("freeze"),
    method<dup>("dup"),
    method<clone>("clone"),
    private_method<initialize_copy>("initialize_copy"),
    private_method<initialize_dup>("initialize_dup"),
    private_method<initialize_clone>("initialize_clone"),
};

}  // namespace

Value complete_copy(Context& cx, Object& copy, Value original, Copying how) {
  copy_belongings(cx, original, copy, how);
  initialize_as_copy(cx, copy, original, how == Copying::Dup ? "initialize_dup"_sym : "initialize_clone"_sym);
  return how == Copying::Clone && original.is_frozen() ? freeze(cx, copy) : copy;
}

void define_copying(Context& cx) { define_methods(cx, Builtin::Kernel, methods); }

}  // namespace carmine
