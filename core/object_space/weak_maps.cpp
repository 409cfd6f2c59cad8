// ObjectSpace::WeakMap, and the weak references that the prelude builds WeakKeyMap from.
#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/memory/weak_map.h"

namespace carmine {
namespace {

struct WeakMapObject : NativeObject<WeakMapObject> {
  WeakMap<WeakValue> entries;
};

struct WeakReference : NativeObject<WeakReference> {
  static constexpr std::string_view type_name = "weak reference";

  WeakValue target{nil};
};

std::optional<Value> look_up(Context& /*cx*/, WeakMapObject& self, Value key) {
  const WeakValue* element = self.entries.find(key);
  const Value value = element != nullptr ? element->get() : undefined;
  return value.is_undefined() ? std::nullopt : std::optional(value);
}

bool has_key(Context& cx, WeakMapObject& self, Value key) { return look_up(cx, self, key).has_value(); }
void erase(Context& /*cx*/, WeakMapObject& self, Value key) { self.entries.erase(key); }

Value store(Context& /*cx*/, WeakMapObject& self, Value key, Value value) {
  self.entries.set(key, WeakValue(value));
  return value;
}

Array& pairs(Context& cx, WeakMapObject& self) {
  Array& list = Array::create(cx);
  self.entries.for_each([&](Value key, const WeakValue& element) {
    if (const Value value = element.get(); !value.is_undefined()) list.push(cx, Array::of(cx, {key, value}));
  });
  return list;
}

WeakReference& refer_weakly(Context& cx, Value /*self*/, Value target) {
  auto& reference = create_object<WeakReference>(cx, cx.builtin(Builtin::BasicObject));
  reference.target = WeakValue(target);
  return reference;
}

Value weak_target(Context& /*cx*/, Value /*self*/, WeakReference& reference) {
  const Value target = reference.target.get();
  return target.is_undefined() ? nil : target;
}

constexpr MethodDefinition methods[] = {method<look_up>("[]"), method<store>("[]="),
                                        method<has_key>("key?", "include?", "member?")};
constexpr MethodDefinition primitives[] = {method<pairs>("weak_map_pairs"), method<erase>("weak_map_erase"),
                                           method<refer_weakly>("refer_weakly"), method<weak_target>("weak_target")};

}  // namespace

void define_weak_maps(Context& cx, Module& object_space) {
  Module& klass = define_class(cx, object_space, "WeakMap"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<WeakMapObject>;
  include_module(cx, klass, cx.builtin(Builtin::Enumerable));
  define_methods(cx, klass, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
