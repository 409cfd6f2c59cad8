// Arrays as sets, whose elements are compared by `eql?`.
#include <algorithm>

#include "core/array/array.h"

namespace carmine {
namespace {

// Up to this size a linear search is used, which programs can tell: it never calls `hash`.
constexpr size_t most_searched = 16;

bool includes_by_eql(Context& cx, const Array& array, Value wanted) {
  if (wanted.is_fixnum()) return std::ranges::contains(array.elements(), wanted);
  for (size_t i = 0; i < array.size(); ++i)
    if (eql(cx, wanted, array[i])) return true;
  return false;
}

Hash& table_of(Context& cx, const Array& array) {
  Hash& table = Hash::create(cx, array.size());
  for_each_element(array, [&](Value element) { table.insert(cx, element, nil); });
  return table;
}

// Answers whether an array holds an element, for about `questions` elements.
class Membership {
 public:
  Membership(Context& cx, Array& array, size_t questions) : array_(array) {
    if (array.size() > most_searched && questions > most_searched) table_ = &table_of(cx, array);
  }

  bool includes(Context& cx, Value element) const {
    return table_ != nullptr ? table_->position_of(cx, element) >= 0 : includes_by_eql(cx, array_, element);
  }

 private:
  Array& array_;
  Hash* table_ = nullptr;
};

// Collects the first of each group of equal elements.
class DistinctElements {
 public:
  DistinctElements(Context& cx, bool hashes)
      : elements_(Array::with_capacity(cx, 8)), seen_(hashes ? &Hash::create(cx) : nullptr) {}

  // Many may be duplicates, so this makes room only up to a point.
  void expect(Context& cx, size_t count) {
    if (seen_ != nullptr) seen_->reserve(cx, std::min<size_t>(count, 1024));
  }
  void add(Context& cx, Value element) {
    if (seen_ != nullptr ? seen_->insert(cx, element, nil) : !includes_by_eql(cx, elements_, element))
      elements_.push(cx, element);
  }
  void add_all(Context& cx, const Array& array) {
    for_each_element(array, [&](Value element) { add(cx, element); });
  }
  Array& elements() const { return elements_; }

 private:
  Array& elements_;
  Hash* seen_;
};

Array& minus(Context& cx, Array& self, Array& other) {
  const Membership unwanted(cx, other, self.size());
  Array& result = Array::create(cx);
  for_each_element(self, [&](Value element) {
    if (!unwanted.includes(cx, element)) result.push(cx, element);
  });
  return result;
}

Array& common(Context& cx, Array& self, Array& other) {
  Hash* unmet = self.size() > most_searched && other.size() > most_searched ? &table_of(cx, other) : nullptr;
  Array& result = Array::create(cx);
  for_each_element(self, [&](Value element) {
    if (unmet != nullptr ? !unmet->remove(cx, element).is_undefined()
                         : includes_by_eql(cx, other, element) && !includes_by_eql(cx, result, element))
      result.push(cx, element);
  });
  return result;
}

template <Array& (*Operation)(Context&, Array&, Array&)>
Array& with_each(Context& cx, Array& self, Arguments others) {
  Array* result = others.empty() ? &self.duplicate(cx) : &self;
  for (Value other : others) result = &Operation(cx, *result, to_ary(cx, other));
  return *result;
}

Array& union_of(Context& cx, Array& self, Arguments others) {
  Array& arrays = Array::of(cx, {self});
  size_t total = self.size();
  for (Value other : others) {
    arrays.push(cx, to_ary(cx, other));
    total += arrays.at(-1).as<Array>().size();
  }
  DistinctElements result(cx, total > most_searched);
  for (Value array : arrays.elements()) result.add_all(cx, array.as<Array>());
  return result.elements();
}

Array& either(Context& cx, Array& self, Value other) { return union_of(cx, self, {other}); }

bool intersects(Context& cx, Array& self, Array& other) {
  const Membership wanted(cx, other, self.size());
  for (size_t i = 0; i < self.size(); ++i)
    if (wanted.includes(cx, self[i])) return true;
  return false;
}

Array& distinct(Context& cx, Array& self) {
  if (self.size() <= 1) return self.duplicate(cx);
  // No program can tell whether immediate values are hashed.
  const bool hashes = self.size() > most_searched || std::ranges::any_of(self.elements(), &Value::is_object);
  DistinctElements result(cx, hashes);
  result.expect(cx, self.size());
  result.add_all(cx, self);
  return result.elements();
}

constexpr MethodDefinition methods[] = {
    method<minus>("-"),
    method<with_each<minus>>("difference"),
    method<common>("&"),
    method<with_each<common>>("intersection"),
    method<either>("|"),
    method<union_of>("union"),
    method<intersects>("intersect?"),
};

constexpr MethodDefinition primitives[] = {method<distinct>("array_distinct")};

}  // namespace

void define_array_set_operations(Context& cx) {
  define_methods(cx, Builtin::Array, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
