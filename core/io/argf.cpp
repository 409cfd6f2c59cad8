// The parts of ARGF that are not in the prelude: its class's odd name, its global variables, and a quick `gets`.
#include "core/io/in_place.h"
#include "core/io/io.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// As `Concatenation#first_found`, without a call to `advance` in the middle of a stream.
Value gets(Context& cx, Value self, Arguments arguments) {
  const Value files = get_field(cx, self, "files"_sym);
  auto field = [&](Symbol name) { return get_field(cx, files, name); };
  auto is_under_way = [&] {
    const Array* paths = field("paths"_sym).try_as<Array>();
    return field("is_reading"_sym).is_truthy() &&
           (field("has_opened"_sym).is_truthy() || (paths != nullptr && paths->empty()));
  };
  while (is_under_way() || call(cx, files, "advance"_sym).is_truthy()) {
    const Value stream = field("current"_sym);
    const Value line = call(cx, stream.is_nil() ? get_global(cx, "$stdin"_sym) : stream, "gets"_sym, arguments);
    if (!line.is_nil()) {
      const Value number = make_integer(cx, to_int64(cx, field("line_number"_sym)) + 1);
      set_field(cx, files, "line_number"_sym, cx.state<Streams>().last_line_number = number);
      return special_variables(cx).last_line = line;
    }
    call(cx, files, "finish"_sym);
    if (!field("has_opened"_sym).is_truthy()) break;
  }
  return special_variables(cx).last_line = nil;
}

constexpr MethodDefinition methods[] = {method<gets>("gets")};

Module& create_argf_class(Context& cx, Value /*self*/) {
  Module& klass = create_class(cx, cx.builtin(Builtin::Object));
  klass.name = &deduplicate(cx, String::ascii(cx, "ARGF.class"));
  klass.has_permanent_name = true;
  define_methods(cx, klass, methods);
  define_printing_methods(cx, klass);
  return klass;
}

Value helper(Context& cx, Value /*self*/) { return get_constant(cx, cx.builtin(Builtin::IO), "Concatenation"_sym); }
Value argf(Context& cx) { return get_constant(cx, cx.builtin(Builtin::Object), "ARGF"_sym); }

Value kernel_gets(Context& cx, Value /*self*/, Arguments arguments) {
  const Value line = call(cx, argf(cx), "gets"_sym, arguments);
  return special_variables(cx).last_line = line;
}

constexpr MethodDefinition kernel_functions[] = {method<kernel_gets>("gets")};
constexpr MethodDefinition primitives[] = {method<gets>("argf_next_line"), method<create_argf_class>("argf_class"),
                                           method<helper>("argf_helper")};

}  // namespace

void define_argf(Context& cx) {
  define_in_place_editing(cx);
  define_primitives(cx, primitives);
  define_module_functions(cx, Builtin::Kernel, kernel_functions);
  define_computed_global(cx, "$<"_sym, argf, read_only);
  define_computed_global(
      cx, "$FILENAME"_sym, [](Context& cx) { return call(cx, argf(cx), "filename"_sym); }, read_only);
  define_computed_global(
      cx, "$-i"_sym, [](Context& cx) { return call(cx, argf(cx), "inplace_mode"_sym); },
      [](Context& cx, Symbol /*name*/, Value suffix) { return call(cx, argf(cx), "inplace_mode="_sym, {suffix}); });
}

}  // namespace carmine
