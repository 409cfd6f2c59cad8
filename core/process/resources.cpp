// Clocks, limits and priorities.
#include <sys/resource.h>

#include <ctime>

#include "core/io/file/file.h"
#include "core/process/process.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr NamedNumber constants[] = {
    {"CLOCK_REALTIME"_sym, CLOCK_REALTIME},
    {"CLOCK_MONOTONIC"_sym, CLOCK_MONOTONIC},
    {"CLOCK_PROCESS_CPUTIME_ID"_sym, CLOCK_PROCESS_CPUTIME_ID},
    {"CLOCK_THREAD_CPUTIME_ID"_sym, CLOCK_THREAD_CPUTIME_ID},
    {"CLOCK_MONOTONIC_RAW"_sym, CLOCK_MONOTONIC_RAW},
    {"CLOCK_REALTIME_COARSE"_sym, CLOCK_REALTIME_COARSE},
    {"CLOCK_MONOTONIC_COARSE"_sym, CLOCK_MONOTONIC_COARSE},
    {"CLOCK_BOOTTIME"_sym, CLOCK_BOOTTIME},
    {"CLOCK_REALTIME_ALARM"_sym, CLOCK_REALTIME_ALARM},
    {"CLOCK_BOOTTIME_ALARM"_sym, CLOCK_BOOTTIME_ALARM},
    {"CLOCK_TAI"_sym, CLOCK_TAI},
    {"RLIMIT_AS"_sym, RLIMIT_AS},
    {"RLIMIT_CORE"_sym, RLIMIT_CORE},
    {"RLIMIT_CPU"_sym, RLIMIT_CPU},
    {"RLIMIT_DATA"_sym, RLIMIT_DATA},
    {"RLIMIT_FSIZE"_sym, RLIMIT_FSIZE},
    {"RLIMIT_MEMLOCK"_sym, RLIMIT_MEMLOCK},
    {"RLIMIT_MSGQUEUE"_sym, RLIMIT_MSGQUEUE},
    {"RLIMIT_NICE"_sym, RLIMIT_NICE},
    {"RLIMIT_NOFILE"_sym, RLIMIT_NOFILE},
    {"RLIMIT_NPROC"_sym, RLIMIT_NPROC},
    {"RLIMIT_RSS"_sym, RLIMIT_RSS},
    {"RLIMIT_RTPRIO"_sym, RLIMIT_RTPRIO},
    {"RLIMIT_RTTIME"_sym, RLIMIT_RTTIME},
    {"RLIMIT_SIGPENDING"_sym, RLIMIT_SIGPENDING},
    {"RLIMIT_STACK"_sym, RLIMIT_STACK},
    {"PRIO_PROCESS"_sym, PRIO_PROCESS},
    {"PRIO_PGRP"_sym, PRIO_PGRP},
    {"PRIO_USER"_sym, PRIO_USER},
};

// Linux has one value for all three.
constexpr Symbol infinite_limits[] = {"RLIM_INFINITY"_sym, "RLIM_SAVED_CUR"_sym, "RLIM_SAVED_MAX"_sym};

