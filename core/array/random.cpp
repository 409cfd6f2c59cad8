// Array#shuffle and #sample. They draw as CRuby does, so that a seed gives the same results.
#include "core/numeric/random.h"

#include <algorithm>

#include "core/array/array.h"

namespace carmine {
namespace {

Value generator_from(Context& cx, Keywords keywords) {
  keywords.allow_only(cx, {"random"_sym});
  return keywords.get(cx, "random"_sym);
}

Array& shuffle_in_place(Context& cx, Array& self, Keywords keywords) {
  const Value generator = generator_from(cx, keywords);
  if (try_shuffle(cx, generator, self.mutable_elements(cx))) return self;
  const size_t size = self.size();
  for (size_t left = size; left > 1; --left) {
    const size_t chosen = random_index(cx, generator, left);
    if (self.size() != size) raise(cx, Builtin::RuntimeError, "modified during shuffle");
    const std::span<Value> elements = self.mutable_elements(cx);
    std::swap(elements[left - 1], elements[chosen]);
  }
  return self;
}

Array& shuffle(Context& cx, Array& self, Keywords keywords) {
  return shuffle_in_place(cx, Array::create(cx, self.elements()), keywords);
}

// Each draw counts among the positions that have not been taken yet.
Array& sample_few(Context& cx, Array& self, size_t count, Value generator) {
  std::vector<size_t> taken;
  Array& result = Array::with_capacity(cx, count);
  for (const size_t size = self.size(); taken.size() < count;) {
    size_t position = random_index(cx, generator, size - taken.size());
    auto later = taken.begin();
    for (; later != taken.end() && *later <= position; ++later) ++position;
    taken.insert(later, position);
    result.push(cx, self.at(static_cast<int64_t>(position)));
  }
  return result;
}

// The first steps of a shuffle, which notes the elements that it has moved rather than move them.
Array& sample_many(Context& cx, Array& self, size_t count, Value generator) {
  IdentityMap<Value> moved;
  auto origin_of = [&](size_t position) {
    const Value own = Value::fixnum(static_cast<int64_t>(position));
    return moved.get(own, own);
  };
  Array& result = Array::with_capacity(cx, count);
  for (size_t i = 0, size = self.size(); i < count; ++i) {
    const size_t chosen = i + random_index(cx, generator, size - i);
    result.push(cx, self.at(origin_of(chosen).as_fixnum()));
    moved[Value::fixnum(static_cast<int64_t>(chosen))] = origin_of(i);
  }
  return result;
}

Value sample(Context& cx, Array& self, std::optional<int64_t> wanted, Keywords keywords) {
  constexpr size_t most_few = 10;
  const Value generator = generator_from(cx, keywords);
  if (!wanted) return self.at(self.size() < 2 ? 0 : static_cast<int64_t>(random_index(cx, generator, self.size())));
  if (*wanted < 0) raise(cx, Builtin::ArgumentError, "negative sample number");
  const size_t count = std::min<size_t>(*wanted, self.size());
  return count <= most_few ? sample_few(cx, self, count, generator) : sample_many(cx, self, count, generator);
}

constexpr MethodDefinition methods[] = {
    method<shuffle>("shuffle"),
    method<shuffle_in_place>("shuffle!"),
    method<sample>("sample"),
};

}  // namespace

void define_array_random(Context& cx) { define_methods(cx, Builtin::Array, methods); }

}  // namespace carmine
