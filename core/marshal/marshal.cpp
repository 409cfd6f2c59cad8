#include "core/arity.h"
#include "core/core.h"
#include "core/marshal/format.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

void prepare_stream(Context& cx, Value stream, std::initializer_list<Symbol> needed) {
  for (Symbol name : needed)
    if (!responds_to(cx, stream, name)) raise(cx, Builtin::TypeError, "instance of IO needed");
  try_call(cx, stream, "binmode"_sym);
}

// value, [stream], [depth limit]
Value dump(Context& cx, Value /*self*/, Value value, std::optional<Value> second, std::optional<Value> third) {
  const bool has_stream = third || (second && !second->is_fixnum());
  const Value limit = has_stream ? third.value_or(nil) : second.value_or(nil);
  if (has_stream) prepare_stream(cx, *second, {"write"_sym});
  String& bytes = marshal::dump(cx, value, limit.is_nil() ? -1 : to_int64(cx, limit));
  if (!has_stream) return bytes;
  call(cx, *second, "write"_sym, {bytes});
  return *second;
}

Value load(Context& cx, Value /*self*/, Value source, std::optional<Value> visitor, Keywords keywords) {
  keywords.allow_only(cx, {"freeze"_sym});
  String* bytes = try_to_str(cx, source);
  if (bytes == nullptr) prepare_stream(cx, source, {"getbyte"_sym, "read"_sym});
  return marshal::load(cx, bytes != nullptr ? bytes->duplicate(cx) : source, visitor.value_or(nil),
                       keywords.get(cx, "freeze"_sym, nil).is_truthy());
}

constexpr MethodDefinition functions[] = {method<dump>("dump")};
constexpr MethodDefinition singleton_methods[] = {requiring_one(method<load>("load", "restore"))};

}  // namespace

void define_marshal(Context& cx) {
  Module& module = define_module(cx, cx.builtin(Builtin::Object), "Marshal"_sym);
  set_constant(cx, module, "MAJOR_VERSION"_sym, Value::fixnum(marshal::major_version));
  set_constant(cx, module, "MINOR_VERSION"_sym, Value::fixnum(marshal::minor_version));
  define_module_functions(cx, module, functions);
  define_singleton_methods(cx, module, singleton_methods);
}

}  // namespace carmine
