// Warning, and `Kernel#warn`.
#include "core/exception/exception.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/globals.h"

namespace carmine {
namespace {

bool& switch_for(Context& cx, Value category) {
  if (!category.is_symbol()) raise_wrong_type(cx, category, "Symbol");
  return warning_switch(cx, Symbol(category));
}

bool is_on(Context& cx, Value /*self*/, Value category) { return switch_for(cx, category); }

Value turn(Context& cx, Value /*self*/, Value category, Value state) {
  switch_for(cx, category) = state.is_truthy();
  return state;
}

Array& categories(Context& cx, Value /*self*/) {
  Array& names = Array::create(cx);
  for (Symbol category : warning_categories) names.push(cx, category);
  return names;
}

void write_warning(Context& cx, Value /*self*/, Value message, Keywords keywords) {
  keywords.allow_only(cx, {"category"_sym});
  if (!message.is<String>()) raise_wrong_type(cx, message, "String");
  if (const Encoding encoding = message.as<String>().encoding(); !is_ascii_compatible(encoding))
    raise(cx, Builtin::CompatibilityError, "ASCII incompatible encoding: ", name_of(encoding));
  const Value category = keywords.get(cx, "category"_sym, nil);
  if (category.is_nil() || switch_for(cx, category)) call(cx, get_global(cx, "$stderr"_sym), "write"_sym, {message});
}

// A method of such a file has taken its caller's position.
bool is_internal(const Location& location) {
  const Code* own = location.is_built_in ? location.method->code : location.code;
  return own != nullptr && !own->unit->is_prelude && own->unit->path->view().starts_with("<internal:");
}

// "file:line: warning: ", for the code so many levels out from the caller of `warn`.
String& prefix_at(Context& cx, int64_t level) {
  if (level < 0) raise(cx, Builtin::ArgumentError, "negative level (", level, ")");
  cx.frame->native = nullptr;
  for (const Location& location : Backtrace::capture(cx).locations()) {
    if (!is_internal(location) && level-- == 0)
      return join_text(cx, *location.code->unit->path, ":", location.line(), ": warning: ");
  }
  return join_text(cx, "warning: ");
}

void warn_with(Context& cx, Value self, Arguments given, Keywords keywords) {
  keywords.allow_only(cx, {"uplevel"_sym, "category"_sym});
  if (cx.verbose.is_nil()) return;
  const Array& messages = to_ary(cx, call(cx, Array::create(cx, given), "flatten"_sym));
  if (messages.empty()) return;
  const Value level = keywords.get(cx, "uplevel"_sym, nil);
  String& text = level.is_nil() ? String::create(cx, "") : prefix_at(cx, to_int64(cx, level));
  for (size_t i = 0; i < messages.size(); ++i) {
    String& line = stringify(cx, messages[i]);
    Piece(line).append_to(cx, text);
    if (!line.view().ends_with('\n')) text.append_bytes(cx, "\n");
  }
  Value category = keywords.get(cx, "category"_sym, nil);
  if (!category.is_nil()) {
    category = convert(cx, category, {"to_sym"_sym, "Symbol", [](Value result) { return result.is_symbol(); }});
    if (!switch_for(cx, category)) return;
  }
  // `super` in a program's own `Warning.warn` can end up here.
  if (self == Value(cx.builtin(Builtin::Warning))) return write_warning(cx, self, text, Keywords());
  send_warning(cx, text, category);
}

constexpr MethodDefinition methods[] = {method<write_warning>("warn")};
constexpr MethodDefinition switches[] = {method<is_on>("[]"), method<turn>("[]="), method<categories>("categories")};
constexpr MethodDefinition functions[] = {method<warn_with>("warn")};

}  // namespace

void define_warnings(Context& cx) {
  Module& warning = cx.builtin(Builtin::Warning);
  define_methods(cx, warning, methods);
  define_singleton_methods(cx, warning, switches);
  include_module(cx, singleton_class_of(cx, warning), warning);
  define_module_functions(cx, Builtin::Kernel, functions);
}

}  // namespace carmine
