// The primitives with which the prelude walks and builds hashes. It walks an Array that shows the table's entries as
// they lie: a key, a value, and something true unless the entry is a hole.
#include "core/array/array.h"
#include "core/hash/hash.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

constexpr int64_t entry_size = sizeof(Hash::Entry) / sizeof(Value);

Array& begin_iteration(Context& cx, Value /*self*/, Hash& hash) {
  Array& entries = Array::view_of(cx, hash.words());
  if (hash.iterations++ == 0) hash.iterating_thread = cx.thread;
  return entries;
}
void end_iteration(Context& /*cx*/, Value /*self*/, Hash& hash) {
  if (--hash.iterations == 0) hash.iterating_thread = nullptr;
}
bool is_iterating(Context& /*cx*/, Value /*self*/, Hash& hash) { return hash.iterations > 0; }

int64_t first_index(Context& /*cx*/, Value /*self*/, Hash& hash) {
  return hash.empty() ? std::ssize(hash.words()) : hash.next_position(0) * entry_size;
}
void set_value_at(Context& cx, Value /*self*/, Hash& hash, int64_t index, Value value) {
  hash.set_value_at(cx, index / entry_size, value);
}
void remove_at(Context& cx, Value /*self*/, Hash& hash, int64_t index) { hash.remove_at(cx, index / entry_size); }

Hash& with_room_for(Context& cx, Value /*self*/, int64_t size) { return Hash::create(cx, size); }
size_t size_of(Context& /*cx*/, Value /*self*/, Hash& hash) { return hash.size(); }
Hash& copy_of(Context& cx, Value /*self*/, Hash& hash) { return hash.duplicate(cx); }
Hash& empty_like(Context& cx, Value /*self*/, Hash& hash) { return create_hash_like(cx, hash); }
bool insert(Context& cx, Value /*self*/, Hash& hash, Value key) { return hash.insert(cx, key, nil); }
void store(Context& cx, Value /*self*/, Hash& hash, Value key, Value value) { hash.set(cx, key, value); }
void remove(Context& cx, Value /*self*/, Hash& hash, Value key) { hash.remove(cx, key); }

Value get(Context& cx, Value /*self*/, Hash& hash, Value key) { return hash.get(cx, key); }

Value lookup(Context& cx, Value /*self*/, Hash& hash, Value key, Value otherwise) {
  const Value value = hash.find(cx, key);
  return value.is_undefined() ? otherwise : value;
}

// For `to_h`. Errors name the index, if there is one.
void store_pair(Context& cx, Value /*self*/, Hash& hash, Value element, std::optional<int64_t> index) {
  const Array* pair = element.is<Array>() ? &element.as<Array>() : try_to_ary(cx, element);
  if (pair != nullptr && pair->size() == 2) return hash.set(cx, (*pair)[0], (*pair)[1]);
  String& place = index ? join_text(cx, " at ", *index) : join_text(cx, "");
  if (pair == nullptr)
    raise(cx, Builtin::TypeError, "wrong element type ",
          index ? display_name(cx, real_class_of(cx, element)) : type_name(cx, element), place, " (expected array)");
  raise(cx, Builtin::ArgumentError, index ? "wrong array length" : "element has wrong array length", place,
        " (expected 2, was ", pair->size(), ")");
}

// For `group_by`.
void add_to_group(Context& cx, Value /*self*/, Hash& groups, Value key, Value element) {
  const Value group = groups.find(cx, key);
  group.is<Array>() ? group.as<Array>().push(cx, element) : groups.set(cx, key, Array::of(cx, {element}));
}

// For `tally`.
void count(Context& cx, Value /*self*/, Hash& counts, Value key) {
  const int64_t position = counts.position_of(cx, key);
  if (position < 0) {
    counts.insert(cx, key, Value::fixnum(1));
    return;
  }
  const Value old = counts.entry_at(position).value;
  if (!old.is_integer()) raise_wrong_type(cx, old, "Integer");
  counts.set_value_at(cx, position,
                      old.is_fixnum() ? make_integer(cx, old.as_fixnum() + 1) : call(cx, old, "succ"_sym));
}

Hash& count_elements(Context& cx, Value self, Hash& counts, Array& elements) {
  constexpr size_t most_expected = 256;
  if (counts.empty()) counts.reserve(cx, std::min(elements.size(), most_expected));
  for_each_element(elements, [&](Value element) { count(cx, self, counts, element); });
  return counts;
}

constexpr MethodDefinition primitives[] = {
    method<begin_iteration>("hash_begin_iteration"),
    method<end_iteration>("hash_end_iteration"),
    method<is_iterating>("hash_is_iterating"),
    method<first_index>("hash_first_index"),
    method<with_room_for>("hash_with_room_for"),
    method<set_value_at>("hash_set_value_at"),
    method<remove_at>("hash_remove_at"),
    method<size_of>("hash_size"),
    method<copy_of>("hash_copy"),
    method<empty_like>("hash_empty_like"),
    method<insert>("hash_insert"),
    method<store>("hash_store"),
    method<remove>("hash_remove"),
    method<get>("hash_get"),
    method<lookup>("hash_lookup"),
    method<store_pair>("hash_store_pair"),
    method<add_to_group>("hash_add_to_group"),
    method<count>("hash_count"),
    method<count_elements>("hash_count_elements"),
};

}  // namespace

void define_hash_iteration(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
