// Sorting without a block. The sort is a stable merge sort, as CRuby's is on Linux. It stays inside its buffers
// whatever a comparison answers, and works on a copy, which Ruby code cannot reach and an exception just abandons.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/array/array.h"
#include "core/enumerable/ordering.h"

namespace carmine {
namespace {

// Sorts `count` items into `to`. Both buffers hold the same items at the start.
template <typename Item, typename InOrder>
void merge_sort(Item* from, Item* to, size_t count, const InOrder& in_order) {
  if (count <= 2) {
    if (count == 2 && !in_order(to[0], to[1])) std::swap(to[0], to[1]);
    return;
  }
  const size_t half = count / 2;
  merge_sort(to, from, half, in_order);
  merge_sort(to + half, from + half, count - half, in_order);
  const Item* left = from;
  const Item* right = from + half;
  while (left != from + half && right != from + count) {
    const bool takes_left = in_order(*left, *right);
    *to++ = *(takes_left ? left : right);
    left += takes_left;
    right += !takes_left;
  }
  std::copy<const Item*>(right, from + count, std::copy<const Item*>(left, from + half, to));
}

// A value, with a number that orders it as its key does or, where the numbers of two are equal, leaves that open.
struct Ranked {
  uint64_t rank;
  Value value;
};

constexpr uint64_t sign_bit = uint64_t{1} << 63;

uint64_t no_rank(Value /*key*/) { return 0; }
uint64_t rank_of_fixnum(Value key) { return key.as_fixnum() ^ sign_bit; }

uint64_t rank_of_float(Value key) {
  const auto bits = std::bit_cast<uint64_t>(key.as_float() + 0.0);  // Adding zero makes -0.0 into 0.0.
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

uint64_t rank_of_string(Value key) {
  const std::string_view text = key.as<String>().view();
  uint64_t prefix = 0;
  std::memcpy(&prefix, text.data(), std::min(text.size(), sizeof prefix));
  return std::byteswap(prefix);
}

// Least significant byte first, skipping the bytes in which all ranks agree. Returns the buffer that has the result.
Ranked* radix_sort(Ranked* items, Ranked* spare, size_t count) {
  const uint64_t least = std::ranges::min(std::span(items, count), {}, &Ranked::rank).rank;
  uint64_t varying = 0;
  for (size_t i = 0; i < count; ++i) varying |= items[i].rank -= least;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((varying >> shift & 0xff) == 0) continue;
    uint32_t starts[256] = {};
    for (size_t i = 0; i < count; ++i) ++starts[items[i].rank >> shift & 0xff];
    std::exclusive_scan(starts, starts + 256, starts, 0U);
    for (size_t i = 0; i < count; ++i) spare[starts[items[i].rank >> shift & 0xff]++] = items[i];
    std::swap(items, spare);
  }
  return items;
}

// The positions of the keys in sorted order, as fixnums in `value`. No Value that the collector must see is in them.
class Ranking {
 public:
  Ranking(const Array& keys, uint64_t (*rank_of)(Value)) : count_(keys.size()), buffer_(2 * count_) {
    for (size_t i = 0; i < count_; ++i) buffer_[i] = {rank_of(keys[i]), Value::fixnum(static_cast<int64_t>(i))};
  }

  std::span<const Ranked> by_rank() {
    constexpr size_t least_for_radix = 128;
    if (std::ranges::is_sorted(items(), {}, &Ranked::rank)) return items();
    if (count_ >= least_for_radix) return {radix_sort(buffer_.data(), buffer_.data() + count_, count_), count_};
    return by([](const Ranked& left, const Ranked& right) { return left.rank <= right.rank; });
  }

  template <typename InOrder>
  std::span<const Ranked> by(const InOrder& in_order) {
    std::ranges::copy(items(), buffer_.data() + count_);
    merge_sort(buffer_.data() + count_, buffer_.data(), count_, in_order);
    return items();
  }

 private:
  std::span<const Ranked> items() const { return {buffer_.data(), count_}; }

