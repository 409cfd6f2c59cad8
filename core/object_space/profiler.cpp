// GC::Profiler
#include <cstdio>

#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/globals.h"
#include "vm/memory/inspection.h"

namespace carmine {
namespace {

using Seconds = std::chrono::duration<double>;

struct Profile {
  // Takes what has happened since the last look.
  static Profile& current(Context& cx) {
    auto& profile = cx.state<Profile>();
    const heap::Statistics now = heap::statistics();
    if (profile.is_on) profile.time += now.collection_time - profile.seen.collection_time;
    for (size_t number = profile.seen.collections + 1; profile.is_on && number <= now.collections; ++number)
      if (const auto collection = heap::past_collection(number)) profile.collections.push_back(*collection);
    profile.seen = now;
    return profile;
  }

  bool is_on = false;
  heap::Statistics seen{};
  std::chrono::nanoseconds time{};
  Vector<heap::Collection> collections;
};

template <bool On>
void turn(Context& cx, Value /*self*/) {
  Profile::current(cx).is_on = On;
}

bool is_enabled(Context& cx, Value /*self*/) { return cx.state<Profile>().is_on; }

void clear(Context& cx, Value /*self*/) {
  Profile& profile = Profile::current(cx);
  profile.time = {};
  profile.collections.clear();
}

double total_time(Context& cx, Value self) {
  return is_enabled(cx, self) ? Seconds(Profile::current(cx).time).count() : 0;
}

Array* raw_data(Context& cx, Value self) {
  if (!is_enabled(cx, self)) return nullptr;
  Array& records = Array::create(cx);
  for (const heap::Collection& collection : Profile::current(cx).collections) {
    Hash& record = Hash::create(cx);
    record.set(cx, "GC_TIME"_sym, make_float(cx, Seconds(collection.duration).count()));
    record.set(cx, "GC_INVOKE_TIME"_sym, make_float(cx, Seconds(collection.start).count()));
    record.set(cx, "HEAP_USE_SIZE"_sym, make_wide_integer(cx, collection.heap_bytes - collection.free_bytes));
    record.set(cx, "HEAP_TOTAL_SIZE"_sym, make_wide_integer(cx, collection.heap_bytes));
    record.set(cx, "GC_IS_MARKED"_sym, true_value);
    records.push(cx, record);
  }
  return &records;
}

String& result(Context& cx, Value /*self*/) {
  const Profile& profile = Profile::current(cx);
  if (!profile.is_on || profile.collections.empty()) return String::create(cx, "");
  String& text =
      join_text(cx, "GC ", profile.seen.collections, " invokes.\n",
                "Index    Invoke Time(sec)       Use Size(byte)     Total Size(byte)          GC Time(ms)\n");
  size_t index = 0;
  for (const heap::Collection& collection : profile.collections) {
    char line[128];
    std::snprintf(line, sizeof line, "%5zu %19.3f %20zu %20zu %20.6f\n", ++index, Seconds(collection.start).count(),
                  collection.heap_bytes - collection.free_bytes, collection.heap_bytes,
                  Seconds(collection.duration).count() * 1000);
    text.append_bytes(cx, static_cast<const char*>(line));
  }
  return text;
}

void report(Context& cx, Value self, std::optional<Value> output) {
  call(cx, output.value_or(get_global(cx, "$stdout"_sym)), "write"_sym, {result(cx, self)});
}

constexpr MethodDefinition functions[] = {
    method<turn<true>>("enable"),     method<turn<false>>("disable"), method<is_enabled>("enabled?"),
    method<clear>("clear"),           method<raw_data>("raw_data"),   method<result>("result"),
    method<total_time>("total_time"), method<report>("report"),
};

}  // namespace

void define_collection_profiler(Context& cx, Module& collector) {
  define_singleton_methods(cx, define_module(cx, collector, "Profiler"_sym), functions);
}

}  // namespace carmine
