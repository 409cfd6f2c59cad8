#include "core/kernel/kernel.h"

#include <algorithm>

#include "core/core.h"
#include "frontend/scope.h"
#include "support/ascii.h"

namespace carmine {

String& open_description(Context& cx, Value object) {
  String& text = default_to_string(cx, object);
  text.resize(cx, text.size() - 1);
  return text;
}

bool is_variable_name(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix) || name.size() == prefix.size()) return false;
  name.remove_prefix(prefix.size());
  return ascii::starts_name(name[0]) && std::ranges::all_of(name, ascii::continues_name);
}

bool is_constant_name(std::string_view name) { return is_variable_name(name, "") && starts_constant(name); }

Symbol to_variable_name(Context& cx, Value owner, Value name, std::string_view prefix) {
  const Symbol symbol = to_symbol(cx, name);
  if (is_variable_name(symbol.text(), prefix)) return symbol;
  raise_name_error(
      cx, owner, name.is<String>() ? name : Value(symbol),
      join_text(cx, "'", symbol, "' is not allowed as ", prefix == "@" ? "an instance" : "a class", " variable name"));
}

void restate_method(Context& cx, Module& klass, Symbol name) {
  Method method = existing_method(cx, klass, name);
  method.home = nullptr;
  add_method(cx, klass, name, method);
}

Value raise_unavailable(Context& cx, Value /*self*/, Arguments /*arguments*/, Block /*block*/) {
  const Method* method = cx.frame->native;
  raise(cx, Builtin::NotImplementedError, method != nullptr ? method->original_name.text() : "this",
        "() function is unimplemented on this machine");
}

void define_kernel(Context& cx) {
  define_object(cx);
  define_copying(cx);
  define_control_flow(cx);
  define_evaluation(cx);
  define_binding(cx);
  define_special_constants(cx);
  define_top_level(cx);
  define_global_variables(cx);
  define_system_call(cx);
  define_comparable(cx);
}

}  // namespace carmine
