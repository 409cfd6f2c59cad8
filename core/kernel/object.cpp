// What every object can do: the methods of BasicObject, and those of Kernel that are about their receiver.
#include <algorithm>

#include "core/kernel/kernel.h"
#include "core/module/module.h"
#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/refinements.h"
#include "vm/concurrency/fiber.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

void do_nothing(Context& /*cx*/, Value /*self*/) {}
bool negate(Context& /*cx*/, Value self) { return !self.is_truthy(); }
bool is_different(Context& cx, Value self, Value other) { return !call(cx, self, "=="_sym, {other}).is_truthy(); }

void method_missing(Context& cx, Value self, Arguments arguments) {
  if (arguments.empty() || !arguments[0].is_symbol()) raise(cx, Builtin::ArgumentError, "no method name given");
  cx.frame->native = nullptr;
  raise_method_missing(cx, self, Symbol(arguments[0]),
                       std::exchange(cx.fiber->missing_reason, MissingReason::Undefined), arguments.after(1));
}

void send(Context& cx, Call& call) { start_send(cx, to_symbol(cx, call.take_first(cx, "no method name given")), call); }

void public_send(Context& cx, Call& call) {
  // Unlike `send`, it shows in the backtrace of its own errors.
  if (call.count == 0 || !call.arguments[0].is_symbol())
    cx.frame->native = find_method(cx, cx.builtin(Builtin::Kernel), "public_send"_sym);
  const Symbol name = to_symbol(cx, call.take_first(cx, "no method name given"));
  cx.frame->native = nullptr;
  start_public_send(cx, name, call);
}

void instance_eval(Context& cx, Call& call) { start_evaluation(cx, call, Env::EvaluatesInstance); }
void instance_exec(Context& cx, Call& call) { start_execution(cx, call, Env::EvaluatesInstance); }

Module& class_of(Context& cx, Value self) { return real_class_of(cx, self); }

Value itself(Context& /*cx*/, Value self) { return self; }
bool is_nil(Context& /*cx*/, Value self) { return self.is_nil(); }
bool is_frozen(Context& /*cx*/, Value self) { return self.is_frozen(); }
bool case_equal(Context& cx, Value self, Value other) { return equal(cx, self, other); }
bool does_not_match(Context& cx, Value self, Value other) { return !call(cx, self, "=~"_sym, {other}).is_truthy(); }
Value compare_identity(Context& cx, Value self, Value other) { return equal(cx, self, other) ? Value::fixnum(0) : nil; }
uint64_t hash(Context& cx, Value self) { return built_in_hash_code(cx, self); }
String& to_s(Context& cx, Value self) { return default_to_string(cx, self); }

Module& as_class_or_module(Context& cx, Value value) {
  if (!value.is<Module>()) raise(cx, Builtin::TypeError, "class or module required");
  return value.as<Module>();
}

bool is_a(Context& cx, Value self, Value module) { return is_kind_of(cx, self, as_class_or_module(cx, module)); }
bool is_instance_of(Context& cx, Value self, Value klass) {
  return &real_class_of(cx, self) == &as_class_or_module(cx, klass);
}

bool respond_to(Context& cx, Value self, Symbol name, std::optional<bool> includes_all) {
  const Method* method = find_method_for(cx, *cx.frame, cx.class_of(self), name);
  if (method != nullptr && (includes_all.value_or(false) || method->visibility == Visibility::Public))
    return method->kind != Method::Kind::Native || method->native != raise_unavailable;
  Method* asks = find_method(cx, cx.class_of(self), "respond_to_missing?"_sym);
  return asks != nullptr && call(cx, *asks, self, {name, Value::boolean(includes_all.value_or(false))}).is_truthy();
}

bool respond_to_missing(Context& /*cx*/, Value /*self*/, Value /*name*/, Value /*includes_all*/) { return false; }

Array& instance_variables(Context& cx, Value self) {
  Array& names = Array::create(cx);
  for (Symbol name : field_names(cx, self))
    if (name.text().starts_with('@')) names.push(cx, name);
  return names;
}

Value instance_variable_get(Context& cx, Value self, Value name) {
  return get_field(cx, self, to_variable_name(cx, self, name, "@"));
}
bool is_instance_variable_defined(Context& cx, Value self, Value name) {
  return !find_field(cx, self, to_variable_name(cx, self, name, "@")).is_undefined();
}

Value instance_variable_set(Context& cx, Value self, Value name, Value value) {
  set_field(cx, self, to_variable_name(cx, self, name, "@"), value);
  return value;
}

Value remove_instance_variable(Context& cx, Value self, Value given) {
  const Symbol name = to_variable_name(cx, self, given, "@");
  const Value value = remove_field(cx, self, name);
  if (value.is_undefined())
    raise_name_error(cx, self, name,
                     join_text(cx, "instance variable ", name, " not defined for ", default_to_string(cx, self)));
  return value;
}

