#include "core/time/time.h"

#include "core/core.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

Time& initialize_copy(Context& cx, Time& self, Time& other) {
  check_frozen(cx, self);
  self.moment = other.initialized(cx).moment;
  self.set_kind(other.kind, other.offset);
  self.zone = other.zone;
  self.is_summer_time = other.is_summer_time;
  return self;
}

Duration moment_of(Context& cx, Time& time) { return time.initialized(cx).moment; }
bool has_zone_object(const Time& time) { return !time.zone.is_nil() && !time.zone.is<String>(); }

Time& copy_of(Context& cx, Time& time) {
  return initialize_copy(cx, create_object<Time>(cx, real_class_of(cx, time)), time);
}

// Another moment, in the same zone.
Time& moved_to(Context& cx, Time& time, Duration moment) {
  Time& moved = initialize_copy(cx, create_object<Time>(cx, cx.builtin(Builtin::Time)), time);
  moved.moment = moment;
  if (time.kind == Time::Kind::Local || has_zone_object(time))
    moved.set_zone(cx, has_zone_object(time) ? time.zone : nil);
  return moved;
}

Time& add(Context& cx, Time& self, Value seconds) {
  if (seconds.is<Time>()) raise(cx, Builtin::TypeError, "time + time?");
  return moved_to(cx, self, moment_of(cx, self).plus(cx, Duration::of(cx, seconds)));
}

Value subtract(Context& cx, Time& self, Value other) {
  if (!other.is<Time>()) return moved_to(cx, self, moment_of(cx, self).minus(cx, Duration::of(cx, other)));
  return make_float(cx, moment_of(cx, self).minus(cx, moment_of(cx, other.as<Time>())).to_double(cx));
}

Value order(Context& cx, Time& self, Value other) {
  if (!other.is<Time>()) {
    const RecursionGuard guard(cx, "<=>"_sym, self, other);
    const Value reversed = guard.is_recursive() ? nil : try_call(cx, other, "<=>"_sym, {self});
    return reversed.is_nil() || reversed.is_undefined() ? nil
                                                        : Value::fixnum(-comparison_sign(cx, reversed, self, other));
  }
  const Duration left = moment_of(cx, self);
  const Duration right = moment_of(cx, other.as<Time>());
  if (left.nanoseconds != right.nanoseconds) return Value::fixnum(left.nanoseconds < right.nanoseconds ? -1 : 1);
  return Value::fixnum(left.finer == right.finer ? 0 : compare(cx, left.finer, right.finer));
}

bool is_same_moment(Context& cx, Time& self, Value other) {
  return other.is<Time>() && order(cx, self, other) == Value::fixnum(0);
}

uint64_t hash(Context& cx, Time& self) {
  return to_hash_code(mix(static_cast<uint64_t>(moment_of(cx, self).nanoseconds) ^ cx.hash_seed));
}

Value to_seconds(Context& cx, Time& self) { return make_wide_integer(cx, moment_of(cx, self).seconds()); }
double to_float(Context& cx, Time& self) { return moment_of(cx, self).to_double(cx); }
Value to_rational(Context& cx, Time& self) { return moment_of(cx, self).to_rational(cx); }
int64_t nanosecond(Context& cx, Time& self) { return moment_of(cx, self).nanosecond(); }
int64_t microsecond(Context& cx, Time& self) { return nanosecond(cx, self) / 1000; }

Value fraction(Context& cx, Time& self) {
  const Duration part = moment_of(cx, self).fraction();
  return part.nanoseconds == 0 && part.is_whole() ? Value::fixnum(0) : part.to_rational(cx);
}

template <auto Member>
int64_t field(Context& cx, Time& self) {
  return self.civil(cx).*Member;
}
template <int Day>
bool falls_on(Context& cx, Time& self) {
  return self.civil(cx).day_of_week == Day;
}

bool is_utc(Context& cx, Time& self) { return self.initialized(cx).kind == Time::Kind::Utc; }
bool is_summer_time(Context& cx, Time& self) { return self.zoned(cx).is_summer_time; }
Value offset(Context& cx, Time& self) { return self.zoned(cx).offset; }

Value zone(Context& cx, Time& self) {
  if (is_utc(cx, self)) return String::ascii(cx, "UTC");
  return self.zoned(cx).zone.is<String>() ? self.zone.as<String>().duplicate(cx) : self.zone;
}

Time& make_utc(Context& cx, Time& self) {
  if (is_utc(cx, self)) return self;
  check_frozen(cx, self);
  self.set_kind(Time::Kind::Utc, Value::fixnum(0));
  return self;
}

Time& make_local(Context& cx, Time& self, std::optional<Value> zone) {
  const Value wanted = zone.value_or(nil);
  if (wanted.is_nil() && (self.initialized(cx).kind == Time::Kind::Local || has_zone_object(self))) return self;
  check_frozen(cx, self);
  self.set_zone(cx, wanted);
  return self.zoned(cx);
}

Time& in_utc(Context& cx, Time& self) { return make_utc(cx, copy_of(cx, self)); }

