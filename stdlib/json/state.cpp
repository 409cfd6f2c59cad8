#include "stdlib/definitions.h"
#include "stdlib/json/generator.h"
#include "stdlib/json/json.h"
#include "vm/calls/call.h"
#include "vm/objects/proc.h"

namespace carmine::json {
namespace {

using Options = GeneratorOptions;

Module& state_class(Context& cx) { return module_at(cx, {"JSON"_sym, "Ext"_sym, "Generator"_sym, "State"_sym}); }

String* to_spacing(Context& cx, Value text) {
  if (!text.is_truthy()) return nullptr;
  if (!text.is<String>()) raise_wrong_type(cx, text, "String");
  return text.as<String>().empty() ? nullptr : &text.as<String>().frozen_copy(cx);
}

int64_t to_count(Value count) { return count.is_fixnum() ? count.as_fixnum() : 0; }

void set_option(Context& cx, Options& options, Value name, Value value) {
  static constexpr Conversion to_proc{"to_proc"_sym, "Proc", [](Value result) { return result.is<Proc>(); }};
  const bool is_on = value.is_truthy();
  if (name == "indent"_sym) options.indent = to_spacing(cx, value);
  if (name == "space"_sym) options.space = to_spacing(cx, value);
  if (name == "space_before"_sym) options.space_before = to_spacing(cx, value);
  if (name == "object_nl"_sym) options.object_newline = to_spacing(cx, value);
  if (name == "array_nl"_sym) options.array_newline = to_spacing(cx, value);
  if (name == "as_json"_sym)
    options.as_json = !is_on ? false_value : value.is<Proc>() ? value : convert(cx, value, to_proc);
  if (name == "max_nesting"_sym) options.max_nesting = to_count(value);
  if (name == "depth"_sym) options.depth = to_count(value);
  if (name == "buffer_initial_length"_sym && to_count(value) > 0) options.buffer_initial_length = to_count(value);
  if (name == "allow_duplicate_key"_sym) options.allows_duplicate_key = is_on;
  if (name == "allow_nan"_sym) options.allows_nan = is_on;
  if (name == "ascii_only"_sym) options.is_ascii_only = is_on;
  if (name == "script_safe"_sym || name == "escape_slash"_sym) options.is_script_safe = is_on;
  if (name == "strict"_sym) options.is_strict = is_on;
}

void set_options(Context& cx, Options& options, Value given) {
  if (!given.is_truthy()) return;
  if (!given.is<Hash>()) raise_wrong_type(cx, given, "Hash");
  given.as<Hash>().for_each([&](Value name, Value value) { set_option(cx, options, name, value); });
}

State& configure(Context& cx, State& self, Value given) {
  check_frozen(cx, self);
  set_options(cx, self.options, given);
  return self;
}

State& initialize_copy(Context& cx, State& self, State& other) {
  check_frozen(cx, self);
  self.options = other.options;
  return self;
}

template <uint64_t Name>
void set(Context& cx, State& self, Value value) {
  check_frozen(cx, self);
  set_option(cx, self.options, Value::from_bits(Name), value);
}

template <auto Option>
auto get(Context& /*cx*/, State& self) {
  return self.options.*Option;
}

template <String* Options::* Option>
String& spacing(Context& cx, State& self) {
  return self.options.*Option != nullptr ? *(self.options.*Option) : String::create(cx, "").frozen_copy(cx);
}

bool checks_circular(Context& /*cx*/, State& self) { return self.options.max_nesting != 0; }

Value deliver(Context& cx, String& text, Value io) {
  if (!io.is_truthy()) return text;
  call(cx, io, "write"_sym, {text});
  return io;
}

Value generate_with_state(Context& cx, State& self, Value value, std::optional<Value> io) {
  // A frozen one may be in use on several threads.
  return deliver(cx, generate(cx, value, self.options, self.is_frozen() ? nullptr : &self), io.value_or(nil));
}

Value generate_with_options(Context& cx, Value /*self*/, Value value, Value given, Value io) {
  Options options;
  set_options(cx, options, given);
  return deliver(cx, generate(cx, value, options, nullptr), io);
}

Value from_state(Context& cx, Module& klass, Value given) {
  if (is_kind_of(cx, given, klass)) return given;
  return given.is<Hash>() ? call(cx, klass, "new"_sym, {given}) : call(cx, klass, "new"_sym);
}

String& to_json(Context& cx, Value self, std::optional<Value> argument) {
  const Value given = argument.value_or(nil);
  if (auto* state = given.try_as<State>())
    return generate(cx, self, state->options, state->is_frozen() ? nullptr : state, true);
  Options options;
  if (given.is<Hash>()) set_options(cx, options, given);
  return generate(cx, self, options, nullptr, true);
}

Value object_to_json(Context& cx, Value self, std::optional<Value> argument) {
  return to_json(cx, to_str(cx, call(cx, self, "to_s"_sym)), argument);
}

constexpr MethodDefinition methods[] = {
    private_method<configure>("_configure"),
    private_method<initialize_copy>("initialize_copy"),
    method<generate_with_state>("generate"),
    method<spacing<&Options::indent>>("indent"),
    method<spacing<&Options::space>>("space"),
    method<spacing<&Options::space_before>>("space_before"),
    method<spacing<&Options::object_newline>>("object_nl"),
    method<spacing<&Options::array_newline>>("array_nl"),
    method<get<&Options::as_json>>("as_json"),
    method<get<&Options::max_nesting>>("max_nesting"),
    method<get<&Options::depth>>("depth"),
    method<get<&Options::buffer_initial_length>>("buffer_initial_length"),
    method<get<&Options::allows_nan>>("allow_nan?"),
    method<get<&Options::is_ascii_only>>("ascii_only?"),
    method<get<&Options::is_script_safe>>("script_safe", "script_safe?"),
    method<get<&Options::is_script_safe>>("escape_slash", "escape_slash?"),
    method<get<&Options::is_strict>>("strict", "strict?"),
    private_method<get<&Options::allows_duplicate_key>>("allow_duplicate_key?"),
    method<checks_circular>("check_circular?"),
    method<set<"indent"_sym.bits()>>("indent="),
    method<set<"space"_sym.bits()>>("space="),
    method<set<"space_before"_sym.bits()>>("space_before="),
    method<set<"object_nl"_sym.bits()>>("object_nl="),
    method<set<"array_nl"_sym.bits()>>("array_nl="),
    method<set<"as_json"_sym.bits()>>("as_json="),
    method<set<"max_nesting"_sym.bits()>>("max_nesting="),
    method<set<"depth"_sym.bits()>>("depth="),
    method<set<"buffer_initial_length"_sym.bits()>>("buffer_initial_length="),
    method<set<"allow_nan"_sym.bits()>>("allow_nan="),
    method<set<"ascii_only"_sym.bits()>>("ascii_only="),
    method<set<"script_safe"_sym.bits()>>("script_safe=", "escape_slash="),
    method<set<"strict"_sym.bits()>>("strict="),
};

constexpr MethodDefinition functions[] = {method<from_state>("from_state"), method<generate_with_options>("generate")};
constexpr MethodDefinition core_class_methods[] = {method<to_json>("to_json")};
constexpr MethodDefinition object_methods[] = {method<object_to_json>("to_json")};

}  // namespace

State& create_state(Context& cx, const GeneratorOptions& options) {
  auto& state = create_object<State>(cx, state_class(cx));
  state.options = options;
  return state;
}

}  // namespace carmine::json

void carmine::define_json_generator(Context& cx) {
  require_library(cx, "json/common");
  Module& generator = define_module(cx, define_module(cx, module_at(cx, {"JSON"_sym}), "Ext"_sym), "Generator"_sym);
  Module& klass = define_class(cx, generator, "State"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<json::State>;
  define_methods(cx, klass, json::methods);
  define_singleton_methods(cx, klass, json::functions);
  Module& mixins = define_module(cx, generator, "GeneratorMethods"_sym);
  define_methods(cx, define_module(cx, mixins, "Object"_sym), json::object_methods);
  for (const Symbol name : {"Hash"_sym, "Array"_sym, "Integer"_sym, "Float"_sym, "String"_sym, "TrueClass"_sym,
                            "FalseClass"_sym, "NilClass"_sym})
    define_methods(cx, define_module(cx, mixins, name), json::core_class_methods);
  require_library(cx, "json/ext/generator/state");
}
