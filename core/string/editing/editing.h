#pragma once

#include "core/string/string.h"

namespace carmine {

// Makes a method such as `upcase!` of the function that gives a changed copy. It is nil if nothing changed.
template <auto Function>
struct InPlace;

template <typename... Parameters, String& (*Function)(Context&, String&, Parameters...)>
struct InPlace<Function> {
  static String* call(Context& cx, String& self, Parameters... parameters) {
    check_frozen(cx, self);
    String& changed = Function(cx, self, parameters...);
    if (changed.view() == self.view()) return nullptr;
    self.assign(cx, changed);
    return &self;
  }
};

template <auto Function>
consteval MethodDefinition in_place(std::string_view name) {
  return method<InPlace<Function>::call>(name);
}

}  // namespace carmine