Time& in_zone(Context& cx, Time& self, std::optional<Value> zone) {
  Time& copy = copy_of(cx, self);
  if (copy.kind == Time::Kind::Local) copy.set_kind(Time::Kind::Local);
  return make_local(cx, copy, zone).zoned(cx);
}

String& strftime(Context& cx, Time& self, String& format) {
  if (!is_ascii_compatible(format.encoding()))
    raise(cx, Builtin::ArgumentError, "format should have ASCII compatible encoding");
  return format_time(cx, self, format.frozen_copy(cx).view(), format.encoding());
}

String& to_text(Context& cx, Time& self) { return format_time(cx, self, is_utc(cx, self) ? "%F %T UTC" : "%F %T %z"); }
String& to_c_text(Context& cx, Time& self) { return format_time(cx, self, "%c"); }

String& inspect_time(Context& cx, Time& self) {
  std::string format = "%F %T";
  if (!moment_of(cx, self).is_whole()) {
    format.append(" ").append(stringify(cx, fraction(cx, self)).view());
  } else if (nanosecond(cx, self) != 0) {
    const std::string_view digits = format_time(cx, self, ".%N").view();
    format.append(digits.substr(0, digits.find_last_not_of('0') + 1));
  }
  format.append(is_utc(cx, self) ? " UTC" : " %z");
  if (const int64_t seconds = std::abs(to_int64(cx, offset(cx, self))) % 60; seconds != 0)
    format.append(std::to_string(100 + seconds).substr(1));
  return format_time(cx, self, format);
}

String& to_xml_text(Context& cx, Time& self, std::optional<int64_t> digits) {
  const std::string_view whole = is_utc(cx, self) ? "%FT%TZ" : "%FT%T%:z";
  if (digits.value_or(0) <= 0) return format_time(cx, self, whole);
  return format_time(cx, self, std::string(whole).insert(5, ".%" + std::to_string(*digits) + "N"));
}

void set_abbreviation(Context& cx, Value /*self*/, Time& time, String& name) { time.zoned(cx).zone = name; }

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    method<add>("+"),
    method<subtract>("-"),
    method<order>("<=>"),
    method<is_same_moment>("eql?"),
    method<hash>("hash"),
    method<to_seconds>("to_i", "tv_sec"),
    method<to_float>("to_f"),
    method<to_rational>("to_r"),
    method<nanosecond>("nsec", "tv_nsec"),
    method<microsecond>("usec", "tv_usec"),
    method<fraction>("subsec"),
    method<field<&CivilTime::year>>("year"),
    method<field<&CivilTime::month>>("month", "mon"),
    method<field<&CivilTime::day>>("day", "mday"),
    method<field<&CivilTime::hour>>("hour"),
    method<field<&CivilTime::minute>>("min"),
    method<field<&CivilTime::second>>("sec"),
    method<field<&CivilTime::day_of_week>>("wday"),
    method<field<&CivilTime::day_of_year>>("yday"),
    method<falls_on<0>>("sunday?"),
    method<falls_on<1>>("monday?"),
    method<falls_on<2>>("tuesday?"),
    method<falls_on<3>>("wednesday?"),
    method<falls_on<4>>("thursday?"),
    method<falls_on<5>>("friday?"),
    method<falls_on<6>>("saturday?"),
    method<is_utc>("utc?", "gmt?"),
    method<is_summer_time>("isdst", "dst?"),
    method<offset>("utc_offset", "gmt_offset", "gmtoff"),
    method<zone>("zone"),
    method<make_utc>("utc", "gmtime"),
    method<make_local>("localtime"),
    method<in_utc>("getutc", "getgm"),
    method<in_zone>("getlocal"),
    method<strftime>("strftime"),
    method<to_text>("to_s"),
    method<to_c_text>("ctime", "asctime"),
    method<inspect_time>("inspect"),
    method<to_xml_text>("xmlschema", "iso8601"),
};

constexpr MethodDefinition primitives[] = {method<set_abbreviation>("time_set_abbreviation")};

}  // namespace

Value make_time(Context& cx, timespec moment) {
  auto& time = create_object<Time>(cx, cx.builtin(Builtin::Time));
  time.moment = Duration::of(moment);
  time.set_kind(Time::Kind::Local);
  return time;
}

timespec to_timespec(Context& cx, Value time) {
  if (!time.is<Time>() && !is_kind_of(cx, time, Builtin::Numeric))
    raise(cx, Builtin::TypeError, "can't convert ", real_class_of(cx, time), " into time");
  const Duration moment = time.is<Time>() ? moment_of(cx, time.as<Time>()) : Duration::of(cx, time);
  return {to_int64(cx, make_wide_integer(cx, moment.seconds())), moment.nanosecond()};
}

void define_time(Context& cx) {
  cx.builtin(Builtin::Time).allocator = allocate<Time>;
  include_module(cx, cx.builtin(Builtin::Time), cx.builtin(Builtin::Comparable));
  define_methods(cx, Builtin::Time, methods);
  define_primitives(cx, primitives);
  define_time_construction(cx);
}

}  // namespace carmine
