// What is no object to a program: the links of a chain of ancestors, and shapes.
#include <cinttypes>
#include <cstdio>

#include "core/object_space/object_space.h"
#include "stdlib/definitions.h"
#include "stdlib/objspace/objspace.h"
#include "vm/memory/inspection.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// A mixin's place among some module's ancestors.
struct InternalObject : NativeObject<InternalObject> {
  const Link* link = nullptr;
};

// A link has one wrapper, which lives as long as its holder, so that its id stays the same.
Value wrapper_of(Context& cx, const Link& link) {
  constexpr Symbol name = "wrappers_of_links"_sym;
  if (get_field(cx, *link.holder, name).is_nil()) force_field(cx, *link.holder, name, Array::create(cx));
  auto& wrappers = get_field(cx, *link.holder, name).as<Array>();
  for (const Value known : wrappers.elements())
    if (known.as<InternalObject>().link == &link) return known;
  auto& wrapper = create_object<InternalObject>(cx, module_at(cx, {"ObjectSpace"_sym, "InternalObjectWrapper"_sym}));
  wrapper.link = &link;
  wrappers.push(cx, wrapper);
  return wrapper;
}

Module& internal_class_of(Context& cx, Value /*self*/, Value object) {
  return object.is<InternalObject>() ? *object.as<InternalObject>().link->module : cx.class_of(object);
}

const Link* link_after(Context& cx, Value place) {
  if (place.is<InternalObject>()) return place.as<InternalObject>().link->next;
  if (!place.is<Module>()) raise(cx, Builtin::ArgumentError, "class or module is expected");
  // A module has a place apart from its head only when another is prepended to it.
  const Module& module = place.as<Module>();
  return module.head->next == module.origin ? module.origin->next : module.head->next;
}

Value internal_super_of(Context& cx, Value /*self*/, Value place) {
  const Link* link = link_after(cx, place);
  return link == nullptr ? nil : link == link->holder->head ? Value(*link->holder) : wrapper_of(cx, *link);
}

Symbol type(Context& /*cx*/, InternalObject& /*self*/) { return "T_ICLASS"_sym; }
Value internal_object_id(Context& cx, InternalObject& self) { return object_id_of(cx, self); }

String& inspect_wrapper(Context& cx, InternalObject& self) {
  char text[64];
  std::snprintf(text, sizeof text, "#<InternalObject:0x%016" PRIx64 " T_ICLASS>",
                reinterpret_cast<uint64_t>(self.link));
  return String::create(cx, text, Encoding::Binary);
}

// By id: [address, size, {name => id of the shape that adding it gives}]
Array& shapes(Context& cx, Value /*self*/) {
  Array& all = Array::create(cx);
  for (const Shape* shape : cx.shapes) {
    Hash& edges = Hash::create(cx);
    for (const auto& [name, longer] : shape->transitions.pairs()) edges.set(cx, name, Value::fixnum(longer->id));
    all.push(cx, Array::of(cx, {Value::fixnum(reinterpret_cast<int64_t>(shape)),
                                Value::fixnum(static_cast<int64_t>(heap::size_of_block(shape))), edges}));
  }
  return all;
}

uint32_t shape_id(Context& /*cx*/, Value /*self*/, Value value) {
  const Object* holder = value.is<Array>() ? reinterpret_cast<Object*>(value.as_object().fields) : &value.as_object();
  return holder != nullptr ? holder->shape : 0;
}

constexpr MethodDefinition methods[] = {method<type>("type"), method<internal_object_id>("internal_object_id"),
                                        method<inspect_wrapper>("inspect")};
constexpr MethodDefinition functions[] = {method<internal_class_of>("internal_class_of"),
                                          method<internal_super_of>("internal_super_of")};
constexpr MethodDefinition primitives[] = {method<shapes>("objspace_shapes"), method<shape_id>("objspace_shape_id")};

}  // namespace

void define_internals(Context& cx, Module& object_space) {
  Module& klass = define_class(cx, object_space, "InternalObjectWrapper"_sym, cx.builtin(Builtin::Object));
  klass.allocator = nullptr;
  define_methods(cx, klass, methods);
  define_module_functions(cx, object_space, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
