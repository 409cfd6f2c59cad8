#include "core/struct/record.h"

#include <algorithm>

#include "core/enumerable/contents.h"
#include "core/kernel/kernel.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Value allocate_record(Context& cx, Module& klass) {
  const RecordLayout& layout = *find_layout(cx, klass);
  const Value record = allocate_plain_object(cx, klass);
  copy_fields(cx, *layout.blank, record.as_object());
  return record;
}

Array& class_members(Context& cx, Module& self) { return find_layout(cx, self)->members->duplicate(cx); }
Array& members(Context& cx, Object& self) { return layout_of(cx, self).members->duplicate(cx); }
Array& to_a(Context& cx, Object& self) { return Array::create(cx, values_of(cx, self)); }

bool is_same_class(Context& cx, Value left, Value right) {
  return &real_class_of(cx, left) == &real_class_of(cx, right);
}

Object& initialize_copy(Context& cx, Object& self, Value original) {
  if (original == self) return self;
  check_frozen(cx, self);
  if (!is_same_class(cx, self, original))
    raise(cx, Builtin::TypeError, "initialize_copy should take same class object");
  std::ranges::copy(values_of(cx, original.as_object()), self.fields);
  if (is_kind_of(cx, self, Builtin::Data)) self.freeze();
  return self;
}

// Ruby code can move a record's fields by adding to them, so these index `fields` afresh each time.
template <bool (*Same)(Context&, Value, Value), uint64_t Operation>
bool has_same_values(Context& cx, Object& self, Value other) {
  if (other == self) return true;
  if (!is_same_class(cx, self, other)) return false;
  const RecursionGuard guard(cx, Symbol(Value::from_bits(Operation)), self, other);
  if (guard.is_recursive()) return true;
  for (size_t i = 0, size = layout_of(cx, self).size(); i < size; ++i)
    if (!Same(cx, self.fields[i], other.as_object().fields[i])) return false;
  return true;
}

uint64_t hash(Context& cx, Object& self) {
  ContentHash code(cx, self, real_class_of(cx, self));
  for (size_t i = 0, size = layout_of(cx, self).size(); i < size; ++i) code.add(self.fields[i]);
  return code.finish();
}

String& inspect_record(Context& cx, Object& self) {
  String& text = join_text(cx, is_kind_of(cx, self, Builtin::Data) ? "#<data " : "#<struct ");
  String& class_name = display_name(cx, real_class_of(cx, self));
  const bool is_named = !class_name.view().starts_with('#');
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return join_text(cx, text, class_name, ":...>");
  if (is_named) text.append(cx, class_name);
  const Array& names = *layout_of(cx, self).members;
  for (size_t i = 0; i < names.size(); ++i) {
    const Symbol name(names[i]);
    append_ascii(cx, text, i > 0 ? ", " : is_named ? " " : "");
    text.append(cx, is_variable_name(name.text(), "") ? to_string(cx, name) : inspect(cx, name));
    append_ascii(cx, text, "=");
    text.append(cx, inspect(cx, self.fields[i]));
  }
  append_ascii(cx, text, ">");
  return text;
}

Hash& to_hash(Context& cx, Object& self) {
  const Array& names = *layout_of(cx, self).members;
  Hash& hash = Hash::create(cx, names.size());
  for (size_t i = 0; i < names.size(); ++i) hash.set(cx, names[i], self.fields[i]);
  return hash;
}

Hash& deconstruct_keys(Context& cx, Object& self, Value wanted) {
  if (wanted.is_nil()) return to_hash(cx, self);
  if (!wanted.is<Array>()) raise_wrong_type(cx, wanted, "Array or nil");
  const RecordLayout& layout = layout_of(cx, self);
  const Array& keys = wanted.as<Array>();
  Hash& found = Hash::create(cx);
  for (size_t i = 0; i < keys.size() && keys.size() <= layout.size(); ++i) {
    const Value key = is_kind_of(cx, self, Builtin::Data) ? to_member_key(cx, keys[i]) : keys[i];
    const int64_t index = find_member(cx, layout, key);
    if (index < 0) break;
    found.set(cx, key, self.fields[index]);
  }
  return found;
}

