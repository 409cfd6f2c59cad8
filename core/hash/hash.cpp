// Making hashes, and reading and writing them by key.
#include "core/hash/hash.h"

#include "core/core.h"
#include "core/enumerable/contents.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

void set_default_proc(Context& cx, Hash& self, Proc& proc) {
  const int arity = arity_of(proc);
  if (proc.is_lambda && arity != 2 && (arity >= 0 || arity < -3))
    raise(cx, Builtin::TypeError, "default_proc takes two arguments (2 for ", arity < 0 ? -arity - 1 : arity, ")");
  self.default_value = proc;
  self.flags |= Hash::HasDefaultProc;
}

Value set_default(Context& cx, Hash& self, Value value) {
  check_frozen(cx, self);
  self.default_value = value;
  self.flags &= ~Hash::HasDefaultProc;
  return value;
}

Hash& initialize(Context& cx, Hash& self, std::optional<Value> fallback, Keywords keywords, Block block) {
  keywords.allow_only(cx, {"capacity"_sym});
  const int64_t capacity = to_int64(cx, keywords.get(cx, "capacity"_sym, Value::fixnum(0)));
  if (fallback && block.given()) raise_arity_error(cx, 1, 0, 0);
  set_default(cx, self, fallback.value_or(nil));
  if (capacity > 0) self.reserve(cx, capacity);
  if (block.given()) set_default_proc(cx, self, *to_proc(cx, block));
  return self;
}

void copy_default(const Hash& from, Hash& to) {
  to.default_value = from.default_value;
  to.flags = (to.flags & ~Hash::HasDefaultProc) | (from.flags & Hash::HasDefaultProc);
}

Hash& replace(Context& cx, Hash& self, Value value) {
  check_frozen(cx, self);
  const Hash& other = to_hash(cx, value);
  self.assign(cx, other);
  copy_default(other, self);
  return self;
}

// With its class, default and way of comparing keys, but not its instance variables.
Hash& copy_of(Context& cx, Hash& hash) { return replace(cx, create_object<Hash>(cx, real_class_of(cx, hash)), hash); }

void store_pairs(Context& cx, Hash& hash, const Array& pairs) {
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Value element = pairs[i];
    const Array* pair = try_to_ary(cx, element);
    if (pair == nullptr)
      raise(cx, Builtin::ArgumentError, "wrong element type ", type_name(cx, element), " at ", i, " (expected array)");
    if (pair->empty() || pair->size() > 2)
      raise(cx, Builtin::ArgumentError, "invalid number of elements (", pair->size(), " for 1..2)");
    hash.set(cx, pair->at(0), pair->at(1));
  }
}

Hash& from_contents(Context& cx, Module& self, Arguments contents) {
  auto& hash = create_object<Hash>(cx, self);
  if (contents.size() == 1) {
    if (Hash* other = try_to_hash(cx, contents[0])) {
      other->for_each([&](Value key, Value value) { hash.set(cx, key, value); });
      return hash;
    }
    if (const Array* pairs = try_to_ary(cx, contents[0])) {
      store_pairs(cx, hash, *pairs);
      return hash;
    }
  }
  if (contents.size() % 2 != 0) raise(cx, Builtin::ArgumentError, "odd number of arguments for Hash");
  for (size_t i = 0; i < contents.size(); i += 2) hash.set(cx, contents[i], contents[i + 1]);
  return hash;
}

Hash* try_convert_hash(Context& cx, Value /*self*/, Value value) { return try_to_hash(cx, value); }

Hash& exactly_hash(Context& cx, Value value) {
  if (!value.is<Hash>()) raise_wrong_type(cx, value, "Hash");
  return value.as<Hash>();
}

bool holds_keywords(Context& cx, Value /*self*/, Value hash) { return exactly_hash(cx, hash).has(Hash::HoldsKeywords); }

Hash& as_keywords(Context& cx, Value /*self*/, Value hash) {
  Hash& copy = copy_of(cx, exactly_hash(cx, hash));
  copy_fields(cx, hash, copy);
  copy.flags |= Hash::HoldsKeywords;
  return copy;
}

