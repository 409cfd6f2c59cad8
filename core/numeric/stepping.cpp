// What `step`, `upto` and `downto` work out before they loop.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/numeric/numeric.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// The limit, which may be nil, and the step.
Array& step_arguments(Context& cx, Value /*self*/, Array& arguments, Hash& options, bool has_block) {
  const Keywords keywords(&options);
  keywords.allow_only(cx, {"to"_sym, "by"_sym});
  const auto argument = [&](size_t index, Symbol keyword, std::string_view name) {
    if (index >= arguments.size()) return keywords.get(cx, keyword, nil);
    if (!keywords.get(cx, keyword).is_undefined()) raise(cx, Builtin::ArgumentError, name, " is given twice");
    return arguments[index];
  };
  const Value limit = argument(0, "to"_sym, "to");
  const Value step = argument(1, "by"_sym, "step");
  if (step.is_nil() && arguments.size() > 1 && has_block) raise(cx, Builtin::TypeError, "step must be numeric");
  if (!step.is_nil() && equal(cx, step, zero)) raise(cx, Builtin::ArgumentError, "step can't be 0");
  return Array::of(cx, {limit, step.is_nil() ? one : step});
}

bool is_ascending(Context& cx, Value /*self*/, Value step) { return is_positive(cx, step); }

// Whether they ascend, or nil unless there is nothing to `step` but three fixnums.
Value direction_of_fixnums(Context& /*cx*/, Value self, Value limit, Value step, Hash& options) {
  if (!self.is_fixnum() || !limit.is_fixnum() || !step.is_fixnum() || step == zero || !options.empty()) return nil;
  return step.as_fixnum() > 0 ? true_value : false_value;
}

// How many values a Float progression has, allowing for rounding errors. It may be infinite.
double float_step_count(double first, double limit, double step, bool excludes_limit) {
  if (step == 0) return HUGE_VAL;
  if (std::isinf(step)) return (step > 0 ? first <= limit : first >= limit) ? 1 : 0;
  const double steps = (limit - first) / step;
  const double error =
      std::min((std::abs(first) + std::abs(limit) + std::abs(limit - first)) / std::abs(step) * DBL_EPSILON, 0.5);
  if (std::isnan(steps) || steps < 0 || (excludes_limit && steps == 0)) return 0;
  const double last = excludes_limit ? std::max(std::floor(steps - error), 0.0) : std::floor(steps + error);
  const double beyond = (last + 1) * step + first;
  const bool also_fits = beyond == limit ? !excludes_limit && first != limit : (beyond < limit) == (step > 0);
  return last + (also_fits ? 2 : 1);
}

double float_count(Context& /*cx*/, Value /*self*/, double first, double limit, double step, bool excludes_limit) {
  return float_step_count(first, limit, step, excludes_limit);
}

Value step_size(Context& cx, Value /*self*/, Value first, Value limit, Value step) {
  if (call(cx, first, is_positive(cx, step) ? ">"_sym : "<"_sym, {limit}).is_truthy()) return zero;
  if (first.is_float() || limit.is_float() || step.is_float()) {
    const double count = float_step_count(to_double(cx, first), to_double(cx, limit), to_double(cx, step), false);
    return std::isinf(count) ? make_float(cx, count) : integer_from_double(cx, count);
  }
  return number_add(cx, call(cx, number_subtract(cx, limit, first), "div"_sym, {step}), one);
}

constexpr MethodDefinition primitives[] = {
    method<step_arguments>("numeric_step_arguments"), method<direction_of_fixnums>("numeric_direction_of_fixnums"),
    method<is_ascending>("numeric_is_ascending"),     method<float_count>("numeric_float_step_count"),
    method<step_size>("numeric_step_size"),
};

}  // namespace

void define_stepping(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
