// `Time.now`, `at`, `new`, `local` and `utc`.
#include "core/arity.h"
#include "core/time/time.h"
#include "support/ascii.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

Duration current_moment() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return Duration::of(now);
}

Value zone_option(Context& cx, Keywords options) {
  options.allow_only(cx, {"in"_sym});
  return options.get(cx, "in"_sym, nil);
}

Time& now(Context& cx, Module& klass, Keywords options) {
  auto& time = create_object<Time>(cx, klass);
  time.moment = current_moment();
  time.set_zone(cx, zone_option(cx, options));
  return time;
}

int64_t nanoseconds_in(Context& cx, Value unit) {
  if (unit == "millisecond"_sym) return 1'000'000;
  if (unit == "usec"_sym || unit == "microsecond"_sym) return 1000;
  if (unit == "nsec"_sym || unit == "nanosecond"_sym) return 1;
  raise(cx, Builtin::ArgumentError, "unexpected unit: ", stringify(cx, unit));
}

Time& at(Context& cx, Module& klass, Value seconds, std::optional<Value> fraction, std::optional<Value> unit,
         Keywords options) {
  auto& time = create_object<Time>(cx, klass);
  const Value zone = zone_option(cx, options);
  if (Time* other = fraction ? nullptr : seconds.try_as<Time>()) {
    time.moment = other->initialized(cx).moment;
    if (zone.is_nil())
      return call(cx, *find_method(cx, cx.builtin(Builtin::Time), "initialize_copy"_sym), time, {*other}).as<Time>();
  } else {
    const int64_t scale = nanoseconds_in(cx, unit.value_or("usec"_sym));
    time.moment = Duration::of(cx, seconds).plus(cx, Duration::of(cx, fraction.value_or(Value::fixnum(0)), scale));
  }
  time.set_zone(cx, zone);
  return time;
}

Value from_decimal(Context& cx, Value value) {
  return value.is<String>() ? call(cx, cx.builtin(Builtin::Kernel), "Integer"_sym, {value, Value::fixnum(10)}) : value;
}

int field(Context& cx, Value value, std::string_view name, int least, int most) {
  if (value.is_nil()) return least;
  const int64_t number = to_int64(cx, from_decimal(cx, value));
  // CRuby names the field only if the number would fit in its bits.
  const bool fits = number >= 0 && number < std::bit_ceil(static_cast<unsigned>(most) + 1);
  if (number < least || number > most) raise(cx, Builtin::ArgumentError, fits ? name : "argument", " out of range");
  return static_cast<int>(number);
}

int month_of(Context& cx, Value value) {
  const String* name = value.is_fixnum() || value.is_nil() ? nullptr : try_to_str(cx, value);
  for (int month = 0; name != nullptr && month < 12; ++month)
    if (ascii::equal_ignoring_case(name->view(), month_names[month].substr(0, 3))) return month + 1;
  return field(cx, name != nullptr ? *name : value, "mon", 1, 12);
}

// From a year, month, day, hour, minute and second, as if they were UTC's.
Duration wall_time(Context& cx, Arguments fields) {
  auto at = [&](size_t index) { return index < fields.size() ? fields[index] : nil; };
  const Value year = from_decimal(cx, at(0));
  CivilTime civil{to_int64(cx, year.is_nil() ? to_exact_number(cx, year) : year), month_of(cx, at(1)),
                  field(cx, at(2), "mday", 1, 31), field(cx, at(3), "hour", 0, 24)};
  civil.minute = field(cx, at(4), "min", 0, civil.hour == 24 ? 0 : 59);
  const Duration seconds = at(5).is_nil() ? Duration{} : Duration::of(cx, from_decimal(cx, at(5)));
  civil.second = field(cx, make_wide_integer(cx, seconds.seconds()), "sec", 0, civil.hour == 24 ? 0 : 60);
  return Duration::of_seconds(cx, civil.to_seconds()).plus(cx, seconds.fraction());
}

template <bool IsUtc>
Time& from_fields(Context& cx, Module& klass, Arguments fields) {
  auto& time = create_object<Time>(cx, klass);
  bool prefers_summer = false;
  if (fields.size() == 10) {  // As `to_a` gives them.
    time.moment = wall_time(cx, {fields[5], fields[4], fields[3], fields[2], fields[1], fields[0]});
    prefers_summer = fields[8].is_truthy();
  } else {
    if (fields.empty() || fields.size() > 8) raise_arity_error(cx, fields.size(), 1, 8);
    time.moment = wall_time(cx, fields);
  }
  if (fields.size() == 7 && !fields[6].is_nil()) {
    const Duration fraction = Duration::of(cx, from_decimal(cx, fields[6]), 1000);
    if (fraction.seconds() != 0) raise(cx, Builtin::ArgumentError, "subsecx out of range");
    time.moment = Duration::of_seconds(cx, time.moment.seconds()).plus(cx, fraction);
  }
  IsUtc ? time.set_kind(Time::Kind::Utc, Value::fixnum(0)) : time.set_zone_of_wall_time(cx, nil, prefers_summer);
  return time;
}

// text := year ["-" month "-" day (" " | "T") hour ":" minute ":" second ["." digits] [spaces] [zone]]
class TimeParser {
 public:
  TimeParser(Context& cx, String& text) : cx_(cx), whole_(text.frozen_copy(cx)), rest_(whole_.view()) {}

