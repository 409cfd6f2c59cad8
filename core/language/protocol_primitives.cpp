#include "core/language/language.h"

#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

template <auto Function>
struct WithoutSelf;

template <typename Result, typename... Parameters, Result (*Function)(Context&, Parameters...)>
struct WithoutSelf<Function> {
  static Result call(Context& cx, Value /*self*/, Parameters... parameters) { return Function(cx, parameters...); }
};

template <auto Function>
consteval MethodDefinition protocol(std::string_view name) {
  return method<WithoutSelf<Function>::call>(name);
}

bool is_identical(Context& /*cx*/, Value left, Value right) { return left == right; }
bool is_a(Context& cx, Value value, Module& module) { return is_kind_of(cx, value, module); }
bool has_method(Context& cx, Value value, Symbol name, std::optional<bool> includes_private) {
  return responds_to(cx, value, name, includes_private.value_or(false));
}
int block_arity(Context& /*cx*/, Block block) { return arity_of(block); }
void warn_plainly(Context& cx, String& message) { warn_here(cx, message); }
Value convert_to_s(Context& cx, Value value) {
  return convert(cx, value, {"to_s"_sym, "String", [](Value result) { return result.is<String>(); }});
}

void check_arity(Context& cx, int64_t given, int64_t least, int64_t most) {
  if (given < least || (most >= 0 && given > most)) raise_arity_error(cx, given, least, most);
}

// The interpreter does this itself unless the array has to grow. It always does `array_has_index` and `array_element`.
Array& array_append(Context& cx, Array& array, Value element) {
  array.push(cx, element);
  return array;
}

// receiver, name, arguments…
void start_send_privately(Context& cx, Call& call) {
  call.self = call.take_first(cx, "no receiver given");
  start_send(cx, to_symbol(cx, call.take_first(cx, "no method name given")), call);
}

constexpr MethodDefinition primitives[] = {
    protocol<to_integer>("to_int"),
    protocol<to_int64>("to_long"),
    protocol<to_double>("to_float"),
    protocol<to_str>("to_str"),
    protocol<to_ary>("to_ary"),
    protocol<to_hash>("to_hash"),
    protocol<to_symbol>("to_symbol"),
    protocol<try_to_integer>("try_to_int"),
    protocol<try_to_str>("try_to_str"),
    protocol<try_to_ary>("try_to_ary"),
    protocol<try_to_hash>("try_to_hash"),
    protocol<splat_to_array>("splat_value"),
    protocol<equal>("equal"),
    protocol<eql>("eql"),
    protocol<compare>("compare"),
    protocol<comparison_sign>("comparison_sign"),
    protocol<inspect>("inspect"),
    protocol<default_to_string>("default_to_s"),
    protocol<type_name>("type_name"),
    protocol<check_frozen>("check_frozen"),
    protocol<check_arity>("check_arity"),
    protocol<real_class_of>("class_of"),
    protocol<allocate_instance>("allocate"),
    protocol<get_field>("get_field"),
    protocol<set_field>("set_field"),
    protocol<is_identical>("identical"),
    protocol<is_a>("is_a"),
    protocol<has_method>("responds_to"),
    protocol<block_arity>("block_arity"),
    protocol<warn_plainly>("warn"),
    protocol<convert_to_s>("convert_to_s"),
    protocol<array_append>("array_append"),
    intrinsic<start_send_privately>("send"),
};

}  // namespace

void define_protocol_primitives(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
