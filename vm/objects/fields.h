#pragma once

#include "vm/context.h"

// Instance variables. One whose name has no `@` is hidden from Ruby programs; the prelude's `@name` is such a `name`.
namespace carmine {

// Which instance variables an object has, in which order. Objects that got the same ones in the same order share it.
struct Shape {
  uint32_t id;
  uint32_t count;
  IdentityMap<uint64_t>* indices;  // Shared with longer shapes: only those below `count` are this one's.
  IdentityMap<Shape*> transitions;
  bool has_table = false;  // In its last slot, for the fields that came once its class had too many shapes.
};

inline constexpr uint32_t no_field = UINT32_MAX;
inline constexpr uint32_t most_inline_fields = (heap::FreeLists::largest_cell - sizeof(Object)) / sizeof(Value);

// The object in a fresh cell with room for `capacity` fields.
inline Object& embed_plain_object(void* cell, Module& klass, uint32_t capacity) {
  auto& object = *static_cast<Object*>(cell);
  object.klass = &klass;
  object.header() = uint64_t{capacity} << 24;
  object.fields = reinterpret_cast<Value*>(&object + 1);
  return object;
}
Value allocate_plain_object(Context& cx, Module& klass);

// Not for an Array, whose fields lie in another object. A field that is in a table has no index.
uint32_t field_index(Context& cx, const Object& object, Symbol name);

// Null unless adding the field takes no more than storing its value and that shape.
const Shape* shape_after_adding_in_place(Context& cx, const Object& object, Symbol name);

// Undefined if it is not set.
Value find_field(Context& cx, Value object, Symbol name);
// Nil if it is not set.
Value get_field(Context& cx, Value object, Symbol name);
void set_field(Context& cx, Value object, Symbol name, Value value);
// Even if the object is frozen.
void force_field(Context& cx, Object& object, Symbol name, Value value);
// Adds a field that is sure to get the next index. All before it must have been added in this way.
void add_slot(Context& cx, Object& object, Symbol name, Value value);
// The value that it had, or undefined.
Value remove_field(Context& cx, Value object, Symbol name);
// Hidden ones too.
Vector<Symbol> field_names(Context& cx, Value object);
void copy_fields(Context& cx, Value from, Object& to);

}  // namespace carmine
