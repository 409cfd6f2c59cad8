// A Range as a value, and as an interval.
#include "vm/objects/range.h"

#include <cmath>

#include "core/core.h"
#include "core/enumerable/contents.h"
#include "core/enumerable/ordering.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

void check_uninitialized(Context& cx, Range& self) {
  check_frozen(cx, self);
  if (self.initialized) raise_name_error(cx, self, "initialize"_sym, join_text(cx, "'initialize' called twice"));
}

void initialize(Context& cx, Range& self, Value begin, Value end, std::optional<bool> excludes_end) {
  check_uninitialized(cx, self);
  self.initialize(cx, begin, end, excludes_end.value_or(false));
}

Range& initialize_copy(Context& cx, Range& self, Range& other) {
  check_uninitialized(cx, self);
  self.begin = other.begin;
  self.end = other.end;
  self.excludes_end = other.excludes_end;
  self.initialized = other.initialized;
  return self;
}

Value begin_of(Context& /*cx*/, Range& self) { return self.begin; }
Value end_of(Context& /*cx*/, Range& self) { return self.end; }
bool excludes_end(Context& /*cx*/, Range& self) { return self.excludes_end; }

template <bool (*Same)(Context&, Value, Value)>
bool is_same(Context& cx, Range& self, Value value) {
  const Range* other = value.try_as<Range>();
  if (other == nullptr || self.excludes_end != other->excludes_end) return false;
  const RecursionGuard guard(cx, "=="_sym, self, value);
  return guard.is_recursive() || (Same(cx, self.begin, other->begin) && Same(cx, self.end, other->end));
}

uint64_t hash(Context& cx, Range& self) {
  ContentHash code(cx, self, self.excludes_end ? "..."_sym : ".."_sym);
  code.add(self.begin);
  code.add(self.end);
  return code.finish();
}

String& with_dots(Context& cx, const Range& range, String& begin, String& end) {
  String& text = begin.duplicate(cx);
  text.append(cx, String::ascii(cx, range.excludes_end ? "..." : ".."));
  text.append(cx, end);
  return text;
}

String& to_s(Context& cx, Range& self) {
  String& begin = stringify(cx, self.begin);
  return with_dots(cx, self, begin, stringify(cx, self.end));
}

String& inspect_range(Context& cx, Range& self) {
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return String::ascii(cx, self.excludes_end ? "(... ... ...)" : "(... .. ...)");
  auto shown = [&](Value bound, Value other) -> String& {
    return bound.is_nil() && !other.is_nil() ? String::ascii(cx, "") : inspect(cx, bound);
  };
  String& begin = shown(self.begin, self.end);
  return with_dots(cx, self, begin, shown(self.end, self.begin));
}

// What `order` gives for two values that cannot be compared. It counts as "greater".
constexpr int unordered = 2;

int order(Context& cx, Value left, Value right) {
  const Value result = spaceship(cx, left, right);
  if (result.is_fixnum()) return three_way<int64_t>(result.as_fixnum(), 0);
  return result.is_nil() ? unordered : comparison_sign(cx, result, left, right);
}

// Whether `value` comes no later than the end, where nil is no end at all.
bool is_within_end(Context& cx, Value value, Value end, bool is_exclusive) {
  return end.is_nil() || order(cx, value, end) <= (is_exclusive ? -1 : 0);
}

bool covers_value(Context& cx, Range& self, Value value) {
  return (self.begin.is_nil() || order(cx, self.begin, value) <= 0) &&
         is_within_end(cx, value, self.end, self.excludes_end);
}

// Whether something could lie from the beginning of `first` to the end of `second`.
bool begins_before_end_of(Context& cx, const Range& first, const Range& second) {
  return first.begin.is_nil() || is_within_end(cx, first.begin, second.end, second.excludes_end);
}

Value maximum_or_nil(Context& cx, Range& range) {
  Value maximum;
  const Object* error = rescue(cx, [&] { maximum = call(cx, range, "max"_sym); });
  if (error != nullptr && !is_kind_of(cx, *error, Builtin::TypeError)) raise(cx, *error);
  return maximum;
}

bool covers_range(Context& cx, Range& self, Range& other) {
  if ((!self.end.is_nil() && other.end.is_nil()) || (!self.begin.is_nil() && other.begin.is_nil())) return false;
  if (!begins_before_end_of(cx, other, other)) return false;
  if (!other.begin.is_nil() && !covers_value(cx, self, other.begin)) return false;
  const int ends = self.end.is_nil() ? (other.end.is_nil() ? 0 : 1) : order(cx, self.end, other.end);
  if (ends == unordered) return false;
  if (ends > 0 || (ends == 0 && (other.excludes_end || !self.excludes_end))) return true;
  if (self.excludes_end || !other.excludes_end) return false;
  const Value maximum = maximum_or_nil(cx, other);
  return !maximum.is_nil() && order(cx, self.end, maximum) >= 0;
}

bool covers(Context& cx, Range& self, Value value) {
  return value.is<Range>() ? covers_range(cx, self, value.as<Range>()) : covers_value(cx, self, value);
}

bool overlaps(Context& cx, Range& self, Range& other) {
  if (!begins_before_end_of(cx, other, self) || !begins_before_end_of(cx, self, other)) return false;
  if (!self.begin.is_nil() && !other.begin.is_nil()) {
    if (order(cx, self.begin, other.begin) == unordered) return false;
  } else if (self.begin.is_nil() && other.begin.is_nil() && !self.end.is_nil() && !other.end.is_nil()) {
    return order(cx, self.end, other.end) != unordered;
  }
  return begins_before_end_of(cx, self, self) && begins_before_end_of(cx, other, other);
}

