#pragma once

#include <optional>
#include <span>

#include "vm/backtrace.h"

namespace carmine {

struct Array;

void define_backtraces(Context& cx);
void define_exception_reports(Context& cx);
void define_system_errors(Context& cx);
void define_warnings(Context& cx);

// The exception that `raise` would raise for these arguments.
Value exception_to_raise(Context& cx, Arguments arguments);

// Writes its message, backtrace and causes to `$stderr`, as for one that nothing rescued. It never raises.
void report_exception(Context& cx, Value exception);

// How many lines of a backtrace such a report shows after the first, as `--backtrace-limit` says. -1 is all.
int64_t& backtrace_limit(Context& cx);

// The part of the stack from `frame` outwards that `caller(start, length)` selects, where `start` may be a Range.
std::optional<std::span<Location>> select_locations(Context& cx, const Frame* frame, Value start, Value length);
Array& locations_as_text(Context& cx, std::span<Location> locations);
Array& locations_as_objects(Context& cx, std::span<Location> locations);

}  // namespace carmine
