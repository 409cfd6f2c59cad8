#pragma once

#include "vm/calls/call.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

// `<=>` for loops over many values: numbers and strings are compared in line.
namespace carmine {

template <typename T>
int three_way(T left, T right) {
  return (left > right) - (left < right);
}

// What `left <=> right` gives.
inline Value spaceship(Context& cx, Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum() && cx.is_pristine(Operator::Compare, OfInteger))
    return Value::fixnum(three_way(left.as_fixnum(), right.as_fixnum()));
  if (left.is_flonum() && right.is_flonum() && cx.is_pristine(Operator::Compare, OfFloat))
    return Value::fixnum(three_way(left.as_flonum(), right.as_flonum()));
  if (is_plain_string(cx, left) && right.is<String>() && cx.is_pristine(Operator::Compare, OfString)) {
    const int order = left.as<String>().view().compare(right.as<String>().view());
    if (order != 0 || left.as<String>().encoding() == right.as<String>().encoding())
      return Value::fixnum(three_way(order, 0));
  }
  return call(cx, left, "<=>"_sym, {right});
}

// As `compare`.
inline int order_of(Context& cx, Value left, Value right) {
  const Value order = spaceship(cx, left, right);
  return order.is_fixnum() ? three_way<int64_t>(order.as_fixnum(), 0) : comparison_sign(cx, order, left, right);
}

// By the block, if there is one.
inline int order_by(Context& cx, Value left, Value right, Block compare) {
  return compare.given() ? comparison_sign(cx, yield(cx, compare, {left, right}), left, right)
                         : order_of(cx, left, right);
}

}  // namespace carmine
