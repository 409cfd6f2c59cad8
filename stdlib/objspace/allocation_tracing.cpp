// Where objects were made.
#include "stdlib/objspace/objspace.h"
#include "support/scope_exit.h"
#include "vm/backtrace.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/memory/inspection.h"
#include "vm/memory/weak_map.h"

namespace carmine {
namespace {

struct Origin {
  SourcePosition position;
  const Method* method;  // Null outside any.
  size_t generation;
};

struct Tracing {
  WeakMap<Origin> origins;
  size_t depth = 0;
};

void note_origin(void* cell, void* engine) {
  auto& cx = *static_cast<Context*>(engine);
  const Frame* frame = user_frame(cx.frame);
  if (frame == nullptr) return;
  const Method* method = cx.frame->native != nullptr ? cx.frame->native : frame->env->running_method();
  cx.state<Tracing>().origins.set(*static_cast<Object*>(cell), {caller_position(cx), method, heap::collection_count()});
}

void start(Context& cx, Value /*self*/) {
  if (cx.state<Tracing>().depth++ == 0) cx.free_lists.observe(note_origin, &cx);
}

void stop(Context& cx, Value /*self*/) {
  size_t& depth = cx.state<Tracing>().depth;
  if (depth > 0 && --depth == 0) cx.free_lists.observe(nullptr, nullptr);
}

Value trace(Context& cx, Value self, Block block) {
  if (!block.given()) raise(cx, Builtin::LocalJumpError, "no block given");
  start(cx, self);
  const ScopeExit done([&] { stop(cx, self); });
  return yield(cx, block);
}

void clear(Context& cx, Value /*self*/) { cx.state<Tracing>().origins = {}; }

const Origin* origin_of(Context& cx, Value object) { return cx.state<Tracing>().origins.find(object); }

String* source_file(Context& cx, Value /*self*/, Value object) {
  const Origin* origin = origin_of(cx, object);
  return origin != nullptr ? &origin->position.path->duplicate(cx) : nullptr;
}

std::optional<int> source_line(Context& cx, Value /*self*/, Value object) {
  const Origin* origin = origin_of(cx, object);
  return origin != nullptr ? std::optional(origin->position.line) : std::nullopt;
}

std::optional<size_t> generation(Context& cx, Value /*self*/, Value object) {
  const Origin* origin = origin_of(cx, object);
  return origin != nullptr ? std::optional(origin->generation) : std::nullopt;
}

String* class_path(Context& cx, Value /*self*/, Value object) {
  const Origin* origin = origin_of(cx, object);
  return origin != nullptr && origin->method != nullptr ? origin->method->home->name : nullptr;
}

Value method_id(Context& cx, Value /*self*/, Value object) {
  const Origin* origin = origin_of(cx, object);
  return origin != nullptr && origin->method != nullptr ? origin->method->original_name : nil;
}

constexpr MethodDefinition functions[] = {
    method<trace>("trace_object_allocations"),
    method<start>("trace_object_allocations_start", "trace_object_allocations_debug_start"),
    method<stop>("trace_object_allocations_stop"),
    method<clear>("trace_object_allocations_clear"),
    method<source_file>("allocation_sourcefile"),
    method<source_line>("allocation_sourceline"),
    method<generation>("allocation_generation"),
    method<class_path>("allocation_class_path"),
    method<method_id>("allocation_method_id"),
};

}  // namespace

void define_allocation_tracing(Context& cx, Module& object_space) {
  define_module_functions(cx, object_space, functions);
}

}  // namespace carmine
