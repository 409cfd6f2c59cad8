#include "vm/objects/proc.h"

#include "core/core.h"
#include "core/kernel/kernel.h"
#include "core/proc/method_object.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/evaluation.h"

namespace carmine {
namespace {

Proc& proc(Context& cx, Value /*self*/, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  return *to_proc(cx, block);
}

Proc& lambda(Context& cx, Value self, Block block) {
  Proc& result = proc(cx, self, block);
  if (!block.value().is_frame_block() && !result.is_lambda)
    raise(cx, Builtin::ArgumentError, "the lambda method requires a literal block");
  result.is_lambda = true;
  return result;
}

Proc& create(Context& cx, Module& self, Arguments arguments, Block block) {
  Proc& given = proc(cx, self, block);
  Proc& result = &real_class_of(cx, given) == &self ? given : given.duplicate(cx, self);
  if (&self != &cx.builtin(Builtin::Proc)) call(cx, result, "initialize"_sym, arguments, Block(result));
  return result;
}

Value itself(Context& /*cx*/, Value self) { return self; }
bool is_lambda(Context& /*cx*/, Proc& self) { return self.is_lambda; }
int arity(Context& /*cx*/, Proc& self) { return apparent_arity(self); }
Array* source_location(Context& cx, Proc& self) { return source_location_of(cx, self); }

Array& parameters(Context& cx, Proc& self, Keywords keywords) {
  keywords.allow_only(cx, {"lambda"_sym});
  const Value as_lambda = keywords.get(cx, "lambda"_sym, nil);
  return parameters_of(cx, self, as_lambda.is_nil() ? self.is_lambda : as_lambda.is_truthy());
}

Binding& binding_of_method(Context& cx, Proc& proc) {
  Binding& binding = Binding::create(cx);
  binding.env->self = proc.self;
  if (const Array* location = source_location_of(cx, proc)) {
    binding.path = &(*location)[0].as<String>();
    binding.line = static_cast<int>((*location)[1].as_fixnum());
  }
  return binding;
}

Binding& binding_of(Context& cx, Proc& self) {
  if (self.method != nullptr) return binding_of_method(cx, self);
  if (self.code == nullptr || self.code->unit->is_prelude)
    raise(cx, Builtin::ArgumentError, "Can't create Binding from C level Proc");
  return Binding::of_env(cx, *self.env.get(), self.code->iseq->position.line);
}

bool is_equal(Context& cx, Proc& self, Value other) {
  const Proc* proc = other.try_as<Proc>();
  return proc != nullptr && &real_class_of(cx, self) == &real_class_of(cx, other) && self.code == proc->code &&
         self.env.get() == proc->env.get() && self.method == proc->method && self.self == proc->self &&
         self.is_lambda == proc->is_lambda;
}

uint64_t hash(Context& cx, Proc& self) {
  return to_hash_code(combine_hashes(identity_hash(cx, self.self), reinterpret_cast<uint64_t>(self.code) ^
                                                                       reinterpret_cast<uint64_t>(self.env.get())));
}

template <Copying How>
Value copy(Context& cx, Proc& self) {
  return complete_copy(cx, self.duplicate(cx, real_class_of(cx, self)), self, How);
}

String& to_s(Context& cx, Proc& self) {
  String* text = &open_description(cx, self);
  if (const Array* location = self.method == nullptr ? source_location(cx, self) : nullptr)
    text = &join_text(cx, *text, " ", (*location)[0].as<String>(), ":", (*location)[1].as_fixnum());
  if (self.code == nullptr && self.method == nullptr) text = &join_text(cx, *text, "(&", inspect(cx, self.self), ")");
  text->append_bytes(cx, self.is_lambda ? " (lambda)>" : ">");
  text->set_encoding(cx, Encoding::Binary);
  return *text;
}

Proc& ruby2_keywords(Context& cx, Proc& self) {
  check_frozen(cx, self);
  if (self.code == nullptr || !allow_ruby2_keywords(*self.code))
    warn(cx,
         "Skipping set of ruby2_keywords flag for proc (proc accepts keywords or post arguments or proc does not "
         "accept argument splat)");
  return self;
}

constexpr MethodDefinition methods[] = {
    intrinsic<start_proc>("call", "[]", "==="),
    intrinsic<start_proc>("yield"),
    method<itself>("to_proc"),
    method<is_lambda>("lambda?"),
    method<arity>("arity"),
    method<parameters>("parameters"),
    method<source_location>("source_location"),
    method<binding_of>("binding"),
    method<is_equal>("==", "eql?"),
    method<hash>("hash"),
    method<copy<Copying::Dup>>("dup"),
    method<copy<Copying::Clone>>("clone"),
    method<to_s>("to_s", "inspect"),
    method<ruby2_keywords>("ruby2_keywords"),
};

constexpr MethodDefinition constructors[] = {method<create>("new")};
constexpr MethodDefinition functions[] = {method<proc>("proc"), method<lambda>("lambda")};

}  // namespace

void define_proc(Context& cx) {
  define_methods(cx, Builtin::Proc, methods);
  define_singleton_methods(cx, Builtin::Proc, constructors);
  define_module_functions(cx, Builtin::Kernel, functions);
  define_method_objects(cx);
}

}  // namespace carmine