Value get_default(Context& cx, Hash& self, std::optional<Value> key) {
  if (!self.has(Hash::HasDefaultProc)) return self.default_value;
  return key ? yield(cx, Block(self.default_value), {self, *key}) : nil;
}

Value default_proc(Context& /*cx*/, Hash& self) { return self.has(Hash::HasDefaultProc) ? self.default_value : nil; }

Value assign_default_proc(Context& cx, Hash& self, Value value) {
  if (value.is_nil()) return set_default(cx, self, nil);
  check_frozen(cx, self);
  const Value proc = try_convert(cx, value, {"to_proc"_sym, "Proc", [](Value result) { return result.is<Proc>(); }});
  if (proc.is_nil())
    raise(cx, Builtin::TypeError, "wrong default_proc type ", real_class_of(cx, value), " (expected Proc)");
  set_default_proc(cx, self, proc.as<Proc>());
  return value;
}

size_t size(Context& /*cx*/, Hash& self) { return self.size(); }
bool is_empty(Context& /*cx*/, Hash& self) { return self.empty(); }
Value get(Context& cx, Hash& self, Value key) { return self.get(cx, key); }
bool has_key(Context& cx, Hash& self, Value key) { return !self.find(cx, key).is_undefined(); }
Value dig(Context& cx, Hash& self, Value key, Arguments rest) { return dig_into(cx, self.get(cx, key), rest); }

Value store(Context& cx, Hash& self, Value key, Value value) {
  self.set(cx, key, value);
  return value;
}

[[noreturn]] void raise_key_not_found(Context& cx, Hash& self, Value key) {
  constexpr int64_t longest = 65;
  String* shown = &(responds_to(cx, key, "inspect"_sym) ? inspect(cx, key) : default_to_string(cx, key));
  if (std::ssize(*shown) > longest && call(cx, *shown, "size"_sym).as_fixnum() > longest)
    shown =
        &join_text(cx, to_str(cx, call(cx, *shown, "[]"_sym, {Value::fixnum(0), Value::fixnum(longest - 3)})), "...");
  Object& error = make_error(cx, Builtin::KeyError, "key not found: ", *shown);
  force_field(cx, error, "receiver"_sym, self);
  force_field(cx, error, "key"_sym, key);
  raise(cx, error);
}

Value fetch(Context& cx, Hash& self, Value key, std::optional<Value> fallback, Block block) {
  if (fallback && block.given()) warn(cx, "block supersedes default value argument");
  if (const Value value = self.find(cx, key); !value.is_undefined()) return value;
  if (block.given()) return yield(cx, block, {key});
  if (!fallback) raise_key_not_found(cx, self, key);
  return *fallback;
}

Array& fetch_values(Context& cx, Hash& self, Arguments keys, Block block) {
  Array& values = Array::with_capacity(cx, keys.size());
  for (Value key : keys) values.push(cx, fetch(cx, self, key, std::nullopt, block));
  return values;
}

Array& values_at(Context& cx, Hash& self, Arguments keys) {
  Array& values = Array::with_capacity(cx, keys.size());
  for (Value key : keys) values.push(cx, self.get(cx, key));
  return values;
}

Value delete_key(Context& cx, Hash& self, Value key, Block block) {
  const Value value = self.remove(cx, key);
  if (!value.is_undefined()) return value;
  return block.given() ? yield(cx, block, {key}) : nil;
}

Array* shift(Context& cx, Hash& self) {
  check_frozen(cx, self);
  const int64_t position = self.next_position(0);
  if (position < 0) return nullptr;
  Array& pair = Array::of(cx, {self.entry_at(position).key, self.entry_at(position).value});
  self.remove_at(cx, position);
  return &pair;
}

Hash& clear(Context& cx, Hash& self) {
  self.clear(cx);
  return self;
}

Hash& freeze(Context& /*cx*/, Hash& self) {
  self.freeze();
  return self;
}

Hash& rehash(Context& cx, Hash& self) {
  self.rehash(cx);
  return self;
}

bool is_by_identity(Context& /*cx*/, Hash& self) { return self.has(Hash::ByIdentity); }

