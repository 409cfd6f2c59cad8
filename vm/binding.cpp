#include "vm/binding.h"

#include <algorithm>

namespace carmine {
namespace {

Method method_of(const MethodDefinition& definition) {
  Method method{.kind = definition.native != nullptr ? Method::Kind::Native : Method::Kind::Intrinsic,
                .visibility = definition.visibility,
                .arity = definition.arity};
  if (definition.native != nullptr) {
    method.native = definition.native;
  } else {
    method.intrinsic = definition.intrinsic;
  }
  return method;
}

void define_table(Context& cx, Module& owner, MethodTable table, bool all_private) {
  for (const MethodDefinition& definition : table) {
    Method method = method_of(definition);
    if (all_private) method.visibility = Visibility::Private;
    if (cx.method_filter != nullptr) cx.method_filter(cx, &owner, definition.names[0], method);
    for (Symbol name : definition.names)
      if (!name.is_nil()) add_method(cx, owner, name, method);
  }
}

}  // namespace

Value Keywords::get(Context& cx, Symbol name, Value otherwise) const {
  const Value value = hash_ != nullptr ? hash_->find(cx, name) : undefined;
  return value.is_undefined() ? otherwise : value;
}

void Keywords::allow_only(Context& cx, std::initializer_list<Symbol> names) const {
  if (hash_ == nullptr) return;
  Vector<Value> unknown;
  hash_->for_each([&](Value key, Value /*value*/) {
    if (!std::ranges::contains(names, Symbol(key))) unknown.push_back(key);
  });
  if (!unknown.empty()) raise(cx, Builtin::ArgumentError, keywords_message(cx, "unknown", unknown));
}

void define_methods(Context& cx, Module& owner, MethodTable table) { define_table(cx, owner, table, false); }
void define_singleton_methods(Context& cx, Value object, MethodTable table) {
  define_methods(cx, singleton_class_of(cx, object), table);
}

void define_module_functions(Context& cx, Module& module, MethodTable table) {
  define_table(cx, module, table, true);
  define_singleton_methods(cx, module, table);
}

void undefine_new(Context& cx, Module& klass) {
  klass.allocator = nullptr;
  add_method(cx, singleton_class_of(cx, klass), "new"_sym, {});
}

void define_primitives(Context& cx, MethodTable table) {
  for (const MethodDefinition& definition : table) {
    auto& method = heap::make<Method>(method_of(definition));
    method.is_primitive = true;
    if (cx.method_filter != nullptr) cx.method_filter(cx, nullptr, definition.names[0], method);
    method.name = method.original_name = definition.names[0];
    Method*& slot = cx.primitives[method.name];
    if (slot != nullptr) raise(cx, Builtin::NameError, "two primitives are named ", method.name);
    slot = &method;
  }
}

}  // namespace carmine
