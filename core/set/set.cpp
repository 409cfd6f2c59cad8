#include "core/set/set.h"

#include "core/array/array.h"
#include "core/core.h"
#include "core/enumerable/contents.h"
#include "core/hash/hash.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

Set& create_set(Context& cx, Module& klass, Hash& table) {
  auto& set = create_object<Set>(cx, klass);
  set.table = &table;
  return set;
}

Value allocate_set(Context& cx, Module& klass) { return create_set(cx, klass, Hash::create(cx)); }

void check_not_iterating(Context& cx, const Set& self, const char* message) {
  if (self.table->iterations > 0) raise(cx, Builtin::RuntimeError, message);
}

size_t size(Context& /*cx*/, Set& self) { return self.table->size(); }
bool is_empty(Context& /*cx*/, Set& self) { return self.table->empty(); }
bool includes(Context& cx, Set& self, Value element) { return self.table->position_of(cx, element) >= 0; }

Set& add(Context& cx, Set& self, Value element) {
  check_frozen(cx, self);
  if (self.table->iterations > 0 && !includes(cx, self, element))
    check_not_iterating(cx, self, "can't add a new item into set during iteration");
  self.table->set(cx, element, true_value);
  return self;
}

Set* add_if_absent(Context& cx, Set& self, Value element) {
  const size_t before = self.table->size();
  return add(cx, self, element).table->size() != before ? &self : nullptr;
}

Set* remove_if_present(Context& cx, Set& self, Value element) {
  check_frozen(cx, self);
  return self.table->remove(cx, element).is_undefined() ? nullptr : &self;
}

Set& remove(Context& cx, Set& self, Value element) {
  remove_if_present(cx, self, element);
  return self;
}

Set& clear(Context& cx, Set& self) {
  check_frozen(cx, self);
  self.table->clear(cx);
  return self;
}

Set& from_elements(Context& cx, Module& self, Arguments elements) {
  Set& set = create_set(cx, self, Hash::create(cx, elements.size()));
  for (Value element : elements) add(cx, set, element);
  return set;
}

Set& as_set(Context& cx, Value value) {
  if (!value.is<Set>()) raise(cx, Builtin::ArgumentError, "value must be a set");
  return value.as<Set>();
}

Set& replace(Context& cx, Set& self, Value other) {
  check_frozen(cx, self);
  check_not_iterating(cx, self, "cannot replace set during iteration");
  self.table->assign(cx, *as_set(cx, other).table);
  return self;
}

// Returns false, having done nothing, unless `source` is an Array or a Set.
template <Set& (*Change)(Context&, Set&, Value)>
bool change_all(Context& cx, Set& self, Value source) {
  auto change_one = [&](Value element, Value /*unused*/ = nil) { Change(cx, self, element); };
  if (source.is<Array>()) for_each_element(source.as<Array>(), change_one);
  if (source.is<Set>()) source.as<Set>().table->for_each(change_one);
  return source.is<Array>() || source.is<Set>();
}

bool add_all(Context& cx, Set& self, Value source) {
  constexpr size_t most_expected = 1024;  // They may be mostly duplicates.
  if (source.is<Array>() && self.table->empty())
    self.table->reserve(cx, std::min(source.as<Array>().size(), most_expected));
  return change_all<add>(cx, self, source);
}

Set& reset(Context& cx, Set& self) {
  check_frozen(cx, self);
  check_not_iterating(cx, self, "reset during iteration");
  self.table->rehash(cx);
  return self;
}

bool is_by_identity(Context& /*cx*/, Set& self) { return self.table->has(Hash::ByIdentity); }

Set& compare_by_identity(Context& cx, Set& self) {
  if (is_by_identity(cx, self)) return self;
  check_frozen(cx, self);
  check_not_iterating(cx, self, "compare_by_identity during iteration");
  self.table->flags |= Hash::ByIdentity;
  return reset(cx, self);
}

Array& to_a(Context& cx, Set& self) { return keys_of(cx, *self.table); }

String& join(Context& cx, Set& self, std::optional<Value> separator) {
  return join_array(cx, to_a(cx, self), separator.value_or(nil));
}

// Whether `set` has an element that is in `other` or, unless `is_shared`, that is not.
bool has_element(Context& cx, Set& set, Set& other, bool is_shared) {
  return find_position(*set.table,
                       [&](Value element, Value /*unused*/) { return includes(cx, other, element) == is_shared; }) >= 0;
}

template <bool IsProper>
bool is_subset(Context& cx, Set& self, Value value) {
  Set& other = as_set(cx, value);
  return size(cx, self) + (IsProper ? 1 : 0) <= size(cx, other) && !has_element(cx, self, other, false);
}

template <bool IsProper>
bool is_superset(Context& cx, Set& self, Value other) {
  return is_subset<IsProper>(cx, as_set(cx, other), self);
}

