// nil, true and false.
#include "core/kernel/kernel.h"

namespace carmine {
namespace {

String& frozen_text(Context& cx, std::string_view text) { return deduplicate(cx, String::ascii(cx, text)); }

struct Names {
  String* of_nil;
  String* of_false;
  String* of_true;
};

String& to_s(Context& cx, Value self) {
  const auto& names = cx.state<Names>();
  return *(self.is_nil() ? names.of_nil : self.is_truthy() ? names.of_true : names.of_false);
}

String& inspect_nil(Context& cx, Value /*self*/) { return String::ascii(cx, "nil"); }
bool both(Context& /*cx*/, Value self, bool other) { return self.is_truthy() && other; }
bool either(Context& /*cx*/, Value self, bool other) { return self.is_truthy() || other; }
bool just_one(Context& /*cx*/, Value self, bool other) { return self.is_truthy() != other; }
bool is_nil(Context& /*cx*/, Value /*self*/) { return true; }

constexpr MethodDefinition shared_methods[] = {method<both>("&"), method<is_same_object>("===")};
constexpr MethodDefinition true_methods[] = {method<either>("|"), method<just_one>("^")};
constexpr MethodDefinition falsy_methods[] = {method<either>("|", "^")};
constexpr MethodDefinition boolean_methods[] = {method<to_s>("to_s", "inspect")};
constexpr MethodDefinition nil_methods[] = {method<to_s>("to_s"), method<inspect_nil>("inspect"),
                                            method<is_nil>("nil?")};

}  // namespace

void define_special_constants(Context& cx) {
  cx.state<Names>() = {&frozen_text(cx, ""), &frozen_text(cx, "false"), &frozen_text(cx, "true")};
  for (Builtin klass : {Builtin::NilClass, Builtin::TrueClass, Builtin::FalseClass}) {
    define_methods(cx, klass, shared_methods);
    define_methods(cx, klass, klass == Builtin::TrueClass ? MethodTable(true_methods) : falsy_methods);
    define_methods(cx, klass, klass == Builtin::NilClass ? MethodTable(nil_methods) : boolean_methods);
    undefine_new(cx, klass);
  }
}

}  // namespace carmine
