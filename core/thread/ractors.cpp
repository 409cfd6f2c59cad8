// What the core needs of Ractor, which is set up on first use.
#include "core/thread/details.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

Module& ractor_class(Context& cx) { return get_constant(cx, cx.builtin(Builtin::Object), "Ractor"_sym).as<Module>(); }

// These two serve the magic comment `shareable_constant_value`.
Value share_constant(Context& cx, Value /*self*/, Value value, bool copies) {
  Hash& options = Hash::create(cx);
  options.set(cx, "copy"_sym, Value::boolean(copies));
  const Value arguments[] = {value, options};
  return call(cx, ractor_class(cx), "make_shareable"_sym, {arguments, 2, true});
}

Value require_shareable(Context& cx, Value /*self*/, Value value, Symbol name) {
  if (call(cx, ractor_class(cx), "shareable?"_sym, {value}).is_truthy()) return value;
  raise(cx, get_constant(cx, ractor_class(cx), "IsolationError"_sym).as<Module>(),
        "cannot set unshareable object into ", name);
}

constexpr MethodDefinition primitives[] = {method<share_constant>("share_constant"),
                                           method<require_shareable>("require_shareable")};

}  // namespace

void define_ractors(Context& cx) {
  set_autoload(cx, cx.builtin(Builtin::Object), "Ractor"_sym, String::ascii(cx, "ractor.so"));
  define_primitives(cx, primitives);
}

}  // namespace carmine
