#pragma once

#include <optional>
#include <span>
#include <string>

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

// What `detailed_message` adds to `message`, as CRuby's error_highlight does: the failing line, underlined. It is
// empty for an exception that is not about a name or an argument, or whose source is in no file.
std::string source_excerpt(Context& cx, Value exception, std::string_view message);
// They are on until this turns them off. Turning them on also stands in for `require "error_highlight"`.
void use_source_excerpts(Context& cx, bool wanted);

// One of the exception's `backtrace_locations`, or null.
const Location* location_of(Context& cx, Value exception, size_t level);

// How many lines of a backtrace such a report shows after the first, as `--backtrace-limit` says. -1 is all.
int64_t& backtrace_limit(Context& cx);

// The part of the stack from `frame` outwards that `caller(start, length)` selects, where `start` may be a Range.
std::optional<std::span<Location>> select_locations(Context& cx, const Frame* frame, Value start, Value length);
Array& locations_as_objects(Context& cx, std::span<Location> locations);

}  // namespace carmine
