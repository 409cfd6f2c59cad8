// Comparing hashes, and searching them by `==`.
#include "core/enumerable/contents.h"
#include "core/hash/hash.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

using Sameness = bool (*)(Context&, Value, Value);

bool entries_are_in(Context& cx, Hash& part, Hash& whole, Sameness same) {
  return find_position(part, [&](Value key, Value value) {
           const Value counterpart = whole.find(cx, key);
           return counterpart.is_undefined() || !same(cx, value, counterpart);
         }) < 0;
}

bool have_same_entries(Context& cx, Hash& self, Value value, Sameness same, Symbol operation) {
  if (value == self) return true;
  Hash* other = value.try_as<Hash>();
  if (other == nullptr) return responds_to(cx, value, "to_hash"_sym) && same(cx, value, self);
  if (self.size() != other->size()) return false;
  if (self.empty()) return true;
  if (self.has(Hash::ByIdentity) != other->has(Hash::ByIdentity)) return false;
  const RecursionGuard guard(cx, operation, self, value);
  return guard.is_recursive() || entries_are_in(cx, self, *other, same);
}

bool is_equal(Context& cx, Hash& self, Value other) { return have_same_entries(cx, self, other, equal, "=="_sym); }
bool is_eql(Context& cx, Hash& self, Value other) { return have_same_entries(cx, self, other, eql, "eql?"_sym); }

bool is_subset(Context& cx, Hash& self, Hash& other) {
  return self.size() <= other.size() && entries_are_in(cx, self, other, equal);
}
bool is_proper_subset(Context& cx, Hash& self, Hash& other) {
  return self.size() < other.size() && is_subset(cx, self, other);
}
bool is_superset(Context& cx, Hash& self, Hash& other) { return is_subset(cx, other, self); }
bool is_proper_superset(Context& cx, Hash& self, Hash& other) { return is_proper_subset(cx, other, self); }

uint64_t hash(Context& cx, Hash& self) {
  ContentHash code(cx, self, "Hash"_sym);
  self.for_each([&](Value key, Value value) { code.add_unordered(key, value); });
  return code.finish();
}

// The first entry whose key or value, as `part` says, is `==` to `wanted`.
std::optional<Hash::Entry> search(Context& cx, Hash& hash, Value Hash::Entry::* part, Value wanted) {
  Hash::Entry entry{};
  const int64_t position = find_position(hash, [&](Value key, Value value) {
    entry = {key, value, 0};
    return equal(cx, entry.*part, wanted);
  });
  return position >= 0 ? std::optional(entry) : std::nullopt;
}

Array* as_pair(Context& cx, std::optional<Hash::Entry> entry) {
  return entry ? &Array::of(cx, {entry->key, entry->value}) : nullptr;
}

bool has_value(Context& cx, Hash& self, Value value) {
  return search(cx, self, &Hash::Entry::value, value).has_value();
}
Value key(Context& cx, Hash& self, Value value) {
  return search(cx, self, &Hash::Entry::value, value).value_or(Hash::Entry{}).key;
}
Array* rassoc(Context& cx, Hash& self, Value value) {
  return as_pair(cx, search(cx, self, &Hash::Entry::value, value));
}

Array* assoc(Context& cx, Hash& self, Value key) {
  // In a small one, the first key that is `==` wins even over a later one that is `eql?`.
  constexpr size_t most_searched = 8;
  const bool looks_up = self.size() > most_searched || self.has(Hash::ByIdentity);
  if (const int64_t position = looks_up ? self.position_of(cx, key) : -1; position >= 0)
    return as_pair(cx, self.entry_at(position));
  return as_pair(cx, search(cx, self, &Hash::Entry::key, key));
}

constexpr MethodDefinition methods[] = {
    method<is_equal>("=="),    method<is_eql>("eql?"),
    method<is_subset>("<="),   method<is_proper_subset>("<"),
    method<is_superset>(">="), method<is_proper_superset>(">"),
    method<hash>("hash"),      method<has_value>("value?", "has_value?"),
    method<key>("key"),        method<assoc>("assoc"),
    method<rassoc>("rassoc"),
};

}  // namespace

void define_hash_comparisons(Context& cx) { define_methods(cx, Builtin::Hash, methods); }

}  // namespace carmine