Value value_at(Context& /*cx*/, Object& self, int64_t index) { return self.fields[index]; }

constexpr MethodDefinition class_methods[] = {method<class_members>("members")};

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    method<has_same_values<equal, "=="_sym.bits()>>("=="),
    method<has_same_values<eql, "eql?"_sym.bits()>>("eql?"),
    method<hash>("hash"),
    method<inspect_record>("inspect", "to_s"),
    method<members>("members"),
    method<to_a>("deconstruct"),
    method<deconstruct_keys>("deconstruct_keys"),
};

constexpr MethodDefinition struct_methods[] = {method<to_a>("to_a", "values", "deconstruct")};

constexpr MethodDefinition primitives[] = {
    method<to_hash>("record_to_hash"),
    method<members>("record_members"),
    method<value_at>("record_value_at"),
};

}  // namespace

int64_t RecordLayout::index_of(Value name) const {
  const std::span<const Value> names = members->elements();
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? found - names.begin() : -1;
}

RecordLayout* find_layout(Context& cx, Module& klass) {
  for (Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass)
    if (const Value layout = find_field(cx, *ancestor, "record_layout"_sym); layout.is_object())
      return &layout.as<RecordLayout>();
  return nullptr;
}

RecordLayout& layout_of(Context& cx, Object& record) { return *find_layout(cx, *record.klass); }

Array& to_member_names(Context& cx, Arguments names) {
  Array& members = Array::with_capacity(cx, names.size());
  IdentityMap<bool*> seen;
  for (Value given : names) {
    const Symbol name = to_symbol(cx, given);
    if (seen.find(name) != nullptr) raise(cx, Builtin::ArgumentError, "duplicate member: ", name);
    seen[name] = nullptr;
    members.push(cx, name);
  }
  return members;
}

Symbol field_of_member(Context& cx, size_t index) { return intern(cx, std::to_string(index)); }

RecordLayout& make_record_class(Context& cx, Module& klass, Array& members) {
  klass.allocator = allocate_record;
  klass.expected_fields = static_cast<uint8_t>(std::min<size_t>(members.size() | 1, most_inline_fields));
  auto& layout = create_object<RecordLayout>(cx, cx.builtin(Builtin::BasicObject));
  layout.members = &members;
  layout.blank = &allocate_plain_object(cx, klass).as_object();
  force_field(cx, klass, "record_layout"_sym, layout);
  define_singleton_methods(cx, klass, class_methods);
  for (size_t i = 0; i < members.size(); ++i) {
    Method reader{.kind = Method::Kind::Reader};
    reader.field = field_of_member(cx, i);
    add_slot(cx, *layout.blank, reader.field, nil);
    add_method(cx, klass, Symbol(members[i]), reader);
  }
  return layout;
}

Module& finish_record_class(Context& cx, Module& klass, Block body) {
  call(cx, *klass.superclass, "inherited"_sym, {klass});
  if (body.given()) yield_in_module(cx, body, klass, {klass});
  return klass;
}

Value to_member_key(Context& cx, Value key) {
  if (key.is_symbol()) return key;
  String* name = try_to_str(cx, key);
  return name != nullptr ? Value(*name) : to_symbol(cx, key);
}

int64_t find_member(Context& cx, const RecordLayout& layout, Value key) {
  if (key.is_symbol() || key.is<String>()) return layout.index_of(to_symbol(cx, key));
  const int64_t index = to_int64(cx, key);
  const int64_t size = std::ssize(layout);
  return index < -size || index >= size ? -1 : index < 0 ? index + size : index;
}

void define_record_methods(Context& cx, Builtin klass) {
  cx.builtin(klass).allocator = nullptr;
  define_methods(cx, klass, methods);
  if (klass != Builtin::Struct) return;
  define_methods(cx, klass, struct_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
