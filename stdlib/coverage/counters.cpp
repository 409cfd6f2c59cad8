#include "stdlib/coverage/counters.h"

#include <algorithm>

#include "compiler/compile.h"
#include "frontend/parse.h"
#include "vm/binding.h"
#include "vm/compilation.h"
#include "vm/coverage.h"

namespace carmine {
namespace {

Counter* running_counter(Context& cx, int64_t id) {
  auto& measurement = cx.state<Measurement>();
  return measurement.is_running ? measurement.counter(id) : nullptr;
}

void count_run(Context& cx, Value /*self*/, int64_t id) {
  if (Counter* counter = running_counter(cx, id)) ++counter->runs;
}

void count_call(Context& cx, Value /*self*/, int64_t id) {
  Counter* counter = running_counter(cx, id);
  if (counter == nullptr || !cx.frame->env->has(Env::OfMethod)) return;
  const Method& running = *cx.frame->env->method;
  const auto method = std::ranges::find_if(counter->methods, [&](const CoveredMethod& each) {
    return each.owner == running.home && each.name == running.original_name;
  });
  if (method != counter->methods.end()) ++method->calls;
}

void set_up(Context& cx, Value /*self*/, bool lines, bool branches, bool methods, bool evals) {
  auto& measurement = cx.state<Measurement>();
  measurement.is_set_up = true;
  measurement.lines = lines;
  measurement.branches = branches;
  measurement.methods = methods;
  measurement.evals = evals;
}

void set_running(Context& cx, Value /*self*/, bool is_running) { cx.state<Measurement>().is_running = is_running; }
void stop(Context& cx, Value /*self*/) { cx.state<Measurement>().reset(); }

void clear(Context& cx, Value /*self*/) {
  for (Counter& counter : cx.state<Measurement>().counters) {
    counter.runs = 0;
    for (CoveredMethod& method : counter.methods) method.calls = 0;
  }
}

// [kind, place, runs, index of its choice or nil, [[owner, name, calls]…]]
Array& describe(Context& cx, const Counter& counter) {
  const CoveragePoint& point = counter.point;
  Array& place = Array::of(cx, {Value::fixnum(point.first_line), Value::fixnum(point.first_column),
                                Value::fixnum(point.last_line), Value::fixnum(point.last_column)});
  Array& methods = Array::create(cx);
  for (const CoveredMethod& method : counter.methods)
    methods.push(cx, Array::of(cx, {*method.owner, method.name, Value::fixnum(method.calls)}));
  const Value choice = point.choice != CoveragePoint::no_choice ? Value::fixnum(point.choice) : nil;
  return Array::of(cx, {intern(cx, point.kind), place, Value::fixnum(counter.runs), choice, methods});
}

// [[path, whether it is an eval, last line, points]…]
Array& sources(Context& cx, Value /*self*/) {
  const auto& measurement = cx.state<Measurement>();
  Array& all = Array::create(cx);
  for (const CoveredSource* source : measurement.sources) {
    Array& points = Array::with_capacity(cx, source->counter_count);
    for (const Counter& counter : std::span(measurement.counters).subspan(source->first_counter, source->counter_count))
      points.push(cx, describe(cx, counter));
    all.push(cx,
             Array::of(cx, {*source->path, Value::boolean(source->is_eval), Value::fixnum(source->last_line), points}));
  }
  return all;
}

// Those that measuring this source would count. None of it runs.
Array& countable_lines(Context& cx, Value /*self*/, String& source, String& path) {
  SyntaxTree tree(source.view(), {.stack_limit = cx.machine_stack_limit});
  CoveragePlan plan{.lines = true};
  if (tree.valid()) compile(tree, {.defers_methods = false, .stack_limit = cx.machine_stack_limit, .coverage = &plan});
  if (!tree.valid()) compile_source(cx, {source.view(), Encoding::Utf8, path});  // For its SyntaxError.
  Array& lines = Array::create(cx);
  for (const CoveragePoint& point : plan.points) lines.push(cx, Value::fixnum(point.first_line));
  return lines;
}

constexpr MethodDefinition primitives[] = {
    method<countable_lines>("coverage_countable_lines"),
    method<count_run>("count_run"),
    method<count_call>("count_call"),
    method<set_up>("coverage_set_up"),
    method<set_running>("coverage_set_running"),
    method<stop>("coverage_stop"),
    method<clear>("coverage_clear"),
    method<sources>("coverage_sources"),
};

}  // namespace

void define_coverage(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
