// What ractor.rb stands on.
#include "stdlib/ractor/ractor.h"

#include "stdlib/definitions.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/concurrency/fiber.h"
#include "vm/concurrency/isolation.h"
#include "vm/concurrency/thread.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// Nil in the main one.
Value current(Context& cx, Value /*self*/) { return cx.thread->isolate != nullptr ? cx.thread->isolate->ractor : nil; }

// The thread has not run yet.
void adopt_thread(Context& cx, Value /*self*/, Value ractor, Thread& thread) {
  begin_isolation(cx, ractor_class(cx, "IsolationError"_sym), is_shareable);
  thread.isolate = &heap::make<Isolate>(ractor, &thread, IdentityMap<Value>());
  for (const auto& [global, constant] :
       {std::pair{"$stdin"_sym, "STDIN"_sym}, {"$stdout"_sym, "STDOUT"_sym}, {"$stderr"_sym, "STDERR"_sym}})
    thread.isolate->globals[global] = get_constant(cx, cx.builtin(Builtin::Object), constant);
  set_field(cx, *thread.root_fiber, "storage"_sym, nil);
}

void run_as_own_block(Context& cx, Value /*self*/, Proc& block) { cx.fiber->own_block = block.code; }
void check_block(Context& cx, Value /*self*/, Proc& block) { check_self_contained(cx, block); }
bool can_share(Context& cx, Value /*self*/, Value value) { return is_shareable(cx, value); }
Value share(Context& cx, Value /*self*/, Value value) { return make_shareable(cx, value); }
Value copy(Context& cx, Value /*self*/, Value value, bool moves) { return copy_for_other_ractor(cx, value, moves); }

Proc& share_block(Context& cx, Value /*self*/, Value given, bool as_lambda, Keywords options) {
  options.allow_only(cx, {"self"_sym});
  const Value receiver = options.get(cx, "self"_sym, nil);
  const Proc* block = given.try_as<Proc>();
  if (block == nullptr) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  if (!is_shareable(cx, receiver))
    raise(cx, ractor_class(cx, "IsolationError"_sym), "self should be shareable: ", inspect(cx, receiver));
  Proc& proc = block->duplicate(cx, cx.builtin(Builtin::Proc));
  if (proc.code != nullptr) proc.self = receiver;
  proc.is_lambda |= as_lambda;
  isolate_proc(cx, proc);
  return proc;
}

Value as_main(Context& cx, Value /*self*/, Block block) {
  const MainRactorScope scope(cx);
  return yield(cx, block);
}

Value allocate_plainly(Context& cx, Value /*self*/, Module& klass) { return allocate_plain_object(cx, klass); }

constexpr MethodDefinition primitives[] = {
    method<current>("ractor_current"),
    method<adopt_thread>("ractor_adopt_thread"),
    method<run_as_own_block>("ractor_own_block"),
    method<check_block>("ractor_check_block"),
    method<share>("ractor_share"),
    method<copy>("ractor_copy"),
    method<share_block>("ractor_share_block"),
    method<as_main>("ractor_as_main"),
    method<allocate_plainly>("ractor_allocate"),
};

constexpr MethodDefinition functions[] = {method<can_share>("shareable?")};

}  // namespace

Module& ractor_class(Context& cx, Symbol name) { return module_at(cx, {"Ractor"_sym, name}); }

void define_ractor(Context& cx) {
  Module& ractor = define_class(cx, cx.builtin(Builtin::Object), "Ractor"_sym, cx.builtin(Builtin::Object));
  ractor.allocator = nullptr;
  define_singleton_methods(cx, ractor, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