bool is_equal(Context& cx, Set& self, Value value) {
  if (value == self) return true;
  Set* other = value.try_as<Set>();
  if (other == nullptr || size(cx, self) != size(cx, *other)) return false;
  if (!is_empty(cx, self) && is_by_identity(cx, self) != is_by_identity(cx, *other)) return false;
  const RecursionGuard guard(cx, "=="_sym, self, value);
  return guard.is_recursive() || !has_element(cx, self, *other, false);
}

std::optional<int> order(Context& cx, Set& self, Value other) {
  if (!other.is<Set>()) return std::nullopt;
  if (is_subset<true>(cx, self, other)) return -1;
  if (is_superset<true>(cx, self, other)) return 1;
  return size(cx, self) == size(cx, other.as<Set>()) && is_subset<false>(cx, self, other) ? std::optional(0)
                                                                                          : std::nullopt;
}

bool intersects(Context& cx, Set& self, Value value) {
  if (Set* other = value.try_as<Set>())
    return size(cx, self) < size(cx, *other) ? has_element(cx, self, *other, true)
                                             : has_element(cx, *other, self, true);
  if (!is_kind_of(cx, value, Builtin::Enumerable)) raise(cx, Builtin::ArgumentError, "value must be enumerable");
  return call(cx, value, "any?"_sym, {self}).is_truthy();
}

bool is_disjoint(Context& cx, Set& self, Value other) { return !intersects(cx, self, other); }

uint64_t hash(Context& cx, Set& self) {
  ContentHash code(cx, self, "Set"_sym);
  self.table->for_each([&](Value element, Value /*unused*/) { code.add_unordered(element); });
  return code.finish();
}

String& inspect_set(Context& cx, Set& self) {
  String& text = join_text(cx, real_class_of(cx, self), "[");
  if (text.is_ascii()) text.set_encoding(cx, Encoding::Binary);
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return join_text(cx, text, "...]");
  bool is_first = true;
  self.table->for_each([&](Value element, Value /*unused*/) {
    if (!std::exchange(is_first, false)) append_ascii(cx, text, ", ");
    append_inspected(cx, text, element, false);
  });
  append_ascii(cx, text, "]");
  return text;
}

// In the order of the smaller of the two.
Set& common_with(Context& cx, Set& self, Value value) {
  Set* smaller = &self;
  Set* larger = &value.as<Set>();
  if (size(cx, *larger) <= size(cx, *smaller)) std::swap(smaller, larger);
  Set& result = create_set(cx, real_class_of(cx, self), Hash::create(cx));
  smaller->table->for_each([&](Value element, Value /*unused*/) {
    if (includes(cx, *larger, element)) add(cx, result, element);
  });
  return result;
}

Hash& table_of(Context& /*cx*/, Value /*self*/, Value set) { return *set.as<Set>().table; }
Set& add_to(Context& cx, Value /*self*/, Value set, Value element) { return add(cx, set.as<Set>(), element); }
Set& empty_like(Context& cx, Set& self) {
  return create_set(cx, real_class_of(cx, self), create_hash_like(cx, *self.table));
}

constexpr MethodDefinition class_methods[] = {method<from_elements>("[]")};

constexpr MethodDefinition methods[] = {
    private_method<replace>("initialize_copy"),
    method<size>("size", "length"),
    method<is_empty>("empty?"),
    method<includes>("include?", "member?", "==="),
    method<add>("add", "<<"),
    method<add_if_absent>("add?"),
    method<remove>("delete"),
    method<remove_if_present>("delete?"),
    method<clear>("clear"),
    method<reset>("reset"),
    method<is_by_identity>("compare_by_identity?"),
    method<compare_by_identity>("compare_by_identity"),
    method<to_a>("to_a"),
    method<join>("join"),
    method<is_subset<false>>("subset?", "<="),
    method<is_subset<true>>("proper_subset?", "<"),
    method<is_superset<false>>("superset?", ">="),
    method<is_superset<true>>("proper_superset?", ">"),
    method<is_equal>("==", "eql?"),
    method<order>("<=>"),
    method<intersects>("intersect?"),
    method<is_disjoint>("disjoint?"),
    method<hash>("hash"),
    method<inspect_set>("inspect", "to_s"),
};

constexpr MethodDefinition primitives[] = {
    method<common_with>("set_common_with"),
    method<table_of>("set_table"),
    method<add_to>("set_add"),
    method<add_all>("set_add_all"),
    method<change_all<remove>>("set_remove_all"),
    method<includes>("set_includes"),
    method<remove>("set_remove"),
    method<replace>("set_replace"),
    method<empty_like>("set_empty_like"),
};

}  // namespace

void define_set(Context& cx) {
  Module& set = cx.builtin(Builtin::Set);
  set.allocator = allocate_set;
  include_module(cx, set, cx.builtin(Builtin::Enumerable));
  define_class(cx, set, "CoreSet"_sym, set);
  define_singleton_methods(cx, set, class_methods);
  define_methods(cx, set, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
