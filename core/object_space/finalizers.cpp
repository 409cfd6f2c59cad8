#include <mutex>

#include "core/exception/exception.h"
#include "core/object_space/object_space.h"
#include "core/proc/method_object.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/concurrency/thread.h"
#include "vm/interpreter/unwinding.h"
#include "vm/memory/inspection.h"
#include "vm/memory/weak_map.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// Gets the main thread's attention after the next collection, which may be another engine's, on any thread.
class Alarm {
 public:
  void set(Context& cx) {
    if (!aim(&cx, &main_thread(cx))) heap::on_collection(&heap::make<Alarm*>(this), ring);
  }
  void cancel() { aim(nullptr, nullptr); }

 private:
  // Returns whether it was set.
  bool aim(Context* engine, Thread* thread) {
    const std::scoped_lock guard(mutex_);
    thread_ = thread;
    return std::exchange(engine_, engine) != nullptr;
  }

  static void ring(void* garbage, void* /*unused*/) {
    Alarm& alarm = **static_cast<Alarm**>(garbage);
    const std::scoped_lock guard(alarm.mutex_);
    if (Context* engine = std::exchange(alarm.engine_, nullptr)) alarm.thread_->request_attention(*engine);
  }

  std::mutex mutex_;
  Context* engine_ = nullptr;
  Thread* thread_ = nullptr;
};

struct Finalized {
  WeakValue object;
  Array& callables;
};

struct Finalizers {
  IdentityMap<Finalized*> by_id;
  Alarm* alarm = &heap::make<Alarm>();
  size_t collections_seen = 0;
};

void finalize(Context& cx, Value id, const Array& callables) {
  for (size_t i = 0; i < callables.size(); ++i) {
    if (finishes(cx, [&] { call(cx, callables[i], "call"_sym, {id}); }) || !cx.fiber->unwind.is_exception ||
        cx.verbose.is_nil())
      continue;
    const Value exception = cx.fiber->unwind.value;
    finishes(cx, [&] { warn(cx, "Exception in finalizer ", inspect(cx, callables[i])); });
    report_exception(cx, exception);
  }
}

Array& callables_of(Context& cx, Value object) {
  auto& finalizers = cx.state<Finalizers>();
  const Value id = object_id_of(cx, object);
  if (const Finalized* known = finalizers.by_id.get(id)) return known->callables;
  auto& finalized = heap::make<Finalized>(WeakValue(object), Array::create(cx));
  finalizers.by_id[id] = &finalized;
  finalizers.alarm->set(cx);
  return finalized.callables;
}

Value receiver_of(Value callable) {
  if (const auto* proc = callable.try_as<Proc>()) return proc->self;
  return callable.is<MethodObject>() ? callable.as<MethodObject>().receiver : callable;
}

Array& define_finalizer(Context& cx, Value /*self*/, Value object, std::optional<Value> given, Block block) {
  if (!object.is_object() || object.is_symbol())
    raise(cx, Builtin::ArgumentError, "cannot define finalizer for ", real_class_of(cx, object));
  check_frozen(cx, object);
  const Value callable = given.value_or(Value::or_nil(to_proc(cx, block)));
  if (!responds_to(cx, callable, "call"_sym, true))
    raise(cx, Builtin::ArgumentError, "wrong type argument ", real_class_of(cx, callable), " (should be callable)");
  if (receiver_of(callable) == object) warn(cx, "finalizer references object to be finalized");
  // A stale pointer to the alarm's garbage can keep it silent, and finalizers must not pile up then.
  run_finalizers(cx, false);
  Array& callables = callables_of(cx, object);
  size_t index = 0;
  while (index < callables.size() && !equal(cx, callables[index], callable)) ++index;
  if (index == callables.size()) callables.push(cx, callable);
  return Array::of(cx, {Value::fixnum(0), callables[index]});
}

Value undefine_finalizer(Context& cx, Value /*self*/, Value object) {
  check_frozen(cx, object);
  cx.state<Finalizers>().by_id.erase(object_id_of(cx, object));
  return object;
}

constexpr MethodDefinition functions[] = {method<define_finalizer>("define_finalizer"),
                                          method<undefine_finalizer>("undefine_finalizer")};

}  // namespace

void copy_finalizers(Context& cx, Value from, Value to) {
  const auto& by_id = cx.state<Finalizers>().by_id;
  const Finalized* finalized = by_id.size() > 0 ? by_id.get(existing_object_id(cx, from)) : nullptr;
  if (finalized != nullptr) callables_of(cx, to).assign(cx, finalized->callables);
}

void run_finalizers(Context& cx, bool at_exit) {
  auto& finalizers = cx.state<Finalizers>();
  while (finalizers.by_id.size() > 0) {
    const size_t collections = heap::collection_count();
    if (std::exchange(finalizers.collections_seen, collections) == collections && !at_exit) break;
    Vector<IdentityMap<Finalized*>::Pair> due;
    for (const auto& pair : finalizers.by_id.pairs())
      if (at_exit || pair.value->object.get().is_undefined()) due.push_back(pair);
    for (const auto& [id, finalized] : due)
      if (finalizers.by_id.erase(id)) finalize(cx, id, finalized->callables);
  }
  if (at_exit) return finalizers.alarm->cancel();
  if (finalizers.by_id.size() > 0) finalizers.alarm->set(cx);
}

void define_finalizers(Context& cx, Module& object_space) { define_module_functions(cx, object_space, functions); }

}  // namespace carmine