String& inspect_object(Context& cx, Value self) {
  const Value chosen = try_call(cx, self, "instance_variables_to_inspect"_sym);
  if (!chosen.is_nil() && !chosen.is_undefined() && !chosen.is<Array>())
    raise(cx, Builtin::TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, but it returned ",
          real_class_of(cx, chosen));
  Vector<Symbol> names = field_names(cx, self);
  std::erase_if(names, [&](Symbol name) {
    return !name.text().starts_with('@') ||
           (chosen.is<Array>() && std::ranges::count(chosen.as<Array>().elements(), name) == 0);
  });
  if (names.empty()) return default_to_string(cx, self);
  String& text = open_description(cx, self);
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return join_text(cx, text, " ...>");
  for (const Symbol& name : names)
    Piece(join_text(cx, " ", name, "=", inspect(cx, get_field(cx, self, name)), &name == &names.back() ? ">" : ","))
        .append_to(cx, text);
  return text;
}

Value extend(Context& cx, Value self, Value first, Arguments others) {
  return mix_in(cx, self, first, others, "extend_object"_sym, "extended"_sym);
}

Array& singleton_methods(Context& cx, Value self, std::optional<bool> inherited) {
  Module& klass = cx.class_of(self);
  if (!klass.is_singleton()) return Array::create(cx);
  return inherited.value_or(true) ? list_methods(cx, klass.head, klass.real_class().head, not_private)
                                  : list_methods(cx, klass.origin, klass.origin->next, not_private);
}

template <VisibilitySet Wanted>
Array& methods_with(Context& cx, Value self, std::optional<bool> inherited) {
  Module& klass = cx.class_of(self);
  return list_methods(cx, klass.head, inherited.value_or(true) ? nullptr : klass.real_class().origin->next, Wanted);
}

Array& methods(Context& cx, Value self, std::optional<bool> regular) {
  return regular.value_or(true) ? methods_with<not_private>(cx, self, true) : singleton_methods(cx, self, false);
}

Symbol define_singleton_method(Context& cx, Value self, Symbol name, std::optional<Value> body, Block block) {
  return define_method_from(cx, singleton_class_of(cx, self), name, body, block, nullptr);
}

constexpr MethodDefinition basic_object_methods[] = {
    private_method<do_nothing>("initialize"),
    private_method<method_missing>("method_missing"),
    private_method<ignore_hook>("singleton_method_added", "singleton_method_removed"),
    private_method<ignore_hook>("singleton_method_undefined"),
    method<is_same_object>("==", "equal?"),
    method<negate>("!"),
    method<is_different>("!="),
    method<object_id_of>("__id__"),
    intrinsic<send>("__send__"),
    intrinsic<instance_eval>("instance_eval"),
    intrinsic<instance_exec>("instance_exec"),
};

constexpr MethodDefinition kernel_methods[] = {
    method<class_of>("class"),
    method<expose_singleton_class>("singleton_class"),
    method<itself>("itself"),
    method<is_nil>("nil?"),
    method<is_frozen>("frozen?"),
    method<is_same_object>("eql?"),
    method<case_equal>("==="),
    method<does_not_match>("!~"),
    method<compare_identity>("<=>"),
    method<hash>("hash"),
    method<object_id_of>("object_id"),
    method<to_s>("to_s"),
    method<inspect_object>("inspect"),
    method<is_a>("is_a?", "kind_of?"),
    method<is_instance_of>("instance_of?"),
    method<respond_to>("respond_to?"),
    private_method<respond_to_missing>("respond_to_missing?"),
    private_method<do_nothing>("instance_variables_to_inspect"),
    intrinsic<send>("send"),
    intrinsic<public_send>("public_send"),
    method<instance_variables>("instance_variables"),
    method<instance_variable_get>("instance_variable_get"),
    method<instance_variable_set>("instance_variable_set"),
    method<is_instance_variable_defined>("instance_variable_defined?"),
    method<remove_instance_variable>("remove_instance_variable"),
    method<extend>("extend"),
    method<methods>("methods"),
    method<singleton_methods>("singleton_methods"),
    method<methods_with<only(Visibility::Public)>>("public_methods"),
    method<methods_with<only(Visibility::Protected)>>("protected_methods"),
    method<methods_with<only(Visibility::Private)>>("private_methods"),
    method<define_singleton_method>("define_singleton_method"),
};

}  // namespace

void define_object(Context& cx) {
  define_methods(cx, Builtin::BasicObject, basic_object_methods);
  define_methods(cx, Builtin::Kernel, kernel_methods);
}

}  // namespace carmine
