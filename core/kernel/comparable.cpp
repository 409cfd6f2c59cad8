#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

bool is_equal(Context& cx, Value self, Value other) {
  if (self == other) return true;
  const RecursionGuard guard(cx, "<=>"_sym, self, other);
  const Value order = guard.is_recursive() ? nil : call(cx, self, "<=>"_sym, {other});
  return !order.is_nil() && comparison_sign(cx, order, self, other) == 0;
}

template <int Least, int Most>
bool is_ordered(Context& cx, Value self, Value other) {
  const int sign = compare(cx, self, other);
  return sign >= Least && sign <= Most;
}

bool is_between(Context& cx, Value self, Value least, Value most) {
  return compare(cx, self, least) >= 0 && compare(cx, self, most) <= 0;
}

Value clamp(Context& cx, Value self, Value first, std::optional<Value> second) {
  const Range* range = second ? nullptr : &binding::convert<Range&>(cx, first);
  if (range != nullptr && range->excludes_end && !range->end.is_nil())
    raise(cx, Builtin::ArgumentError, "cannot clamp with an exclusive range");
  const Value least = range != nullptr ? range->begin : first;
  const Value most = range != nullptr ? range->end : second.value_or(nil);
  if (!least.is_nil() && !most.is_nil() && compare(cx, least, most) > 0)
    raise(cx, Builtin::ArgumentError, "min argument must be less than or equal to max argument");
  const int sign = least.is_nil() ? 1 : compare(cx, self, least);
  if (sign <= 0) return sign == 0 ? self : least;
  return !most.is_nil() && compare(cx, self, most) > 0 ? most : self;
}

constexpr MethodDefinition methods[] = {
    method<is_equal>("=="),        method<is_ordered<-1, -1>>("<"), method<is_ordered<-1, 0>>("<="),
    method<is_ordered<1, 1>>(">"), method<is_ordered<0, 1>>(">="),  method<is_between>("between?"),
    method<clamp>("clamp"),
};

}  // namespace

void define_comparable(Context& cx) { define_methods(cx, Builtin::Comparable, methods); }

}  // namespace carmine
