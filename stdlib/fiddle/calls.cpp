// Fiddle::Function calls C, and Fiddle::Closure is called by it.
#include <atomic>
#include <cerrno>
#include <cstdio>

#include "stdlib/callbacks.h"
#include "stdlib/fiddle/fiddle.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/thread.h"
#include "vm/objects/fields.h"

namespace carmine::fiddle {
namespace {

struct Signature {
  // With `fixed_count`, the parameters after so many are a variadic function's further ones.
  void prepare(Context& cx, std::optional<size_t> fixed_count = std::nullopt) {
    for (CType type : parameters) layouts.push_back(layout_of(cx, type));
    const ffi_status status =
        fixed_count ? ffi_prep_cif_var(&interface, FFI_DEFAULT_ABI, *fixed_count, layouts.size(), layout_of(cx, result),
                                       layouts.data())
                    : ffi_prep_cif(&interface, FFI_DEFAULT_ABI, layouts.size(), layout_of(cx, result), layouts.data());
    if (status != FFI_OK) raise(cx, Builtin::RuntimeError, "error creating CIF ", static_cast<int>(status));
  }

  Vector<CType> parameters;
  CType result = CType::Void;
  Vector<ffi_type*> layouts;
  ffi_cif interface{.abi = FFI_DEFAULT_ABI};
};

Signature& read_signature(Context& cx, Value parameters, Value result, std::optional<Value> convention) {
  if (!parameters.is<Array>()) raise_wrong_type(cx, parameters, "Array");
  if (!convention.value_or(nil).is_nil() && to_int64(cx, *convention) != FFI_DEFAULT_ABI)
    raise(cx, Builtin::ArgumentError, "only Fiddle::Function::DEFAULT is supported");
  auto& signature = heap::make<Signature>();
  for (Value type : parameters.as<Array>().duplicate(cx).elements()) signature.parameters.push_back(to_type(cx, type));
  signature.result = to_type(cx, result);
  return signature;
}

// Finalizers change it, on any thread.
struct LivingClosures {
  std::atomic<size_t> count;
};

struct Closure : NativeObject<Closure> {
  void finalize() {
    if (trampoline == nullptr) return;
    ffi_closure_free(std::exchange(trampoline, nullptr));
    --living->count;
  }

