#include "vm/objects/fields.h"
#include "vm/concurrency/isolation.h"

#include <algorithm>

#include "vm/classes/module.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

// Null if there is none yet.
Object* holder_of(Value value) {
  if (!value.is_object()) return nullptr;
  Object& object = value.as_object();
  return object.type == Type::Array ? reinterpret_cast<Object*>(object.fields) : &object;
}

Shape& extend(Context& cx, Shape& shape, Symbol name) {
  if (Shape* known = shape.transitions.get(name)) return *known;
  IdentityMap<uint64_t>* indices = shape.indices;
  if (indices->size() > shape.count) {
    indices = &heap::make<IdentityMap<uint64_t>>();
    for (uint32_t i = 0; i < shape.count; ++i) (*indices)[shape.indices->key_at(i)] = i;
  }
  (*indices)[name] = shape.count;
  auto& longer =
      heap::make<Shape>(static_cast<uint32_t>(cx.shapes.size()), shape.count + 1, indices, IdentityMap<Shape*>());
  cx.shapes.push_back(&longer);
  shape.transitions[name] = &longer;
  return longer;
}

// The room follows from the header alone, so that an inline cache that has seen one header knows whether a field fits.
uint32_t room_for(const Object& object, uint32_t count) {
  const uint32_t inside = object.type == Type::Plain ? object.inline_capacity : 0;
  return count <= inside ? inside : std::bit_ceil(std::max(count, 4U));
}

void add_field(Context& cx, Object& object, Symbol name, Value value) {
  Shape& shape = *cx.shapes[object.shape];
  const Shape& longer = extend(cx, shape, name);
  if (longer.count > room_for(object, shape.count)) {
    Value* fields = allocate_values(cx, room_for(object, longer.count));
    std::copy_n(object.fields, shape.count, fields);
    object.fields = fields;
  }
  if (object.type == Type::Plain && longer.count > object.inline_capacity) {
    uint8_t& expected = object.klass->real_class().expected_fields;
    expected = static_cast<uint8_t>(std::clamp<uint32_t>(longer.count | 1, expected, most_inline_fields));
  }
  object.fields[shape.count] = value;
  object.shape = longer.id;
}

}  // namespace

Value allocate_plain_object(Context& cx, Module& klass) {
  const uint32_t capacity = klass.expected_fields;
  return embed_plain_object(cx.free_lists.take(heap::FreeLists::Objects, sizeof(Object) + capacity * sizeof(Value)),
                            klass, capacity);
}

uint32_t field_index(Context& cx, const Object& object, Symbol name) {
  const Shape& shape = *cx.shapes[object.shape];
  const uint64_t index = shape.indices->get(name, no_field);
  return index < shape.count ? static_cast<uint32_t>(index) : no_field;
}

Value find_field(Context& cx, Value object, Symbol name) {
  const Object* holder = holder_of(object);
  const uint32_t index = holder != nullptr ? field_index(cx, *holder, name) : no_field;
  return index != no_field ? holder->fields[index] : undefined;
}

Value get_field(Context& cx, Value object, Symbol name) {
  const Value value = find_field(cx, object, name);
  if (object.is<Module>()) check_field_read(cx, object.as<Module>(), name, value);
  return value.is_undefined() ? nil : value;
}

void set_field(Context& cx, Value object, Symbol name, Value value) {
  check_frozen(cx, object);
  if (object.is<Module>()) check_field_write(cx, name);
  if (object.is<String>()) object.as<String>().allow_change(cx);
  force_field(cx, object.as_object(), name, value);
}

void force_field(Context& cx, Object& object, Symbol name, Value value) {
  Object* holder = holder_of(object);
  if (holder == nullptr) {
    holder = &allocate_plain_object(cx, cx.builtin(Builtin::Array)).as_object();
    object.fields = reinterpret_cast<Value*>(holder);
  }
  const uint32_t index = field_index(cx, *holder, name);
  if (index == no_field) return add_field(cx, *holder, name, value);
  holder->fields[index] = value;
}

Value remove_field(Context& cx, Value object, Symbol name) {
  check_frozen(cx, object);
  const Value value = find_field(cx, object, name);
  if (value.is_undefined()) return value;
  Object& holder = *holder_of(object);
  const Shape& old = *cx.shapes[holder.shape];
  const uint32_t removed = field_index(cx, holder, name);
  Shape* shape = cx.shapes[0];
  for (uint32_t i = 0; i < old.count; ++i)
    if (i != removed) shape = &extend(cx, *shape, Symbol(old.indices->key_at(i)));
  std::copy(holder.fields + removed + 1, holder.fields + old.count, holder.fields + removed);
  holder.fields[old.count - 1] = nil;
  holder.shape = shape->id;
  return value;
}

Vector<Symbol> field_names(Context& cx, Value object) {
  Vector<Symbol> names;
  if (const Object* holder = holder_of(object)) {
    const Shape& shape = *cx.shapes[holder->shape];
    for (uint32_t i = 0; i < shape.count; ++i) names.emplace_back(shape.indices->key_at(i));
  }
  return names;
}

void copy_fields(Context& cx, Value from, Object& to) {
  const Object* holder = holder_of(from);
  if (holder == nullptr) return;
  const Shape& shape = *cx.shapes[holder->shape];
  if (to.type == Type::Plain && to.shape == 0 && shape.count <= to.inline_capacity) {
    std::copy_n(holder->fields, shape.count, to.fields);
    to.shape = shape.id;
    return;
  }
  for (uint32_t i = 0; i < shape.count; ++i) force_field(cx, to, Symbol(shape.indices->key_at(i)), holder->fields[i]);
}

}  // namespace carmine
