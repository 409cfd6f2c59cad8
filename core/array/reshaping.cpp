// Rearranging an Array's elements, and combining them with those of others.
#include <algorithm>

#include "core/array/array.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// From both ends inwards, two at a time, so that `to` may be `from` itself.
void copy_reversed(const Value* from, std::span<Value> to) {
  using Pair [[gnu::vector_size(16), gnu::aligned(alignof(Value))]] = uint64_t;
  size_t low = 0;
  size_t high = to.size();
  for (; high - low >= 4; low += 2, high -= 2) {
    const Pair first = *reinterpret_cast<const Pair*>(from + low);
    const Pair last = *reinterpret_cast<const Pair*>(from + high - 2);
    *reinterpret_cast<Pair*>(&to[low]) = Pair{last[1], last[0]};
    *reinterpret_cast<Pair*>(&to[high - 2]) = Pair{first[1], first[0]};
  }
  for (; low < high; ++low, --high) std::tie(to[low], to[high - 1]) = std::pair(from[high - 1], from[low]);
}

Array& reverse_in_place(Context& cx, Array& self) {
  const std::span<Value> elements = self.mutable_elements(cx);
  copy_reversed(elements.data(), elements);
  return self;
}

Array& reverse(Context& cx, Array& self) {
  Array& result = Array::unfilled(cx, self.size());
  copy_reversed(self.elements().data(), result.mutable_elements(cx));
  return result;
}

Array& rotate_in_place(Context& cx, Array& self, std::optional<int64_t> count) {
  const std::span<Value> elements = self.mutable_elements(cx);
  if (!elements.empty())
    std::ranges::rotate(elements, elements.begin() + floored_remainder(count.value_or(1), std::ssize(elements)));
  return self;
}

Array& rotate(Context& cx, Array& self, std::optional<int64_t> count) {
  Array& result = Array::unfilled(cx, self.size());
  if (self.empty()) return result;
  const size_t middle = floored_remainder(count.value_or(1), std::ssize(self));
  std::rotate_copy(self.elements().data(), self.elements().data() + middle, self.elements().data() + self.size(),
                   result.mutable_elements(cx).data());
  return result;
}

Array* compact_in_place(Context& cx, Array& self) {
  check_frozen(cx, self);
  if (!std::ranges::contains(self.elements(), nil)) return nullptr;
  const size_t removed = std::ranges::remove(self.mutable_elements(cx), nil).size();
  self.resize(cx, self.size() - removed);
  return &self;
}

Array& compact(Context& cx, Array& self) {
  Array& result = self.duplicate(cx);
  compact_in_place(cx, result);
  return result;
}

// As `try_to_ary`, but quick for a run of elements of one class that cannot be converted.
class NestedArrayFinder {
 public:
  Array* operator()(Context& cx, Value element) {
    if (element.is<Array>()) return &element.as<Array>();
    Module& klass = cx.class_of(element);
    if (&klass == inconvertible_) return nullptr;
    inconvertible_ = may_convert(cx, klass) ? nullptr : &klass;
    return inconvertible_ != nullptr ? nullptr : try_to_ary(cx, element);
  }

 private:
  static bool may_convert(Context& cx, Module& klass) {
    auto is_overridden = [&](Symbol name) {
      const Method* method = find_method(cx, klass, name);
      return method != nullptr && !method->is_built_in;
    };
    return find_method(cx, klass, "to_ary"_sym) != nullptr || is_overridden("method_missing"_sym) ||
           is_overridden("respond_to?"_sym) || is_overridden("respond_to_missing?"_sym);
  }

  Module* inconvertible_ = nullptr;
};

// Returns whether anything was nested. A negative `depth` has no limit.
bool flatten_into(Context& cx, Array& result, Array& source, int64_t depth) {
  struct Place {
    Array* array;
    size_t index;
  };
  Vector<Place> outer;
  Place place{&source, 0};
  NestedArrayFinder find_nested;
  bool changed = false;
  while (place.index < place.array->size() || !outer.empty()) {
    if (place.index >= place.array->size()) {
      place = outer.back();
      outer.pop_back();
      continue;
    }
    const Value element = (*place.array)[place.index++];
    Array* nested = std::ssize(outer) == depth ? nullptr : find_nested(cx, element);
    if (nested == nullptr) {
      result.push(cx, element);
      continue;
    }
    if (outer.empty()) outer.reserve(8);
    outer.push_back(std::exchange(place, {nested, 0}));
    changed = true;
    // A cycle goes on for ever, so looking at each doubling of the depth is enough to find it.
    if (depth < 0 && std::has_single_bit(outer.size()) && std::ranges::count(outer, nested, &Place::array) > 0)
      raise(cx, Builtin::ArgumentError, "tried to flatten recursive array");
  }
  return changed;
}