  Duration parse(int64_t precision) {
    if (!is_ascii_compatible(whole_.encoding())) fail("time string should have ASCII compatible encoding");
    if (rest_.empty() || ascii::is_space(rest_.front()) || ascii::is_space(rest_.back()))
      fail("can't parse: ", inspect(cx_, whole_));
    const bool is_negative = accept('-');
    if (!is_negative) accept('+');
    const std::string_view year = digits();
    if (year.empty()) fail("can't parse: ", inspect(cx_, whole_));
    if (year.size() < 4) fail("year must be 4 or more digits: ", is_negative ? "-" : "", year);
    fields_[0] = integer_from_digits(cx_, (is_negative ? "-" : "") + std::string(year), 10);
    if (rest_.empty()) return wall_time(cx_, {fields_, 1});
    if (accept('-')) fields_[1] = two_digits("mon");
    if (!fields_[1].is_nil() && accept('-')) fields_[2] = two_digits("mday");
    const Duration fraction = fields_[2].is_nil() ? Duration{} : parse_time_of_day(precision);
    parse_zone();
    return wall_time(cx_, {fields_, std::size(fields_)}).plus(cx_, fraction);
  }

  Value zone() const { return zone_; }

 private:
  template <typename... Pieces>
  [[noreturn]] void fail(const Pieces&... pieces) const {
    raise(cx_, Builtin::ArgumentError, pieces...);
  }

  bool accept(char wanted) { return rest_.starts_with(wanted) && !take(1).empty(); }
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view digits() { return take(rest_.find_first_not_of("0123456789")); }
  bool skip_spaces() { return !take(rest_.find_first_not_of(spaces)).empty(); }

  Value two_digits(std::string_view name) {
    const std::string_view context = whole_.view().substr(whole_.size() - rest_.size() - 1, 11);
    const std::string_view number = digits();
    if (number.size() == 2) return integer_from_digits(cx_, number, 10);
    const bool follows_mark = context[0] == '-' || context[0] == ':';
    fail("two digits ", name, " is expected", follows_mark ? " after '" + std::string(1, context[0]) + "'" : "", ": ",
         context);
  }

  Duration parse_time_of_day(int64_t precision) {
    if (!accept('T') && !skip_spaces()) return {};
    if (rest_.empty() || !ascii::is_digit(rest_[0])) return {};
    const std::string_view start = rest_;
    auto so_far = [&] { return start.substr(0, start.size() - rest_.size() + 1); };
    constexpr std::string_view names[] = {"hour", "min", "sec"};
    for (size_t i = 0; i < std::size(names); ++i) {
      if (i > 0 && rest_.starts_with('.')) fail("fraction ", names[i - 1], " is not supported: ", so_far());
      if (i > 0 && !accept(':')) fail("missing ", names[i], " part: ", so_far());
      fields_[3 + i] = two_digits(names[i]);
    }
    if (!accept('.')) return {};
    const std::string_view before_fraction = so_far();
    const std::string_view fraction = digits().substr(0, precision < 0 ? SIZE_MAX : precision);
    if (fraction.empty()) fail("subsecond expected after dot: ", before_fraction);
    return Duration::of(cx_, call(cx_, join_text(cx_, "0.", fraction), "to_r"_sym));
  }

  void parse_zone() {
    skip_spaces();
    const std::string_view name = take(rest_.find_first_of(spaces));
    if (skip_spaces()) fail("can't parse at: ", rest_);
    if (!name.empty()) zone_ = String::create(cx_, name, whole_.encoding());
    if (name.empty() && fields_[3].is_nil()) fail("no time information");
  }

  static constexpr std::string_view spaces = " \t\n\v\f\r";

  Context& cx_;
  String& whole_;
  std::string_view rest_;
  Value fields_[6];
  Value zone_;
};

Time& initialize(Context& cx, Time& self, Arguments fields, Keywords options) {
  check_frozen(cx, self);
  if (fields.size() > 7) raise_arity_error(cx, fields.size(), 0, 7);
  options.allow_only(cx, {"in"_sym, "precision"_sym});
  Value zone = options.get(cx, "in"_sym, nil);
  if (fields.empty()) {
    self.moment = current_moment();
    self.set_zone(cx, zone);
    return self;
  }
  if (fields.size() == 1 && fields[0].is<String>()) {
    const Value precision = options.get(cx, "precision"_sym, Value::fixnum(9));
    TimeParser parser(cx, fields[0].as<String>());
    self.moment = parser.parse(precision.is_nil() ? -1 : to_int64(cx, precision));
    if (!parser.zone().is_nil()) zone = parser.zone();
  } else {
    if (fields.size() == 7 && !fields[6].is_nil() && !std::exchange(zone, fields[6]).is_nil())
      raise(cx, Builtin::ArgumentError, "timezone argument given as positional and keyword arguments");
    self.moment = wall_time(cx, fields);
  }
  const bool names_season = zone == "dst"_sym || zone == "std"_sym;
  self.set_zone_of_wall_time(cx, names_season ? nil : zone, zone == "dst"_sym);
  return self;
}

constexpr MethodDefinition methods[] = {private_method<initialize>("initialize")};

constexpr MethodDefinition functions[] = {
    method<now>("now"),
    requiring_one(method<at>("at")),
    method<from_fields<true>>("utc", "gm"),
    method<from_fields<false>>("local", "mktime"),
};

}  // namespace

void define_time_construction(Context& cx) {
  define_methods(cx, Builtin::Time, methods);
  define_singleton_methods(cx, Builtin::Time, functions);
}

}  // namespace carmine
