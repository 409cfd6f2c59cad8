// Backtraces as a program sees them: as lines of text, or as Thread::Backtrace::Location.
#include <algorithm>

#include "core/exception/exception.h"
#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

struct LocationObject : NativeObject<LocationObject> {
  Location location;
};

struct LocationClass {
  Module* klass;
};

String& path(Context& /*cx*/, LocationObject& self) { return *self.location.code->unit->path; }
String* absolute_path(Context& /*cx*/, LocationObject& self) { return self.location.code->unit->real_path; }
int lineno(Context& /*cx*/, LocationObject& self) { return self.location.line(); }
String& label(Context& cx, LocationObject& self) { return self.location.label(cx); }
String& base_label(Context& cx, LocationObject& self) { return self.location.base_label(cx); }
String& to_s(Context& cx, LocationObject& self) { return self.location.to_text(cx); }
String& inspect_location(Context& cx, LocationObject& self) { return inspect(cx, self.location.to_text(cx)); }

// Makes the exception's `field` from its record, the first time.
Value presented(Context& cx, Value exception, Symbol field, Array& (*present)(Context&, std::span<Location>)) {
  const Value known = find_field(cx, exception, field);
  auto* record = get_field(cx, exception, "backtrace_record"_sym).try_as<Backtrace>();
  if (!known.is_undefined() || record == nullptr) return known.is_undefined() ? nil : known;
  Array& made = present(cx, record->locations());
  force_field(cx, exception.as_object(), field, made);
  return made;
}

Value backtrace(Context& cx, Value self) { return presented(cx, self, "backtrace"_sym, locations_as_text); }
Value backtrace_locations(Context& cx, Value self) {
  return presented(cx, self, "backtrace_locations"_sym, locations_as_objects);
}

template <typename Element>
bool is_array_of(Value value) {
  return value.is<Array>() && std::ranges::all_of(value.as<Array>().elements(), &Value::is<Element>);
}

Value set_backtrace(Context& cx, Value self, Value given) {
  Value lines = given.is<String>() ? Value(Array::of(cx, {given})) : given;
  if (is_array_of<LocationObject>(given) && !given.as<Array>().empty()) {
    set_field(cx, self, "backtrace_locations"_sym, given);
    lines = Array::create(cx);
    for (Value each : given.as<Array>().elements())
      lines.as<Array>().push(cx, each.as<LocationObject>().location.to_text(cx));
  }
  if (!lines.is_nil() && !is_array_of<String>(lines))
    raise(cx, Builtin::TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location");
  if (lines.is_nil()) {
    backtrace_locations(cx, self);
    remove_field(cx, self, "backtrace_record"_sym);
    remove_field(cx, self, "backtrace"_sym);
  } else {
    set_field(cx, self, "backtrace"_sym, lines);
  }
  return lines;
}

struct Limit {
  int64_t lines = -1;
};

int64_t limit(Context& cx, Value /*self*/) { return backtrace_limit(cx); }

// Of the code that raised it.
Array& local_variables(Context& cx, Value self) {
  Array& names = Array::create(cx);
  auto* record = get_field(cx, self, "backtrace_record"_sym).try_as<Backtrace>();
  const Code* code = record != nullptr && record->size > 0 ? record->locations()[0].code : nullptr;
  for (; code != nullptr; code = code->parent)
    for (uint32_t slot = 0; slot < code->local_count; ++slot)
      if (const std::string_view name = code->iseq->local_name(slot); is_variable_name(name, ""))
        names.push(cx, intern(cx, name, code->unit->encoding));
  return to_ary(cx, call(cx, names, "uniq"_sym));
}

constexpr MethodDefinition location_methods[] = {
    method<path>("path"),
    method<absolute_path>("absolute_path"),
    method<lineno>("lineno"),
    method<label>("label"),
    method<base_label>("base_label"),
    method<to_s>("to_s"),
    method<inspect_location>("inspect"),
};

constexpr MethodDefinition exception_methods[] = {method<backtrace>("backtrace"),
                                                  method<backtrace_locations>("backtrace_locations"),
                                                  method<set_backtrace>("set_backtrace")};
constexpr MethodDefinition name_error_methods[] = {method<local_variables>("local_variables")};
constexpr MethodDefinition functions[] = {method<limit>("limit")};

}  // namespace

int64_t& backtrace_limit(Context& cx) { return cx.state<Limit>().lines; }

const Location* location_of(Context& cx, Value exception, size_t level) {
  const auto* objects = backtrace_locations(cx, exception).try_as<Array>();
  auto* object = objects != nullptr && level < objects->size() ? (*objects)[level].try_as<LocationObject>() : nullptr;
  return object != nullptr ? &object->location : nullptr;
}

std::optional<std::span<Location>> select_locations(Context& cx, const Frame* frame, Value start, Value length) {
  const int64_t first = start.is<Range>() ? 0 : to_int64(cx, start);
  const int64_t count = length.is_nil() ? INT64_MAX : to_int64(cx, length);
  if (first < 0) raise(cx, Builtin::ArgumentError, "negative level (", first, ")");
  if (count < 0) raise(cx, Builtin::ArgumentError, "negative size (", count, ")");
  const std::span<Location> all = Backtrace::capture_from(cx, frame, static_cast<size_t>(first) + count).locations();
  const std::optional<Extent> extent = start.is<Range>() ? clip_extent(cx, start.as<Range>(), std::ssize(all))
                                                         : clip_extent(first, count, std::ssize(all));
  return extent ? std::optional(all.subspan(extent->start, extent->length)) : std::nullopt;
}

Array& locations_as_objects(Context& cx, std::span<Location> locations) {
  Array& objects = Array::with_capacity(cx, locations.size());
  for (const Location& location : locations) {
    auto& object = create_object<LocationObject>(cx, *cx.state<LocationClass>().klass);
    object.location = location;
    objects.push(cx, object);
  }
  return objects;
}

void define_backtraces(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  Module& backtrace = define_class(cx, cx.builtin(Builtin::Thread), "Backtrace"_sym, object);
  undefine_new(cx, backtrace);
  define_singleton_methods(cx, backtrace, functions);
  Module& location = define_class(cx, backtrace, "Location"_sym, object);
  cx.state<LocationClass>().klass = &location;
  undefine_new(cx, location);
  define_methods(cx, location, location_methods);
  define_methods(cx, Builtin::Exception, exception_methods);
  define_methods(cx, Builtin::NameError, name_error_methods);
}

}  // namespace carmine