// Ruby names these for systems without `clock_gettime`.
struct CoarseClock {
  Symbol name;
  clockid_t clock;
  int64_t tick;  // In nanoseconds.
};
constexpr CoarseClock coarse_clocks[] = {
    {"GETTIMEOFDAY_BASED_CLOCK_REALTIME"_sym, CLOCK_REALTIME, 1000},
    {"TIME_BASED_CLOCK_REALTIME"_sym, CLOCK_REALTIME, 1'000'000'000},
    {"TIMES_BASED_CLOCK_MONOTONIC"_sym, CLOCK_MONOTONIC, 10'000'000},
    {"GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID"_sym, CLOCK_PROCESS_CPUTIME_ID, 1000},
    {"TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID"_sym, CLOCK_PROCESS_CPUTIME_ID, 10'000'000},
    {"CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID"_sym, CLOCK_PROCESS_CPUTIME_ID, 1000},
};

std::optional<int> constant_named(std::string_view prefix, std::string_view rest) {
  for (const auto& [name, number] : constants)
    if (name.text().starts_with(prefix) && name.text().substr(prefix.size()) == rest) return static_cast<int>(number);
  return std::nullopt;
}

Value in_unit(Context& cx, int64_t nanoseconds, Value unit) {
  if (unit.is_nil() || unit == "float_second"_sym) return make_float(cx, static_cast<double>(nanoseconds) / 1e9);
  if (unit == "float_millisecond"_sym) return make_float(cx, static_cast<double>(nanoseconds) / 1e6);
  if (unit == "float_microsecond"_sym) return make_float(cx, static_cast<double>(nanoseconds) / 1e3);
  if (unit == "second"_sym) return Value::fixnum(nanoseconds / 1'000'000'000);
  if (unit == "millisecond"_sym) return Value::fixnum(nanoseconds / 1'000'000);
  if (unit == "microsecond"_sym) return Value::fixnum(nanoseconds / 1000);
  if (unit == "nanosecond"_sym) return make_integer(cx, nanoseconds);
  raise(cx, Builtin::ArgumentError, "unexpected unit: ", stringify(cx, unit));
}

template <bool IsResolution>
Value read_clock(Context& cx, Value /*self*/, Value id, std::optional<Value> unit) {
  CoarseClock clock{{}, id.is_symbol() ? 0 : to_int32(cx, id), 1};
  const std::string_view function = IsResolution ? "clock_getres" : "clock_gettime";
  if (id.is_symbol()) {
    const auto* coarse = std::ranges::find(coarse_clocks, Symbol(id), &CoarseClock::name);
    const std::optional<int> exact =
        Symbol(id).text().starts_with("CLOCK_") ? constant_named("", Symbol(id).text()) : std::nullopt;
    if (coarse == std::end(coarse_clocks) && !exact)
      raise_system_error(cx, EINVAL, join_text(cx, function, "(", inspect(cx, id), ")").view());
    clock = exact ? CoarseClock{{}, *exact, 1} : *coarse;
  }
  timespec time{};
  if ((IsResolution ? clock_getres : clock_gettime)(clock.clock, &time) < 0) raise_system_error(cx, errno, function);
  const int64_t exact = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  const int64_t nanoseconds = IsResolution ? std::max(exact, clock.tick) : exact - exact % clock.tick;
  if (IsResolution && unit == "hertz"_sym) return make_float(cx, 1e9 / static_cast<double>(nanoseconds));
  return in_unit(cx, nanoseconds, unit.value_or(nil));
}

Array& processor_times(Context& cx, Value /*self*/) {
  Array& times = Array::create(cx);
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      times.push(cx, in_unit(cx, time.tv_sec * 1'000'000'000 + time.tv_usec * 1000, nil));
  }
  return times;
}

const String* name_in(Context& cx, Value value) {
  return value.is_symbol() ? &to_string(cx, Symbol(value)) : try_to_str(cx, value);
}

int to_resource(Context& cx, Value resource) {
  const String* name = name_in(cx, resource);
  const std::optional<int> number = name != nullptr ? constant_named("RLIMIT_", name->view()) : to_int32(cx, resource);
  if (!number) raise(cx, Builtin::ArgumentError, "invalid resource name: ", *name);
  return *number;
}

Array& get_limit(Context& cx, Value /*self*/, Value resource) {
  rlimit limit{};
  if (getrlimit(to_resource(cx, resource), &limit) < 0) raise_system_error(cx, errno, "getrlimit");
  return Array::of(cx, {make_wide_integer(cx, limit.rlim_cur), make_wide_integer(cx, limit.rlim_max)});
}

void set_limit(Context& cx, Value /*self*/, Value resource, Value soft, std::optional<Value> hard) {
  const rlimit limit{to_limit(cx, soft), to_limit(cx, hard.value_or(nil).is_nil() ? soft : hard.value_or(nil))};
  if (setrlimit(to_resource(cx, resource), &limit) < 0) raise_system_error(cx, errno, "setrlimit");
}

int get_priority(Context& cx, Value /*self*/, int64_t kind, int64_t id) {
  errno = 0;
  const int priority = getpriority(static_cast<int>(kind), id);
  if (errno != 0) raise_system_error(cx, errno, "getpriority");
  return priority;
}

int set_priority(Context& cx, Value /*self*/, int64_t kind, int64_t id, Value priority) {
  if (setpriority(static_cast<int>(kind), id, to_int32(cx, priority)) < 0) raise_system_error(cx, errno, "setpriority");
  return 0;
}

constexpr MethodDefinition functions[] = {
    method<read_clock<false>>("clock_gettime"),
    method<read_clock<true>>("clock_getres"),
    method<get_limit>("getrlimit"),
    method<set_limit>("setrlimit"),
    method<get_priority>("getpriority"),
    method<set_priority>("setpriority"),
};

constexpr MethodDefinition primitives[] = {method<processor_times>("process_times")};

}  // namespace

uint64_t to_limit(Context& cx, Value limit) {
  if (const String* name = name_in(cx, limit)) {
    for (const Symbol known : infinite_limits)
      if (known.text().substr(std::strlen("RLIM_")) == name->view()) return RLIM_INFINITY;
    raise(cx, Builtin::ArgumentError, "invalid resource value: ", *name);
  }
  const Value number = to_integer(cx, limit);
  auto* big = number.try_as<BigInteger>();
  return big != nullptr && big->signed_size == 1 ? big->limbs()[0] : to_int64(cx, number);
}

void define_resources(Context& cx, Module& process) {
  define_module_functions(cx, process, functions);
  define_primitives(cx, primitives);
  define_numbers(cx, process, constants);
  for (const Symbol name : infinite_limits) set_constant(cx, process, name, make_wide_integer(cx, RLIM_INFINITY));
}

}  // namespace carmine
