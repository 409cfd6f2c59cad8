#include "vm/objects/fields.h"
#include "vm/concurrency/isolation.h"

#include <algorithm>

#include "vm/classes/module.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

constexpr Symbol table_name = "table_of_fields"_sym;

struct FieldTable : NativeObject<FieldTable> {
  IdentityMap<Value> values;
};

// Shapes live as long as the engine, since inline caches name them. So each class may make only so many.
class ShapeBudgets {
 public:
  bool try_spend(const Object& object) {
    const Module& owner = object.type == Type::Module ? static_cast<const Module&>(object) : object.klass->real_class();
    if (owner.name == nullptr) return spent_by_anonymous_ < anonymous_budget && ++spent_by_anonymous_ > 0;
    uint16_t& spent = spent_[mix(Value(owner).bits()) % std::size(spent_)];
    return spent < budget && ++spent > 0;
  }

 private:
  static constexpr uint16_t budget = 2048;
  // A program can make and drop any number of anonymous classes, so they share one.
  static constexpr uint32_t anonymous_budget = 32768;

  uint16_t spent_[1024];  // Classes share these by their hash, which bounds the total too.
  uint32_t spent_by_anonymous_;
};

// Null unless it has one.
IdentityMap<Value>* table_of(Context& cx, const Object& holder) {
  const Shape& shape = *cx.shapes[holder.shape];
  return shape.has_table ? &holder.fields[shape.count - 1].as<FieldTable>().values : nullptr;
}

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
  auto& longer = heap::make<Shape>(static_cast<uint32_t>(cx.shapes.size()), shape.count + 1, indices,
                                   IdentityMap<Shape*>(), name == table_name);
  cx.shapes.push_back(&longer);
  shape.transitions[name] = &longer;
  return longer;
}

// The room follows from the header alone, so that an inline cache that has seen one header knows whether a field fits.
uint32_t room_for(const Object& object, uint32_t count) {
  const uint32_t inside = object.type == Type::Plain ? object.inline_capacity : 0;
  return count <= inside ? inside : std::bit_ceil(std::max(count, 4U));
}

void grow_into(Context& cx, Object& object, const Shape& longer, Value value) {
  const uint32_t count = longer.count - 1;
  if (longer.count > room_for(object, count)) {
    Value* fields = allocate_values(cx, room_for(object, longer.count));
    std::copy_n(object.fields, count, fields);
    object.fields = fields;
  }
  if (object.type == Type::Plain && longer.count > object.inline_capacity) {
    uint8_t& expected = object.klass->real_class().expected_fields;
    expected = static_cast<uint8_t>(std::clamp<uint32_t>(longer.count | 1, expected, most_inline_fields));
  }
  object.fields[count] = value;
  object.shape = longer.id;
}

void add_field(Context& cx, Object& object, Symbol name, Value value) {
  const Shape& shape = *cx.shapes[object.shape];
  if (const Shape* known = shape.transitions.get(name)) return grow_into(cx, object, *known, value);
  if (!shape.has_table) {
    if (cx.state<ShapeBudgets>().try_spend(object)) return add_slot(cx, object, name, value);
    add_slot(cx, object, table_name, create_object<FieldTable>(cx, cx.builtin(Builtin::BasicObject)));
  }
  (*table_of(cx, object))[name] = value;
}

Vector<std::pair<Symbol, Value>> fields_of(Context& cx, Value object) {
  Vector<std::pair<Symbol, Value>> fields;
  for (Symbol name : field_names(cx, object)) fields.emplace_back(name, find_field(cx, object, name));
  return fields;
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

const Shape* shape_after_adding_in_place(Context& cx, const Object& object, Symbol name) {
  const Shape* longer = object.type == Type::Plain ? cx.shapes[object.shape]->transitions.get(name) : nullptr;
  return longer != nullptr && longer->count <= room_for(object, longer->count - 1) ? longer : nullptr;
}

Value find_field(Context& cx, Value object, Symbol name) {
  const Object* holder = holder_of(object);
  if (holder == nullptr) return undefined;
  if (const uint32_t index = field_index(cx, *holder, name); index != no_field) return holder->fields[index];
  const IdentityMap<Value>* table = table_of(cx, *holder);
  return table != nullptr ? table->get(name, undefined) : undefined;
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

void add_slot(Context& cx, Object& object, Symbol name, Value value) {
  grow_into(cx, object, extend(cx, *cx.shapes[object.shape], name), value);
}

Value remove_field(Context& cx, Value object, Symbol name) {
  check_frozen(cx, object);
  const Value value = find_field(cx, object, name);
  if (value.is_undefined()) return value;
  Object& holder = *holder_of(object);
  if (IdentityMap<Value>* table = table_of(cx, holder); table != nullptr && table->erase(name)) return value;
  const Vector<std::pair<Symbol, Value>> fields = fields_of(cx, object);
  std::fill_n(holder.fields, cx.shapes[holder.shape]->count, nil);
  holder.shape = 0;
  for (auto [other, its_value] : fields)
    if (other != name) add_field(cx, holder, other, its_value);
  return value;
}

Vector<Symbol> field_names(Context& cx, Value object) {
  Vector<Symbol> names;
  if (const Object* holder = holder_of(object)) {
    const Shape& shape = *cx.shapes[holder->shape];
    for (uint32_t i = 0; i < shape.count - (shape.has_table ? 1 : 0); ++i) names.emplace_back(shape.indices->key_at(i));
    if (const IdentityMap<Value>* table = table_of(cx, *holder))
      for (const auto& pair : table->pairs()) names.emplace_back(pair.key);
  }
  return names;
}

void copy_fields(Context& cx, Value from, Object& to) {
  const Object* holder = holder_of(from);
  if (holder == nullptr) return;
  const Shape& shape = *cx.shapes[holder->shape];
  if (shape.has_table) {
    for (auto [name, value] : fields_of(cx, from)) force_field(cx, to, name, value);
    return;
  }
  if (to.type == Type::Plain && to.shape == 0 && shape.count <= to.inline_capacity) {
    std::copy_n(holder->fields, shape.count, to.fields);
    to.shape = shape.id;
    return;
  }
  for (uint32_t i = 0; i < shape.count; ++i) force_field(cx, to, Symbol(shape.indices->key_at(i)), holder->fields[i]);
}

}  // namespace carmine
