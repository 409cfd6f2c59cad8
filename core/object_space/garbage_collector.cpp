#include "core/object_space/object_space.h"
#include "vm/binding.h"

namespace carmine {
namespace {

void start(Context& cx, Value /*self*/, Keywords /*keywords*/) {
  heap::collect();
  run_finalizers(cx, false);
}

size_t count(Context& /*cx*/, Value /*self*/) { return heap::statistics().collections; }

Value stat(Context& cx, Value /*self*/, std::optional<Value> wanted) {
  const Value request = wanted.value_or(nil);
  if (!request.is_nil() && !request.is_symbol() && !request.is<Hash>())
    raise(cx, Builtin::TypeError, "non-hash or symbol given");
  const heap::Statistics now = heap::statistics();
  const std::pair<Symbol, size_t> figures[] = {{"count"_sym, now.collections},
                                               {"major_gc_count"_sym, now.collections},
                                               {"minor_gc_count"_sym, 0},
                                               {"heap_bytes"_sym, now.heap_bytes},
                                               {"heap_free_bytes"_sym, now.free_bytes},
                                               {"total_allocated_bytes"_sym, now.allocated_bytes}};
  Hash& all = request.is<Hash>() ? request.as<Hash>() : Hash::create(cx);
  for (const auto& [name, figure] : figures) all.set(cx, name, make_wide_integer(cx, figure));
  if (!request.is_symbol()) return all;
  const Value figure = all.find(cx, request);
  if (figure.is_undefined()) raise(cx, Builtin::ArgumentError, "unknown key: ", Symbol(request));
  return figure;
}

// Each returns whether collection was off before.
struct Pause {
  bool is_on;
};

template <bool Paused>
bool set_paused(Context& cx, Value /*self*/) {
  const bool was_paused = std::exchange(cx.state<Pause>().is_on, Paused);
  if (was_paused != Paused) heap::pause_collection(Paused);
  return was_paused;
}

constexpr MethodDefinition functions[] = {method<start>("start"), method<count>("count"), method<stat>("stat"),
                                          method<set_paused<true>>("disable"), method<set_paused<false>>("enable")};
constexpr MethodDefinition collect[] = {method<start>("garbage_collect")};

}  // namespace

void define_garbage_collector(Context& cx) {
  Module& collector = define_module(cx, cx.builtin(Builtin::Object), "GC"_sym);
  define_singleton_methods(cx, collector, functions);
  define_methods(cx, collector, collect);
  define_module_functions(cx, define_module(cx, cx.builtin(Builtin::Object), "ObjectSpace"_sym), collect);
}

}  // namespace carmine
