// Object ids, finalizers, and walking the heap.
#include <algorithm>

#include "core/object_space/object_space.h"

#include "core/core.h"
#include "core/exception/exception.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/interpreter/unwinding.h"
#include "vm/memory/weak_map.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

struct ObjectIds {
  WeakMap<int64_t> known;
  int64_t last = 24;  // Those of immediate values are their bits, and so are no multiples of 8; but nil's is 8.
};

struct Finalized {
  WeakValue object;
  Array& callables;
};

struct Finalizers {
  IdentityMap<Finalized*> by_id;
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

Array& define_finalizer(Context& cx, Value /*self*/, Value object, std::optional<Value> given, Block block) {
  if (!object.is_object()) raise(cx, Builtin::ArgumentError, "cannot define finalizer for ", real_class_of(cx, object));
  check_frozen(cx, object);
  const Value callable = given.value_or(Value::or_nil(to_proc(cx, block)));
  if (!responds_to(cx, callable, "call"_sym, true))
    raise(cx, Builtin::ArgumentError, "wrong type argument ", real_class_of(cx, callable), " (should be callable)");
  if (callable.is<Proc>() && callable.as<Proc>().self == object)
    warn(cx, "finalizer references object to be finalized");
  auto& finalizers = cx.state<Finalizers>();
  // A program that goes on defining finalizers gets the earlier ones run.
  if (finalizers.collections_seen != heap::statistics().collections) run_finalizers(cx, false);
  const Value id = object_id_of(cx, object);
  if (finalizers.by_id.find(id) == nullptr)
    finalizers.by_id[id] = &heap::make<Finalized>(WeakValue(object), Array::create(cx));
  Array& callables = finalizers.by_id.get(id)->callables;
  if (std::ranges::count(callables.elements(), callable) == 0) callables.push(cx, callable);
  return Array::of(cx, {Value::fixnum(0), callable});
}

Value undefine_finalizer(Context& cx, Value /*self*/, Value object) {
  check_frozen(cx, object);
  cx.state<Finalizers>().by_id.erase(object_id_of(cx, object));
  return object;
}

// The heap also has blank cells, other engines' objects, and the runtime's own.
bool is_visible(Context& cx, const Object& object) {
  if (object.klass == nullptr || object.klass->type != Type::Module ||
      !object.klass->inherits(cx.builtin(Builtin::BasicObject)))
    return false;
  if (object.type == Type::Native) return object.klass != &cx.builtin(Builtin::BasicObject);
  return object.type != Type::Plain || object.klass != &cx.builtin(Builtin::Array);
}

Array& living_objects(Context& cx, Value /*self*/, Module* kind) {
  Array& objects = Array::create(cx);
  for (void* cell : heap::object_cells()) {
    const auto& object = *static_cast<Object*>(cell);
    if (is_visible(cx, object) && (kind == nullptr || is_kind_of(cx, object, *kind))) objects.push(cx, object);
  }
  return objects;
}

constexpr MethodDefinition functions[] = {method<define_finalizer>("define_finalizer"),
                                          method<undefine_finalizer>("undefine_finalizer")};
constexpr MethodDefinition primitives[] = {method<living_objects>("living_objects")};

}  // namespace

Value object_id_of(Context& cx, Value object) {
  if (!object.is_object()) return make_integer(cx, object.is_nil() ? 8 : static_cast<int64_t>(object.bits()));
  auto& ids = cx.state<ObjectIds>();
  const int64_t* known = ids.known.find(object);
  return Value::fixnum(known != nullptr ? *known : ids.known.set(object, ids.last += 8));
}

void run_finalizers(Context& cx, bool at_exit) {
  auto& finalizers = cx.state<Finalizers>();
  finalizers.collections_seen = heap::statistics().collections;
  do {
    Vector<IdentityMap<Finalized*>::Pair> due;
    for (const auto& pair : finalizers.by_id.pairs())
      if (at_exit || pair.value->object.get().is_undefined()) due.push_back(pair);
    for (const auto& [id, finalized] : due)
      if (finalizers.by_id.erase(id)) finalize(cx, id, finalized->callables);
  } while (at_exit && finalizers.by_id.size() > 0);
}

void define_object_space(Context& cx) {
  Module& object_space = define_module(cx, cx.builtin(Builtin::Object), "ObjectSpace"_sym);
  define_module_functions(cx, object_space, functions);
  define_primitives(cx, primitives);
  define_garbage_collector(cx);
  define_weak_maps(cx, object_space);
}

}  // namespace carmine
