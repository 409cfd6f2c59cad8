// The host's classes and objects in Ruby.
#include <cxxabi.h>

#include "embed/runtime.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

struct HostObject : NativeObject<HostObject> {
  static constexpr std::string_view type_name = "C++ object";

  const HostClass* host_class = nullptr;  // Null until it is initialized.
  Possession* possession = nullptr;
  void* pointer = nullptr;
};

const HostClass& bound_class(const Runtime& runtime, const std::type_info& type) {
  if (const auto found = runtime.classes.find(type); found != runtime.classes.end()) return found->second;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), free);
  throw_misuse(std::string(name ? name.get() : type.name()) + " has no Converter, and no class in this engine");
}

// The most derived that is bound, with the pointer to go with it.
std::pair<const HostClass&, void*> class_for(const Runtime& runtime, const detail::Instance& instance) {
  const auto [whole, whole_type] = instance.whole;
  if (whole != nullptr && runtime.classes.contains(*whole_type)) return {bound_class(runtime, *whole_type), whole};
  return {bound_class(runtime, *instance.type), instance.object.get()};
}

template <typename Blank>
Handle fill(Runtime& runtime, detail::Instance instance, Blank find_blank) {
  runtime.possessions.release_unreachable();
  const std::pair<const HostClass&, void*> found = class_for(runtime, instance);
  return runtime.produce([&] {
    heap::count_outside_bytes(instance.size);
    HostObject& object = find_blank(found.first);
    object.possession = &runtime.possessions.add(&object, std::move(instance.object));
    object.host_class = &found.first;
    object.pointer = found.second;
    return Value(object);
  });
}

void refuse_to_construct(Context& cx, Value self, Arguments /*arguments*/) {
  raise(cx, Builtin::TypeError, real_class_of(cx, self), " has no constructor");
}

void refuse_to_copy(Context& cx, Value self, Value /*original*/) {
  raise(cx, Builtin::TypeError, "can't copy ", real_class_of(cx, self));
}

// One C++ object may be given to Ruby several times.
bool is_same(Context& /*cx*/, HostObject& self, Value other) {
  const auto* object = other.try_as<HostObject>();
  return object == &self || (object != nullptr && object->pointer != nullptr && object->pointer == self.pointer &&
                             object->host_class == self.host_class);
}

uint64_t hash_of(Context& cx, HostObject& self) {
  return identity_hash(cx, Value::from_bits(reinterpret_cast<uint64_t>(self.pointer)));
}

constexpr MethodDefinition own_methods[] = {private_method<refuse_to_construct>("initialize"),
                                            private_method<refuse_to_copy>("initialize_copy")};
constexpr MethodDefinition base_methods[] = {method<is_same>("==", "eql?"), method<hash_of>("hash")};

}  // namespace

namespace detail {

Handle define_class(Engine& engine, std::string_view path, const std::type_info& type, BaseClass base) {
  Runtime& runtime = Runtime::of(engine);
  Context& cx = runtime.cx;
  if (runtime.classes.contains(type)) throw_misuse("the C++ class for " + std::string(path) + " is bound already");
  const HostClass* parent = base.type != nullptr ? &bound_class(runtime, *base.type) : nullptr;
  Handle klass = runtime.produce([&] {
    const auto [owner, name] = resolve_path(cx, path);
    if (owner.constants.get(name) != nullptr) raise(cx, Builtin::NameError, path, " is already defined");
    Module& created = create_class(
        cx, parent != nullptr ? runtime.value_of(parent->klass).as<Module>() : cx.builtin(Builtin::Object));
    created.allocator = allocate<HostObject>;
    define_methods(cx, created, own_methods);
    if (parent == nullptr) define_methods(cx, created, base_methods);
    set_constant(cx, owner, name, created);
    return Value(created);
  });
  runtime.classes.emplace(type, HostClass{klass, &type, parent, base.from_derived});
  return klass;
}

Handle wrap(Engine& engine, Instance instance) {
  Runtime& runtime = Runtime::of(engine);
  if (instance.object == nullptr) return runtime.hold(nil);
  return fill(runtime, std::move(instance), [&](const HostClass& bound) -> HostObject& {
    return create_object<HostObject>(runtime.cx, runtime.value_of(bound.klass).as<Module>());
  });
}

void initialize(const Handle& blank, Instance instance) {
  Runtime& runtime = Runtime::of(blank);
  if (instance.object == nullptr) throw_misuse("a constructor returned a null pointer");
  fill(runtime, std::move(instance), [&](const HostClass& /*bound*/) -> HostObject& {
    auto& object = binding::convert<HostObject&>(runtime.cx, runtime.value_of(blank));
    if (object.host_class != nullptr) raise(runtime.cx, Builtin::TypeError, "already initialized");
    return object;
  });
}

void* unwrap(const Handle& value, const std::type_info& type, bool will_change) {
  Runtime& runtime = Runtime::of(value);
  Context& cx = runtime.cx;
  const Value given = runtime.value_of(value);
  const auto* object = given.try_as<HostObject>();
  if (will_change && given.is_frozen()) runtime.enter([&] { raise_frozen(cx, given); });
  void* pointer = object != nullptr ? object->pointer : nullptr;
  for (const HostClass* each = object != nullptr ? object->host_class : nullptr; each != nullptr; each = each->base) {
    if (*each->type == type) return pointer;
    if (each->base != nullptr) pointer = each->to_base(pointer);
  }
  auto& wanted = runtime.value_of(bound_class(runtime, type).klass).as<Module>();
  runtime.enter([&] {
    if (object != nullptr && object->host_class == nullptr)
      raise(cx, Builtin::TypeError, "uninitialized ", real_class_of(cx, given));
    raise_wrong_type(cx, given, display_name(cx, wanted).view());
  });
  return nullptr;
}

std::shared_ptr<void> owner_of(const Handle& value) {
  return Value::from_bits(value.word()).as<HostObject>().possession->object;
}

}  // namespace detail
}  // namespace carmine
