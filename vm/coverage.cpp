#include "vm/coverage.h"

#include <algorithm>

#include "vm/classes/method.h"
#include "vm/objects/string.h"

namespace carmine {

std::optional<CoveragePlan> plan_coverage(Context& cx, bool is_eval) {
  const auto& measurement = cx.state<Measurement>();
  if (!measurement.is_set_up || (is_eval && !measurement.evals)) return std::nullopt;
  return CoveragePlan{measurement.lines, measurement.branches, measurement.methods,
                      measurement.first_counter + std::ssize(measurement.counters)};
}

CoveredSource& add_covered_source(Context& cx, const CoveragePlan& plan, String& path, bool is_eval, int last_line) {
  auto& measurement = cx.state<Measurement>();
  auto& source = heap::make<CoveredSource>(&path.frozen_copy(cx), is_eval, last_line, measurement.counters.size(),
                                           plan.points.size());
  for (const CoveragePoint& point : plan.points) {
    if (point.kind == "callable") source.bodies[Value::fixnum(point.offset)] = measurement.counters.size();
    measurement.counters.push_back({point});
  }
  measurement.sources.push_back(&source);
  return source;
}

void cover_method(Context& cx, const Method& method) {
  auto& measurement = cx.state<Measurement>();
  if (!measurement.methods || method.code == nullptr) return;
  const auto source = std::find_if(measurement.sources.rbegin(), measurement.sources.rend(),
                                   [&](const CoveredSource* each) { return each->unit == method.code->unit; });
  if (source == measurement.sources.rend()) return;
  if (const size_t* body = (*source)->bodies.find(Value::fixnum(method.code->iseq->position.range.begin)))
    measurement.counters[*body].methods.push_back({method.home, method.original_name});
}

}  // namespace carmine
