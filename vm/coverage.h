#pragma once

#include "compiler/coverage.h"
#include "vm/calls/frame.h"

// Code that is compiled while Coverage is set up calls primitives that count here.
namespace carmine {

struct CoveredMethod {
  Module* owner;
  Symbol name;
  int64_t calls = 0;
};

struct Counter {
  CoveragePoint point;
  int64_t runs = 0;
  Vector<CoveredMethod> methods = {};  // That have this body.
};

struct CoveredSource {
  String* path;
  bool is_eval;
  int last_line;
  size_t first_counter;
  size_t counter_count;
  Unit* unit = nullptr;
  IdentityMap<size_t> bodies = {};  // Their counters, by offset.
};

struct Measurement {
  // Null for one of an earlier measurement, whose code may live on.
  Counter* counter(int64_t id) { return id >= first_counter ? &counters[id - first_counter] : nullptr; }
  void reset() { *this = {.first_counter = first_counter + std::ssize(counters)}; }

  bool is_set_up = false;
  bool is_running = false;
  bool lines = false;
  bool branches = false;
  bool methods = false;
  bool evals = false;
  int64_t first_counter = 0;
  Vector<Counter> counters = {};
  Vector<CoveredSource*> sources = {};
};

// Nothing unless such a source is to be measured.
std::optional<CoveragePlan> plan_coverage(Context& cx, bool is_eval);
// Call straight after compiling, before another plan can be made.
CoveredSource& add_covered_source(Context& cx, const CoveragePlan& plan, String& path, bool is_eval, int last_line);
// Has a method be reported even if it is never called.
void cover_method(Context& cx, const Method& method);

}  // namespace carmine