  size_t count_;
  std::vector<Ranked> buffer_;
};

Array& permuted(Context& cx, const Array& values, std::span<const Ranked> order) {
  Array& result = Array::unfilled(cx, order.size());
  std::ranges::transform(order, result.mutable_elements(cx).begin(),
                         [&](const Ranked& item) { return values[item.value.as_fixnum()]; });
  return result;
}

// Neither array may be one that Ruby code can reach. They are equally long.
Array& sort_by_keys(Context& cx, Value /*self*/, Array& values, Array& keys) {
  auto all_keys = [&](Operand operand, auto is_of_kind) {
    return cx.is_pristine(Operator::Compare, operand) && std::ranges::all_of(keys.elements(), is_of_kind);
  };
  auto keys_in_order = [&](const Ranked& left, const Ranked& right) {
    return order_of(cx, keys[left.value.as_fixnum()], keys[right.value.as_fixnum()]) <= 0;
  };
  if (all_keys(OfInteger, [](Value key) { return key.is_fixnum(); }))
    return permuted(cx, values, Ranking(keys, rank_of_fixnum).by_rank());
  if (all_keys(OfFloat, [](Value key) { return key.is_float() && !std::isnan(key.as_float()); }))
    return permuted(cx, values, Ranking(keys, rank_of_float).by_rank());
  if (all_keys(OfString, [&](Value key) { return is_plain_string(cx, key); }))
    return permuted(cx, values, Ranking(keys, rank_of_string).by([&](const Ranked& left, const Ranked& right) {
      return left.rank != right.rank ? left.rank < right.rank : keys_in_order(left, right);
    }));
  return permuted(cx, values, Ranking(keys, no_rank).by(keys_in_order));
}

Array& sorted(Context& cx, Value self, Array& array) {
  constexpr size_t most_sorted_in_place = 32;
  Array& copy = Array::create(cx, array.elements());
  if (copy.size() > most_sorted_in_place) return sort_by_keys(cx, self, copy, copy);
  Value spare[most_sorted_in_place];
  std::ranges::copy(copy.elements(), spare);
  merge_sort(spare, copy.mutable_elements(cx).data(), copy.size(),
             [&](Value left, Value right) { return order_of(cx, left, right) <= 0; });
  return copy;
}

// The least element if `Sign` is -1, the greatest if it is 1.
template <int Sign>
Value extreme(Context& cx, Array& self) {
  Value best = self.at(0);
  size_t i = 1;
  if (best.is_fixnum() && cx.is_pristine(Operator::Compare, OfInteger)) {
    // Fixnums are in the order of their bits. Four are taken at a time, so that each does not wait for the last.
    const auto better = [](int64_t left, int64_t right) {
      return Sign < 0 ? std::min(left, right) : std::max(left, right);
    };
    const std::span all(reinterpret_cast<const int64_t*>(self.elements().data()), self.size());
    int64_t bits = all[0];
    for (; i + 4 <= all.size() && Value::from_bits(all[i] & all[i + 1] & all[i + 2] & all[i + 3]).is_fixnum(); i += 4)
      bits = better(bits, better(better(all[i], all[i + 1]), better(all[i + 2], all[i + 3])));
    for (; i < all.size() && self[i].is_fixnum(); ++i) bits = better(bits, all[i]);
    best = Value::from_bits(bits);
  }
  for (; i < self.size(); ++i)
    if (const Value element = self[i]; order_of(cx, best, element) == -Sign) best = element;
  return best;
}

// `[a, b].max` is too common to pay for a frame, so only the other forms go on to the prelude.
template <int Sign>
Value minimum_or_maximum(Context& cx, Array& self, std::optional<Value> count, Block block) {
  const Value wanted = count.value_or(nil);
  if (wanted.is_nil() && !block.given()) return extreme<Sign>(cx, self);
  if (wanted.is_nil()) return call(cx, *cx.primitives.get("array_extreme"_sym), self, {Value::fixnum(Sign)}, block);
  return extreme_elements(cx, self, to_int64(cx, wanted), Sign, block);
}

constexpr MethodDefinition methods[] = {method<minimum_or_maximum<-1>>("min"), method<minimum_or_maximum<1>>("max")};

constexpr MethodDefinition primitives[] = {
    method<sorted>("array_sorted"),
    method<sort_by_keys>("array_sort_by_keys"),
    method<extreme<-1>>("array_min"),
    method<extreme<1>>("array_max"),
};

}  // namespace

Array& sorted_by_keys(Context& cx, Array& values, Array& keys, Block compare) {
  if (!compare.given()) return &values == &keys ? sorted(cx, nil, values) : sort_by_keys(cx, nil, values, keys);
  return permuted(cx, values, Ranking(keys, no_rank).by([&](const Ranked& left, const Ranked& right) {
    return order_by(cx, keys[left.value.as_fixnum()], keys[right.value.as_fixnum()], compare) <= 0;
  }));
}

void define_array_sorting(Context& cx) {
  define_methods(cx, Builtin::Array, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