Hash& compare_by_identity(Context& cx, Hash& self) {
  if (self.has(Hash::ByIdentity)) return self;
  check_frozen(cx, self);
  if (self.iterations > 0) raise(cx, Builtin::RuntimeError, "compare_by_identity during iteration");
  self.flags |= Hash::ByIdentity;
  return rehash(cx, self);
}

Hash& update(Context& cx, Hash& self, Arguments others, Block resolve) {
  check_frozen(cx, self);
  for (Value other : others) {
    Hash& added = to_hash(cx, other);
    self.reserve(cx, added.size());
    added.for_each([&](Value key, Value value) {
      const Value old = resolve.given() ? self.find(cx, key) : undefined;
      self.set(cx, key, old.is_undefined() ? value : yield(cx, resolve, {key, old, value}));
    });
  }
  return self;
}

Hash& merge(Context& cx, Hash& self, Arguments others, Block resolve) {
  return update(cx, copy_of(cx, self), others, resolve);
}

Hash& slice(Context& cx, Hash& self, Arguments keys) {
  Hash& part = create_hash_like(cx, self, keys.size());
  for (Value key : keys)
    if (const Value value = self.find(cx, key); !value.is_undefined()) part.set(cx, key, value);
  return part;
}

Hash& except(Context& cx, Hash& self, Arguments keys) {
  Hash& rest = self.duplicate(cx);
  for (Value key : keys) rest.remove(cx, key);
  return rest;
}

Hash* compact_in_place(Context& cx, Hash& self) {
  check_frozen(cx, self);
  const size_t before = self.size();
  for (int64_t i = self.next_position(0); i >= 0; i = self.next_position(i + 1))
    if (self.entry_at(i).value.is_nil()) self.remove_at(cx, i);
  return self.size() != before ? &self : nullptr;
}

Hash& compact(Context& cx, Hash& self) {
  Hash& result = copy_of(cx, self);
  compact_in_place(cx, result);
  return result;
}

Hash& as_plain_hash(Context& cx, Hash& self) {
  return &real_class_of(cx, self) == &cx.builtin(Builtin::Hash) ? self : replace(cx, Hash::create(cx), self);
}

constexpr MethodDefinition class_methods[] = {
    method<from_contents>("[]"),
    method<try_convert_hash>("try_convert"),
    method<holds_keywords>("ruby2_keywords_hash?"),
    method<as_keywords>("ruby2_keywords_hash"),
};

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<replace>("initialize_copy"),
    method<replace>("replace"),
    method<get_default>("default"),
    method<set_default>("default="),
    method<default_proc>("default_proc"),
    method<assign_default_proc>("default_proc="),
    method<size>("size", "length"),
    method<is_empty>("empty?"),
    method<get>("[]"),
    method<store>("[]=", "store"),
    method<has_key>("include?", "member?"),
    method<has_key>("key?", "has_key?"),
    method<dig>("dig"),
    method<fetch>("fetch"),
    method<fetch_values>("fetch_values"),
    method<values_at>("values_at"),
    method<delete_key>("delete"),
    method<shift>("shift"),
    method<clear>("clear"),
    method<freeze>("freeze"),
    method<rehash>("rehash"),
    method<is_by_identity>("compare_by_identity?"),
    method<compare_by_identity>("compare_by_identity"),
    method<update>("update", "merge!"),
    method<merge>("merge"),
    method<slice>("slice"),
    method<except>("except"),
    method<compact>("compact"),
    method<compact_in_place>("compact!"),
};

constexpr MethodDefinition primitives[] = {
    method<as_plain_hash>("hash_as_plain"),
};

}  // namespace

void define_hash(Context& cx) {
  Module& hash = cx.builtin(Builtin::Hash);
  hash.allocator = allocate<Hash>;
  include_module(cx, hash, cx.builtin(Builtin::Enumerable));
  define_singleton_methods(cx, hash, class_methods);
  define_methods(cx, hash, methods);
  define_primitives(cx, primitives);
  define_hash_comparisons(cx);
  define_hash_conversions(cx);
  define_hash_iteration(cx);
}

}  // namespace carmine