  ffi_closure* trampoline = nullptr;
  void* entry = nullptr;
  Signature* signature = nullptr;
  LivingClosures* living = nullptr;
  Array* kept = nullptr;  // What its latest result points into.
};

struct Function : NativeObject<Function> {
  void (*entry)() = nullptr;
  Signature* signature = nullptr;
  bool is_variadic = false;
  bool keeps_lock = false;
};

void initialize_function(Context& cx, Function& self, Value address, Value parameters, Value result,
                         std::optional<Value> convention, Keywords keywords) {
  keywords.allow_only(cx, {"name"_sym, "need_gvl"_sym});
  Signature& signature = read_signature(cx, parameters, result, convention);
  const bool is_variadic = !signature.parameters.empty() && signature.parameters.back() == CType::Variadic;
  if (is_variadic) signature.parameters.pop_back();
  if (!is_variadic) signature.prepare(cx);
  const Value name = keywords.get(cx, "name"_sym, nil);
  const Value keeps_lock = keywords.get(cx, "need_gvl"_sym, false_value);
  set_field(cx, self, "@ptr"_sym, address);
  set_field(cx, self, "@abi"_sym, Value::fixnum(FFI_DEFAULT_ABI));
  set_field(cx, self, "@name"_sym, name.is_nil() || name.is_symbol() ? name : Value(to_str(cx, name)));
  set_field(cx, self, "@need_gvl"_sym, keeps_lock);
  self.entry = reinterpret_cast<void (*)()>(to_address(cx, address));
  self.signature = &signature;
  self.is_variadic = is_variadic;
  self.keeps_lock = keeps_lock.is_truthy();
}

// C passes a narrow argument to a variadic function as a wider one.
CType promoted(Context& cx, CType type) {
  if (type == CType::Float) return CType::Double;
  return type != CType::Bool && layout_of(cx, type)->size < sizeof(int) ? CType::Int : type;
}

// After the fixed arguments come pairs of a type and a value.
Signature& variadic_signature(Context& cx, const Signature& fixed, Arguments arguments) {
  const size_t count = fixed.parameters.size();
  if (arguments.size() < count) raise_arity_error(cx, arguments.size(), count, unlimited);
  if ((arguments.size() - count) % 2 != 0)
    raise(cx, Builtin::ArgumentError,
          "variadic arguments must be type and value pairs: ", inspect(cx, Array::create(cx, arguments)));
  auto& signature = heap::make<Signature>(fixed.parameters, fixed.result);
  for (size_t i = count; i < arguments.size(); i += 2)
    signature.parameters.push_back(promoted(cx, to_type(cx, arguments[i])));
  signature.prepare(cx, count);
  return signature;
}

Value call_function(Context& cx, Function& self, Arguments arguments) {
  if (self.entry == nullptr) raise_error(cx, "NULL function pointer");
  const size_t fixed = self.signature->parameters.size();
  if (!self.is_variadic && arguments.size() != fixed) raise_arity_error(cx, arguments.size(), fixed, fixed);
  Signature& signature = self.is_variadic ? variadic_signature(cx, *self.signature, arguments) : *self.signature;
  const size_t count = signature.parameters.size();
  Array& kept = Array::create(cx);
  auto* slots = reinterpret_cast<Slot*>(allocate_values(cx, 2 * count + 1));
  auto** places = reinterpret_cast<void**>(slots + count);
  for (size_t i = 0; i < count; ++i) {
    slots[i] = to_c(cx, signature.parameters[i], arguments[i < fixed ? i : 2 * i - fixed + 1], kept);
    places[i] = &slots[i];
  }
  Slot result{};
  int error = 0;
  auto invoke = [&, entry = self.entry] {
    ffi_call(&signature.interface, entry, &result, places);
    error = errno;
  };
  // Any closure may be called back, and Ruby code cannot run inside a call that has released the lock.
  if (self.keeps_lock || cx.state<LivingClosures>().count > 0) {
    Callbacks::allow(cx, self, invoke);
  } else {
    without_lock(cx, invoke);
  }
  force_field(cx, *cx.thread, "foreign_errno"_sym, Value::fixnum(error));
  const Value value = from_c(cx, signature.result, &result);
  kept.resize(cx, 0);  // It had to live until now.
  return value;
}

// A closure that cannot run, or raises, gives C a zero.
void answer(ffi_cif* interface, void* result, void** places, void* object) {
  Slot slot{};
  if (!Callbacks::are_allowed())
    std::fputs("carmine: a Fiddle::Closure was called outside a Fiddle::Function call on its thread\n", stderr);
  Callbacks::run([&](Context& cx, Value /*function*/) {
    auto& closure = *static_cast<Closure*>(object);
    const Signature& signature = *closure.signature;
    Array& arguments = Array::create(cx);
    for (size_t i = 0; i < signature.parameters.size(); ++i)
      if (signature.parameters[i] != CType::Void) arguments.push(cx, from_c(cx, signature.parameters[i], places[i]));
    const Value value = call(cx, closure, "call"_sym, arguments.elements());
    closure.kept = &Array::create(cx);
    slot = to_c(cx, signature.result, value, *closure.kept);
  });
  if (interface->rtype != &ffi_type_void)
    std::memcpy(result, &slot, interface->rtype == &ffi_type_float ? sizeof(float) : sizeof slot);
}

void initialize_closure(Context& cx, Closure& self, Value result, Value parameters, std::optional<Value> convention) {
  if (self.signature != nullptr) raise(cx, Builtin::TypeError, "already initialized closure");
  Signature& signature = read_signature(cx, parameters, result, convention);
  signature.prepare(cx);
  Array& types = Array::create(cx);
  for (CType type : signature.parameters) types.push(cx, Value::fixnum(static_cast<int>(type)));
  types.freeze();
  set_field(cx, self, "@args"_sym, types);
  set_field(cx, self, "@ctype"_sym, Value::fixnum(static_cast<int>(signature.result)));
  self.signature = &signature;
  self.living = &cx.state<LivingClosures>();
  self.trampoline = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &self.entry));
  if (self.trampoline == nullptr) throw std::bad_alloc();
  ++self.living->count;
  if (ffi_prep_closure_loc(self.trampoline, &signature.interface, answer, &self, self.entry) != FFI_OK)
    raise(cx, Builtin::RuntimeError, "error preparing the closure");
}

bool is_freed(Context& /*cx*/, Closure& self) { return self.trampoline == nullptr; }
void free_closure(Context& /*cx*/, Closure& self) { self.finalize(); }

uint64_t closure_address(Context& cx, Closure& self) {
  if (self.trampoline == nullptr) raise(cx, Builtin::ArgumentError, "already freed: ", inspect(cx, self));
  return as_number(self.entry);
}

Value last_error(Context& cx, Value /*self*/) { return get_field(cx, *cx.thread, "foreign_errno"_sym); }
void set_last_error(Context& cx, Value /*self*/, Value number) {
  force_field(cx, *cx.thread, "foreign_errno"_sym, number);
}

constexpr MethodDefinition function_methods[] = {private_method<initialize_function>("initialize"),
                                                 method<call_function>("call")};
constexpr MethodDefinition closure_methods[] = {private_method<initialize_closure>("initialize"),
                                                method<closure_address>("to_i"), method<free_closure>("free"),
                                                method<is_freed>("freed?")};
constexpr MethodDefinition error_functions[] = {method<last_error>("errno"), method<set_last_error>("errno=")};

}  // namespace

void define_calls(Context& cx, Module& fiddle) {
  Module& function = define_class(cx, fiddle, "Function"_sym, cx.builtin(Builtin::Object));
  function.allocator = allocate<Function>;
  define_methods(cx, function, function_methods);
  set_constant(cx, function, "DEFAULT"_sym, Value::fixnum(FFI_DEFAULT_ABI));
  Module& closure = define_class(cx, fiddle, "Closure"_sym, cx.builtin(Builtin::Object));
  closure.allocator = allocate<Closure>;
  define_methods(cx, closure, closure_methods);
  // On any engine but CRuby, the gem's `Fiddle.last_error` asks a module of this name.
  define_singleton_methods(cx, define_module(cx, fiddle, "FFI"_sym), error_functions);
  fiddle.constants.get("FFI"_sym)->is_private = true;
}

}  // namespace carmine::fiddle