int64_t depth_from(Context& cx, std::optional<Value> depth) {
  return depth.value_or(nil).is_nil() ? -1 : to_int64(cx, *depth);
}

Array& flatten(Context& cx, Array& self, std::optional<Value> depth) {
  Array& result = Array::with_capacity(cx, self.size());
  flatten_into(cx, result, self, depth_from(cx, depth));
  return result;
}

Array* flatten_in_place(Context& cx, Array& self, std::optional<Value> depth) {
  check_frozen(cx, self);
  Array& result = Array::with_capacity(cx, self.size());
  if (!flatten_into(cx, result, self, depth_from(cx, depth))) return nullptr;
  self.assign(cx, result);
  return &self;
}

Array& transpose(Context& cx, Array& self) {
  Array& columns = Array::create(cx);
  for (size_t i = 0; i < self.size(); ++i) {
    const Array& row = to_ary(cx, self[i]);
    while (i == 0 && columns.size() < row.size()) columns.push(cx, Array::with_capacity(cx, self.size()));
    if (row.size() != columns.size())
      raise(cx, Builtin::IndexError, "element size differs (", row.size(), " should be ", columns.size(), ")");
    for (size_t column = 0; column < row.size(); ++column) columns[column].as<Array>().push(cx, row[column]);
  }
  return columns;
}

// Element `index` of `self` and of each of `others`, which are Arrays.
Array& zipped_row(Context& cx, Array& self, Array& others, int64_t index) {
  Array& row = Array::with_capacity(cx, others.size() + 1);
  row.push(cx, self.at(index));
  for (Value other : others.elements()) row.push(cx, other.as<Array>().at(index));
  return row;
}

// The first `count` of `indices` select from `values`. They are fixnums.
Array& pick(Context& cx, Value /*self*/, Array& values, Array& indices, int64_t count) {
  Array& picked = Array::with_capacity(cx, count);
  for (int64_t i = 0; i < count; ++i) picked.push(cx, values.at(indices[i].as_fixnum()));
  return picked;
}

// Steps to the next arrangement of the first `length` indices. The unused ones follow them in ascending order.
bool next_permutation(Context& cx, Value /*self*/, Array& indices, int64_t length) {
  const std::span<Value> all = indices.mutable_elements(cx);
  std::ranges::reverse(all.subspan(length));
  return std::ranges::next_permutation(all, {}, &Value::as_fixnum).found;
}

// Counts like an odometer. Returns false when it has come round.
bool advance(Vector<size_t>& indices, const Vector<Array*>& factors) {
  for (size_t i = indices.size(); i-- > 0; indices[i] = 0)
    if (++indices[i] < factors[i]->size()) return true;
  return false;
}

Array& product(Context& cx, Array& self, Arguments others, Block block) {
  Vector<Array*> factors{&self};
  for (Value other : others) factors.push_back(&to_ary(cx, other));
  if (std::ranges::any_of(factors, &Array::empty)) return block.given() ? self : Array::create(cx);
  size_t total = 1;
  for (Array*& factor : factors) {
    if (block.given()) {
      factor = &factor->duplicate(cx);
    } else if (total *= factor->size(); total > Array::max_size) {
      raise(cx, Builtin::RangeError, "too big to product");
    }
  }
  Array& result = block.given() ? self : Array::with_capacity(cx, total);
  Vector<size_t> indices(factors.size());
  do {
    Array& tuple = Array::with_capacity(cx, factors.size());
    for (size_t i = 0; i < factors.size(); ++i) tuple.push(cx, (*factors[i])[indices[i]]);
    block.given() ? void(yield(cx, block, {tuple})) : result.push(cx, tuple);
  } while (advance(indices, factors));
  return result;
}

// For `flat_map`.
void append_flattened(Context& cx, Value /*self*/, Array& array, Value value) {
  const Array* nested = try_to_ary(cx, value);
  nested != nullptr ? array.append(cx, nested->elements()) : array.push(cx, value);
}

constexpr MethodDefinition methods[] = {
    method<reverse>("reverse"),         method<reverse_in_place>("reverse!"), method<rotate>("rotate"),
    method<rotate_in_place>("rotate!"), method<compact>("compact"),           method<compact_in_place>("compact!"),
    method<flatten>("flatten"),         method<flatten_in_place>("flatten!"), method<transpose>("transpose"),
    method<product>("product"),
};

constexpr MethodDefinition primitives[] = {
    method<zipped_row>("array_zipped_row"),
    method<pick>("array_pick"),
    method<next_permutation>("array_next_permutation"),
    method<append_flattened>("array_append_flattened"),
};

}  // namespace

void define_array_reshaping(Context& cx) {
  define_methods(cx, Builtin::Array, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
