// Comparing arrays, and searching them by `==`. Any comparison can run Ruby code that resizes an array or moves its
// storage, so no size or pointer is kept across one.
#include <algorithm>

#include "core/array/array.h"
#include "core/enumerable/contents.h"
#include "core/enumerable/ordering.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

template <bool (*Same)(Context&, Value, Value)>
bool have_same_elements(Context& cx, Array& left, Array& right, Symbol operation) {
  if (left.size() != right.size()) return false;
  if (left.elements().data() == right.elements().data()) return true;
  size_t i = std::ranges::mismatch(left.elements(), right.elements()).in1 - left.elements().begin();
  if (i == left.size()) return true;
  const RecursionGuard guard(cx, operation, left, right);
  if (guard.is_recursive()) return true;
  for (; i < left.size(); ++i)
    if (!Same(cx, left[i], right[i]) || left.size() != right.size()) return false;
  return true;
}

bool is_equal(Context& cx, Array& self, Value other) {
  if (other.is<Array>()) return have_same_elements<equal>(cx, self, other.as<Array>(), "=="_sym);
  return responds_to(cx, other, "to_ary"_sym) && equal(cx, other, self);
}

bool is_eql(Context& cx, Array& self, Value other) {
  return other.is<Array>() && have_same_elements<eql>(cx, self, other.as<Array>(), "eql?"_sym);
}

Value order(Context& cx, Array& self, Value value) {
  Array* other = try_to_ary(cx, value);
  if (other == nullptr) return nil;
  const RecursionGuard guard(cx, "<=>"_sym, self, *other);
  if (other != &self && !guard.is_recursive()) {
    for (size_t i = 0; i < self.size() && i < other->size(); ++i)
      if (const Value result = spaceship(cx, self[i], (*other)[i]); result != Value::fixnum(0)) return result;
  }
  return Value::fixnum(three_way(self.size(), other->size()));
}

uint64_t hash(Context& cx, Array& self) {
  ContentHash code(cx, self, "Array"_sym);
  for (size_t i = 0; i < self.size() && !code.is_settled(); ++i) code.add(self[i]);
  return code.finish();
}

// `element == wanted`, with the test for whether that is mere identity taken out of the loop.
class Matcher {
 public:
  Matcher(Context& cx, Value wanted)
      : cx_(cx),
        wanted_(wanted),
        fixnums_by_bits_(wanted.is_fixnum() && cx.is_pristine(Operator::Equal, OfInteger)),
        symbols_by_bits_(cx.is_pristine(Operator::Equal, OfSpecial)) {}

  bool operator()(Value element) const {
    if (element == wanted_) return true;
    if (element.is_fixnum() ? fixnums_by_bits_ : symbols_by_bits_ && (element.is_symbol() || element.is_nil()))
      return false;
    return dispatch_equal(cx_, element, wanted_);
  }

 private:
  Context& cx_;
  Value wanted_;
  bool fixnums_by_bits_;
  bool symbols_by_bits_;
};

std::optional<size_t> index(Context& cx, Array& self, Value wanted) {
  const Matcher matches(cx, wanted);
  for (size_t i = 0; i < self.size(); ++i)
    if (matches(self[i])) return i;
  return std::nullopt;
}

std::optional<size_t> last_index(Context& cx, Array& self, Value wanted) {
  const Matcher matches(cx, wanted);
  for (size_t i = self.size(); i-- > 0; i = std::min(i, self.size()))
    if (matches(self[i])) return i;
  return std::nullopt;
}

bool includes(Context& cx, Array& self, Value wanted) { return index(cx, self, wanted).has_value(); }

size_t count(Context& cx, Array& self, Value wanted) {
  const Matcher matches(cx, wanted);
  size_t total = 0;
  for_each_element(self, [&](Value element) { total += matches(element) ? 1 : 0; });
  return total;
}

template <size_t Position>
Array* associated(Context& cx, Array& self, Value wanted) {
  for (size_t i = 0; i < self.size(); ++i) {
    Array* entry = try_to_ary(cx, self[i]);
    if (entry != nullptr && entry->size() > Position && equal(cx, (*entry)[Position], wanted)) return entry;
  }
  return nullptr;
}

Value delete_equal(Context& cx, Array& self, Value wanted, Block block) {
  const Matcher matches(cx, wanted);
  Value removed = undefined;
  size_t kept = 0;
  for_each_element(self, [&](Value element) {
    if (matches(element)) {
      removed = element;
      return;
    }
    if (!removed.is_undefined()) self.set(cx, kept, element);
    ++kept;
  });
  if (removed.is_undefined()) return block.given() ? yield(cx, block, {wanted}) : nil;
  self.resize(cx, std::min(kept, self.size()));
  return removed;
}

constexpr MethodDefinition methods[] = {
    method<is_equal>("=="),
    method<is_eql>("eql?"),
    method<order>("<=>"),
    method<hash>("hash"),
    method<includes>("include?"),
    method<associated<0>>("assoc"),
    method<associated<1>>("rassoc"),
    method<delete_equal>("delete"),
};

constexpr MethodDefinition primitives[] = {
    method<index>("array_index"),
    method<last_index>("array_last_index"),
    method<count>("array_count"),
};

}  // namespace

void define_array_comparisons(Context& cx) {
  define_methods(cx, Builtin::Array, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
