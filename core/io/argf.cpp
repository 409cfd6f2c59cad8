// What the prelude cannot say of ARGF: its class's odd name, and its global variables.
#include "core/io/io.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"

namespace carmine {
namespace {

Module& create_argf_class(Context& cx, Value /*self*/) {
  Module& klass = create_class(cx, cx.builtin(Builtin::Object));
  klass.name = &deduplicate(cx, String::ascii(cx, "ARGF.class"));
  klass.has_permanent_name = true;
  define_printing_methods(cx, klass);
  return klass;
}

Value helper(Context& cx, Value /*self*/) { return get_constant(cx, cx.builtin(Builtin::IO), "Concatenation"_sym); }
Value argf(Context& cx) { return get_constant(cx, cx.builtin(Builtin::Object), "ARGF"_sym); }

constexpr MethodDefinition primitives[] = {method<create_argf_class>("argf_class"), method<helper>("argf_helper")};

}  // namespace

void define_argf(Context& cx) {
  define_primitives(cx, primitives);
  define_computed_global(cx, "$<"_sym, argf, read_only);
  define_computed_global(
      cx, "$FILENAME"_sym, [](Context& cx) { return call(cx, argf(cx), "filename"_sym); }, read_only);
  define_computed_global(
      cx, "$-i"_sym, [](Context& cx) { return call(cx, argf(cx), "inplace_mode"_sym); },
      [](Context& cx, Symbol /*name*/, Value suffix) { return call(cx, argf(cx), "inplace_mode="_sym, {suffix}); });
}

}  // namespace carmine
