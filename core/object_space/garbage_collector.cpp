#include <algorithm>

#include "core/kernel/kernel.h"
#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/classes/constants.h"
#include "vm/memory/inspection.h"

namespace carmine {
namespace {

// The heap has cells of many sizes. Figures that count slots take one to be an object with one instance variable.
constexpr size_t slot_size = sizeof(Object) + sizeof(Value);
constexpr size_t page_size = 4096;

struct Settings {
  bool is_paused = false;
  bool measures_time = true;
  Value stress = false_value;
  size_t latest_requested = 0;  // The number of the latest collection that the program asked for.
};

using Figure = std::pair<Symbol, Value>;

// All of them, in a new Hash or the given one, or just the one that a Symbol names.
Value report(Context& cx, std::optional<Value> wanted, std::initializer_list<Figure> figures) {
  const Value request = wanted.value_or(nil);
  if (request.is_symbol()) {
    const Figure* found = std::ranges::find(figures, Symbol(request), &Figure::first);
    if (found == figures.end()) raise(cx, Builtin::ArgumentError, "unknown key: ", Symbol(request));
    return found->second;
  }
  if (!request.is_nil() && !request.is<Hash>()) raise(cx, Builtin::TypeError, "non-hash or symbol given");
  Hash& all = request.is<Hash>() ? request.as<Hash>() : Hash::create(cx);
  for (const auto& [name, figure] : figures) all.set(cx, name, figure);
  return all;
}

Value amount(size_t number) { return Value::fixnum(static_cast<int64_t>(number)); }

void start(Context& cx, Value /*self*/, Keywords keywords) {
  keywords.allow_only(cx, {"full_mark"_sym, "immediate_mark"_sym, "immediate_sweep"_sym});
  auto& settings = cx.state<Settings>();
  if (settings.is_paused) heap::pause_collection(false);
  heap::collect();
  if (settings.is_paused) heap::pause_collection(true);
  settings.latest_requested = heap::statistics().collections;
  run_finalizers(cx, false);
}

size_t count(Context& /*cx*/, Value /*self*/) { return heap::statistics().collections; }
int64_t total_time(Context& /*cx*/, Value /*self*/) { return heap::statistics().collection_time.count(); }

Value stat(Context& cx, Value /*self*/, std::optional<Value> wanted) {
  const heap::Statistics now = heap::statistics();
  return report(cx, wanted,
                {{"count"_sym, amount(now.collections)},
                 {"time"_sym, amount(now.collection_time / std::chrono::milliseconds(1))},
                 {"heap_allocated_pages"_sym, amount(now.heap_bytes / page_size)},
                 {"heap_available_slots"_sym, amount(now.heap_bytes / slot_size)},
                 {"heap_live_slots"_sym, amount((now.heap_bytes - now.free_bytes) / slot_size)},
                 {"heap_free_slots"_sym, amount(now.free_bytes / slot_size)},
                 {"total_allocated_objects"_sym, amount(cx.free_lists.objects_taken())},
                 {"malloc_increase_bytes"_sym, amount(now.bytes_since_collection)},
                 {"minor_gc_count"_sym, amount(0)},
                 {"major_gc_count"_sym, amount(now.collections)},
                 {"compact_count"_sym, amount(0)},
                 {"heap_bytes"_sym, amount(now.heap_bytes)},
                 {"heap_free_bytes"_sym, amount(now.free_bytes)},
                 {"total_allocated_bytes"_sym, amount(now.allocated_bytes)}});
}

// There is one heap, whose number is 0.
Value stat_heap(Context& cx, Value self, std::optional<Value> which, std::optional<Value> wanted) {
  if (which.value_or(nil).is_nil()) {
    if (wanted && !wanted->is_nil() && !wanted->is<Hash>()) raise(cx, Builtin::TypeError, "non-hash given");
    Hash& all = wanted && wanted->is<Hash>() ? wanted->as<Hash>() : Hash::create(cx);
    all.set(cx, amount(0), stat_heap(cx, self, amount(0), std::nullopt));
    return all;
  }
  if (!which->is_integer()) raise(cx, Builtin::TypeError, "heap_name must be nil or an Integer");
  if (*which != amount(0)) raise(cx, Builtin::ArgumentError, "size pool index out of range");
  auto figure = [&](Symbol name) { return Figure(name, stat(cx, self, name)); };
  return report(cx, wanted,
                {{"slot_size"_sym, amount(slot_size)},
                 figure("heap_live_slots"_sym),
                 figure("heap_free_slots"_sym),
                 figure("total_allocated_objects"_sym)});
}

Value latest_gc_info(Context& cx, Value /*self*/, std::optional<Value> wanted) {
  const bool was_requested = cx.state<Settings>().latest_requested == heap::statistics().collections;
  return report(cx, wanted,
                {{"major_by"_sym, was_requested ? "force"_sym : "nofree"_sym},
                 {"need_major_by"_sym, nil},
                 {"gc_by"_sym, was_requested ? "method"_sym : "newobj"_sym},
                 {"immediate_sweep"_sym, false_value},
                 {"state"_sym, "none"_sym}});
}

// This collector has no settings.
Value config(Context& cx, Value /*self*/, std::optional<Value> changes) {
  auto* table = changes.value_or(nil).try_as<Hash>();
  if (table == nullptr && !changes.value_or(nil).is_nil()) raise(cx, Builtin::ArgumentError, "non-hash given");
  if (table != nullptr && !table->find(cx, "implementation"_sym).is_undefined())
    raise(cx, Builtin::ArgumentError, "Attempting to set read-only key \"Implementation\"");
  return report(cx, std::nullopt, {{"implementation"_sym, String::ascii(cx, "boehm")}});
}

// Returns whether collection was off before.
template <bool Paused>
bool set_paused(Context& cx, Value /*self*/) {
  const bool was_paused = std::exchange(cx.state<Settings>().is_paused, Paused);
  if (was_paused != Paused) heap::pause_collection(Paused);
  return was_paused;
}

Value stress(Context& cx, Value /*self*/) { return cx.state<Settings>().stress; }

Value set_stress(Context& cx, Value /*self*/, Value flag) {
  const int64_t interval = flag.is_fixnum() ? std::clamp<int64_t>(flag.as_fixnum(), 1, UINT32_MAX) : flag.is_truthy();
  cx.free_lists.stress.interval = static_cast<uint32_t>(interval);
  return cx.state<Settings>().stress = flag;
}

// Measuring costs nothing worth saving, so it goes on either way.
bool measures_time(Context& cx, Value /*self*/) { return cx.state<Settings>().measures_time; }
bool set_measures_time(Context& cx, Value /*self*/, bool flag) { return cx.state<Settings>().measures_time = flag; }

constexpr MethodDefinition functions[] = {
    method<start>("start"),
    method<count>("count"),
    method<total_time>("total_time"),
    method<stat>("stat"),
    method<stat_heap>("stat_heap"),
    method<latest_gc_info>("latest_gc_info"),
    method<config>("config"),
    method<set_paused<true>>("disable"),
    method<set_paused<false>>("enable"),
    method<stress>("stress"),
    method<set_stress>("stress="),
    method<measures_time>("measure_total_time"),
    method<set_measures_time>("measure_total_time="),
    // Objects never move.
    unavailable_method("compact", 0),
    unavailable_method("auto_compact", 0),
    unavailable_method("auto_compact=", 1),
    unavailable_method("latest_compact_info", 0),
    unavailable_method("verify_compaction_references", -1),
    unavailable_method("verify_internal_consistency", 0),
};

constexpr MethodDefinition collect[] = {method<start>("garbage_collect")};

}  // namespace

void resume_collection(Context& cx) { set_paused<false>(cx, nil); }

void define_garbage_collector(Context& cx, Module& object_space) {
  Module& collector = define_module(cx, cx.builtin(Builtin::Object), "GC"_sym);
  define_singleton_methods(cx, collector, functions);
  define_methods(cx, collector, collect);
  define_module_functions(cx, object_space, collect);
  const Value sizes = report(cx, std::nullopt,
                             {{"BASE_SLOT_SIZE"_sym, amount(slot_size)},
                              {"HEAP_PAGE_SIZE"_sym, amount(page_size)},
                              {"HEAP_COUNT"_sym, amount(1)}});
  for (const auto& [name, value] : {Figure("INTERNAL_CONSTANTS"_sym, sizes), Figure("OPTS"_sym, Array::create(cx))}) {
    value.as_object().freeze();
    set_constant(cx, collector, name, value);
  }
  define_collection_profiler(cx, collector);
}

}  // namespace carmine