// Whether `include?` means `cover?`, as it does for numbers and times.
bool is_linear(Context& cx, Range& self) {
  auto is_point = [&](Value bound) {
    return bound.is_fixnum() || is_kind_of(cx, bound, Builtin::Numeric) || is_kind_of(cx, bound, Builtin::Time);
  };
  return is_point(self.begin) || is_point(self.end) || !try_to_integer(cx, self.begin).is_nil() ||
         !try_to_integer(cx, self.end).is_nil();
}

// Nil unless both bounds are fixnums.
Value fixnum_count(Context& cx, Range& self) {
  if (!self.begin.is_fixnum() || !self.end.is_fixnum()) return nil;
  const __int128_t distance = __int128_t{self.end.as_fixnum()} - self.begin.as_fixnum();
  return make_wide_integer(cx, std::max<__int128_t>(distance + (self.excludes_end ? 0 : 1), 0));
}

// Nil unless both bounds are fixnums, and something lies between them.
Value fixnum_maximum(const Range& self) {
  if (!self.begin.is_fixnum() || !self.end.is_fixnum()) return nil;
  const int64_t last = self.end.as_fixnum() - (self.excludes_end ? 1 : 0);
  return last >= self.begin.as_fixnum() ? Value::fixnum(last) : nil;
}

// The commonest forms of these three are not worth a frame, so only the others go on to the prelude.
Value first(Context& cx, Range& self, std::optional<Value> count) {
  if (self.begin.is_nil()) raise(cx, Builtin::RangeError, "cannot get the first element of beginless range");
  return count ? call(cx, *cx.primitives.get("range_first"_sym), self, {*count}) : self.begin;
}

Value last(Context& cx, Range& self, std::optional<Value> count) {
  if (self.end.is_nil()) raise(cx, Builtin::RangeError, "cannot get the last element of endless range");
  return count ? call(cx, *cx.primitives.get("range_last"_sym), self, {*count}) : self.end;
}

Value maximum(Context& cx, Range& self, std::optional<Value> count, Block block) {
  if (const Value found = count || block.given() ? nil : fixnum_maximum(self); !found.is_nil()) return found;
  return call(cx, *cx.primitives.get("range_maximum"_sym), self,
              {count.value_or(nil), count ? false_value : true_value}, block);
}

// Null unless both bounds are fixnums.
Array* fixnums(Context& cx, Range& self) {
  const Value count = fixnum_count(cx, self);
  if (count.is_nil()) return nullptr;
  if (!count.is_fixnum() || count.as_fixnum() > int64_t{Array::max_size})
    raise(cx, Builtin::RangeError, "range too big to convert into an array");
  Array& numbers = Array::unfilled(cx, count.as_fixnum());
  int64_t next = self.begin.as_fixnum();
  for (Value& number : numbers.mutable_elements(cx)) number = Value::fixnum(next++);
  return &numbers;
}

// Nil unless both bounds are Integers.
Value last_integer(Context& cx, Range& self) {
  if (!self.begin.is_integer() || !self.end.is_integer()) return nil;
  if (!self.excludes_end) return self.end;
  return self.end.is_fixnum() ? make_integer(cx, self.end.as_fixnum() - 1) : call(cx, self.end, "pred"_sym);
}

// Whether a Float leads from one plain number to another, so that `step` has nothing to check.
bool steps_by_plain_floats(Context& /*cx*/, Range& self, Value step) {
  auto is_plain = [](Value number) { return number.is_fixnum() || number.is_float(); };
  return is_plain(self.begin) && is_plain(self.end) && step.is_float() && step.as_float() != 0;
}

// Neighbouring Floats have neighbouring ordinals.
int64_t float_ordinal(Context& /*cx*/, Value /*self*/, double number) {
  const auto magnitude = std::bit_cast<int64_t>(std::abs(number));
  return number < 0 ? -magnitude : magnitude;
}

double float_at_ordinal(Context& /*cx*/, Value /*self*/, int64_t ordinal) {
  const auto magnitude = std::bit_cast<double>(std::abs(ordinal));
  return ordinal < 0 ? -magnitude : magnitude;
}

int order_bounds(Context& cx, Value /*self*/, Value left, Value right) { return order(cx, left, right); }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<begin_of>("begin"),
    method<end_of>("end"),
    method<excludes_end>("exclude_end?"),
    method<first>("first"),
    method<last>("last"),
    method<maximum>("max"),
    method<is_same<equal>>("=="),
    method<is_same<eql>>("eql?"),
    method<hash>("hash"),
    method<to_s>("to_s"),
    method<inspect_range>("inspect"),
    method<covers_value>("==="),
    method<covers>("cover?"),
    method<overlaps>("overlap?"),
};

constexpr MethodDefinition primitives[] = {
    method<begin_of>("range_begin"),
    method<end_of>("range_end"),
    method<excludes_end>("range_excludes_end"),
    method<is_linear>("range_is_linear"),
    method<covers_value>("range_covers"),
    method<fixnums>("range_fixnums"),
    method<fixnum_count>("range_fixnum_count"),
    method<order_bounds>("range_order"),
    method<last_integer>("range_last_integer"),
    method<steps_by_plain_floats>("range_steps_by_plain_floats"),
    method<float_ordinal>("float_ordinal"),
    method<float_at_ordinal>("float_at_ordinal"),
};

}  // namespace

void define_range(Context& cx) {
  Module& range = cx.builtin(Builtin::Range);
  range.allocator = allocate<Range>;
  include_module(cx, range, cx.builtin(Builtin::Enumerable));
  define_methods(cx, range, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
