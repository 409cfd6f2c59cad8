// `min(count)`, `max(count)`, `minmax` and their `_by` forms, in one pass.
#include <algorithm>
#include <utility>

#include "core/array/array.h"
#include "core/enumerable/ordering.h"

namespace carmine {
namespace {

// Gathers candidates, and now and then selects the best of them. Which of several equal ones survive is up to the
// details of that selection, so they are such that it is the same ones as on CRuby.
class Shortlist : public NativeObject<Shortlist> {
 public:
  static constexpr std::string_view type_name = "shortlist";

  void start(Context& cx, int64_t count, int sign, bool has_keys) {
    if (count < 0) raise(cx, Builtin::ArgumentError, "negative size (", count, ")");
    count_ = count;
    sign_ = sign;
    values_ = &Array::with_capacity(cx, Array::most_embedded);
    keys_ = has_keys ? &Array::with_capacity(cx, Array::most_embedded) : values_;
  }

  void offer(Context& cx, Value key, Value value, Block compare) {
    if (!threshold_.is_undefined() && sign_ * order_by(cx, key, threshold_, compare) <= 0) return;
    check_idle(cx);
    values_->push(cx, value);
    if (keys_ != values_) keys_->push(cx, key);
    if (values_->size() / 4 >= count_) shorten(cx, compare);
  }

  Array& finish(Context& cx, Block compare) {
    check_idle(cx);
    shorten(cx, compare);
    is_busy_ = true;
    Array& best = sorted_by_keys(cx, *values_, *keys_, compare);
    if (sign_ > 0) std::ranges::reverse(best.mutable_elements(cx));
    best.resize(cx, std::min(best.size(), count_));
    return best;
  }

 private:
  struct Stretch {
    size_t start;
    size_t end;
  };

  // An `each` can keep its block, and call it from a comparison or later.
  void check_idle(Context& cx) const {
    if (is_busy_) raise(cx, Builtin::RuntimeError, sign_ < 0 ? "min" : "max", " reentered");
  }

  // Unlucky pivots would make it quadratic, so after many of them it keeps every candidate, for the final sort.
  void shorten(Context& cx, Block compare) {
    constexpr int most_rounds = 100;
    if (values_->size() <= count_ || has_given_up_) return;
    is_busy_ = true;
    Stretch open{0, values_->size()};
    has_given_up_ = true;
    for (int round = 0; round < most_rounds && has_given_up_; ++round) {
      const Stretch tied = partition(cx, open, compare);
      if (count_ < tied.start) {
        open.end = tied.start;
      } else if (count_ > tied.end) {
        open.start = tied.end;
      } else {
        threshold_ = (*keys_)[tied.start];
        values_->resize(cx, count_);
        keys_->resize(cx, count_);
        has_given_up_ = false;
      }
    }
    is_busy_ = false;
  }

  // Puts those that beat the middle one first, and then those that tie with it, whose place it returns.
  Stretch partition(Context& cx, Stretch open, Block compare) {
    size_t ties_start = open.end - 1;
    swap(cx, open.start + (ties_start - open.start) / 2, ties_start);
    const Value pivot = (*keys_)[ties_start];
    size_t better_end = open.start;
    for (size_t i = open.start; i < ties_start;) {
      const int lead = sign_ * order_by(cx, (*keys_)[i], pivot, compare);
      if (lead > 0) swap(cx, i, better_end++);
      if (lead == 0)
        swap(cx, i, --ties_start);
      else
        ++i;
    }
    const size_t ties = open.end - ties_start;
    for (size_t i = 0; i < ties && better_end + i < open.end - 1 - i; ++i) swap(cx, better_end + i, open.end - 1 - i);
    return {better_end, better_end + ties};
  }

  void swap(Context& cx, size_t left, size_t right) {
    std::swap(values_->mutable_elements(cx)[left], values_->mutable_elements(cx)[right]);
    if (keys_ != values_) std::swap(keys_->mutable_elements(cx)[left], keys_->mutable_elements(cx)[right]);
  }

  Array* values_ = nullptr;
  Array* keys_ = nullptr;        // The same array, if the values are compared themselves.
  Value threshold_ = undefined;  // Only a key that beats it can still be among the best.
  size_t count_ = 0;
  int sign_ = 0;
  bool is_busy_ = false;
  bool has_given_up_ = false;
};

// The least and the greatest so far. Taking elements in pairs needs three comparisons for two, rather than four.
class Bounds : public NativeObject<Bounds> {
 public:
  static constexpr std::string_view type_name = "bounds";

  void offer(Context& cx, Value key, Value value, Block compare) {
    const Item second{key, value};
    if (waiting_.key.is_undefined()) {
      waiting_ = second;
      return;
    }
    const Item first = std::exchange(waiting_, {});
    const int order = order_by(cx, first.key, second.key, compare);
    widen(cx, order > 0 ? second : first, order < 0 ? second : first, compare);
  }

  Array& finish(Context& cx, Block compare) {
    if (!waiting_.key.is_undefined()) widen(cx, waiting_, waiting_, compare);
    return Array::of(cx, {least_.value, most_.value});
  }

 private:
  struct Item {
    Value key = undefined;
    Value value = nil;
  };

  void widen(Context& cx, Item low, Item high, Block compare) {
    if (least_.key.is_undefined() || order_by(cx, low.key, least_.key, compare) < 0) least_ = low;
    if (most_.key.is_undefined() || order_by(cx, high.key, most_.key, compare) > 0) most_ = high;
  }

  Item least_;
  Item most_;
  Item waiting_;
};

Bounds& bounds_start(Context& cx, Value /*self*/) { return create_object<Bounds>(cx, cx.builtin(Builtin::Object)); }

// Null if nothing is wanted.
Shortlist* shortlist_start(Context& cx, Value /*self*/, int64_t count, int64_t sign, bool has_keys) {
  if (count == 0) return nullptr;
  auto& list = create_object<Shortlist>(cx, cx.builtin(Builtin::Object));
  list.start(cx, count, static_cast<int>(sign), has_keys);
  return &list;
}

template <typename Gatherer>
void offer(Context& cx, Value /*self*/, Gatherer& gatherer, Value key, Value value, Block compare) {
  gatherer.offer(cx, key, value, compare);
}

template <typename Gatherer>
Array& finish(Context& cx, Value /*self*/, Gatherer& gatherer, Block compare) {
  return gatherer.finish(cx, compare);
}

constexpr MethodDefinition primitives[] = {
    method<shortlist_start>("shortlist_start"),    method<offer<Shortlist>>("shortlist_offer"),
    method<finish<Shortlist>>("shortlist_finish"), method<bounds_start>("bounds_start"),
    method<offer<Bounds>>("bounds_offer"),         method<finish<Bounds>>("bounds_finish"),
};

}  // namespace

Array& extreme_elements(Context& cx, const Array& array, int64_t count, int sign, Block compare) {
  if (count == 0) return Array::create(cx);
  Shortlist list;
  list.start(cx, count, sign, false);
  for_each_element(array, [&](Value element) { list.offer(cx, element, element, compare); });
  return list.finish(cx, compare);
}

void define_array_extremes(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
