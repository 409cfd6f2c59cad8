// How large objects are, and what they refer to.
#include "stdlib/objspace/objspace.h"

#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"
#include "vm/memory/inspection.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// Nothing if it lies inside its owner.
size_t size_of_part(const Object& owner, const void* part) {
  const void* block = part != nullptr ? heap::start_of_block(part) : nullptr;
  return block != nullptr && block != &owner ? heap::size_of_block(block) : 0;
}

const void* storage_of(Value value) {
  if ((value.as_object().flags & Object::Shared) != 0) return nullptr;
  if (value.is<String>()) return value.as<String>().data();
  if (value.is<Array>()) return value.as<Array>().elements().data();
  return value.is<Hash>() ? value.as<Hash>().words().data() : nullptr;
}

size_t memsize_of(Context& /*cx*/, Value /*self*/, Value value) {
  if (!value.is_object() || value.is_symbol()) return 0;
  const Object& object = value.as_object();
  return heap::size_of_block(&object) + size_of_part(object, object.fields) + size_of_part(object, storage_of(value));
}

size_t memsize_of_all(Context& cx, Value self, Module* kind) {
  size_t total = 0;
  for (Value object : living_objects(cx, kind).elements()) total += memsize_of(cx, self, object);
  return total;
}

Hash& count_objects_size(Context& cx, Value self, std::optional<Value> given) {
  Hash& tally = blank_tally(cx, given.value_or(nil));
  for (Value object : living_objects(cx, nullptr).elements())
    for (Symbol key : {type_tag_of(cx, object), "TOTAL"_sym})
      add_to_tally(cx, tally, key, memsize_of(cx, self, object));
  return tally;
}

Hash& count_tdata_objects(Context& cx, Value /*self*/, std::optional<Value> given) {
  Hash& tally = blank_tally(cx, given.value_or(nil));
  for (Value object : living_objects(cx, nullptr).elements())
    if (type_tag_of(cx, object) == "T_DATA"_sym) add_to_tally(cx, tally, real_class_of(cx, object), 1);
  return tally;
}

Hash& count_symbols(Context& cx, Value /*self*/, std::optional<Value> given) {
  Hash& tally = blank_tally(cx, given.value_or(nil));
  const size_t mortal = living_objects(cx, &cx.builtin(Builtin::Symbol)).size();
  const size_t all = to_ary(cx, call(cx, cx.builtin(Builtin::Symbol), "all_symbols"_sym)).size();
  add_to_tally(cx, tally, "mortal_dynamic_symbol"_sym, mortal);
  add_to_tally(cx, tally, "immortal_dynamic_symbol"_sym, 0);
  for (Symbol key : {"immortal_static_symbol"_sym, "immortal_symbol"_sym})
    add_to_tally(cx, tally, key, all - std::min(all, mortal));
  return tally;
}

// Syntax trees, code and caches are no objects here.
Hash& count_internal_objects(Context& cx, Value /*self*/, std::optional<Value> given) {
  return blank_tally(cx, given.value_or(nil));
}

// Gathers objects, each once.
class Gathering {
 public:
  explicit Gathering(Context& cx) : cx_(cx) {}

  void add(Value value) {
    if (!value.is_object() || !is_visible_object(cx_, value.as_object())) return;
    if (!std::exchange(seen_[value], 1)) objects_.push(cx_, value);
  }
  void add_all(std::span<const Value> values) {
    for (Value value : values) add(value);
  }
  Array& objects() const { return objects_; }

 private:
  Context& cx_;
  IdentityMap<uint64_t> seen_;
  Array& objects_ = Array::create(cx_);
};

void add_contents(Gathering& gathering, const Module& module) {
  gathering.add_all({{Value::or_nil(module.superclass), Value::or_nil(module.name), module.attached}});
  for (const auto& [name, constant] : module.constants.pairs()) gathering.add(constant->value);
  for (const auto& [name, value] : module.class_variables.pairs()) gathering.add(value);
  for (const Link* link = module.head->next; link != nullptr && link->holder == &module; link = link->next)
    if (link != module.origin) gathering.add(*link->module);
}

Array* reachable_objects_from(Context& cx, Value /*self*/, Value value) {
  if (!value.is_object() || value.is_symbol()) return nullptr;
  Gathering gathering(cx);
  gathering.add(*value.as_object().klass);
  for (Symbol name : field_names(cx, value)) gathering.add(get_field(cx, value, name));
  switch (value.as_object().type) {
    case Type::Array: gathering.add_all(value.as<Array>().elements()); break;
    case Type::Hash:
      gathering.add_all(value.as<Hash>().words());
      gathering.add(value.as<Hash>().default_value);
      break;
    case Type::Module: add_contents(gathering, value.as<Module>()); break;
    case Type::Range:
    case Type::Proc:
    case Type::Native:
      for (void* cell : heap::object_cells_reached_from(&value.as_object())) gathering.add(*static_cast<Object*>(cell));
      break;
    default: break;
  }
  return &gathering.objects();
}

Hash& reachable_objects_from_root(Context& cx, Value /*self*/) {
  Gathering of_engine(cx);
  of_engine.add(cx.main_object);
  for (const Module* module : cx.builtins) of_engine.add(*module);
  Gathering of_globals(cx);
  for (const auto& [name, global] : cx.globals.pairs()) of_globals.add(global->variable->value);
  Hash& roots = Hash::create(cx);
  roots.set(cx, String::create(cx, "vm"), of_engine.objects());
  roots.set(cx, String::create(cx, "global_tbl"), of_globals.objects());
  return roots;
}

Array& all_objects(Context& cx, Value /*self*/) { return living_objects(cx, nullptr); }
Symbol type_of(Context& cx, Value /*self*/, Value object) { return type_tag_of(cx, object); }
std::optional<uint64_t> address_of(Context& /*cx*/, Value /*self*/, Value object) {
  return object.is_object() ? std::optional(object.bits()) : std::nullopt;
}

constexpr MethodDefinition functions[] = {
    method<memsize_of>("memsize_of"),
    method<memsize_of_all>("memsize_of_all"),
    method<count_objects_size>("count_objects_size"),
    method<count_tdata_objects>("count_tdata_objects"),
    method<count_symbols>("count_symbols"),
    method<count_internal_objects>("count_nodes", "count_imemo_objects"),
    method<reachable_objects_from>("reachable_objects_from"),
    method<reachable_objects_from_root>("reachable_objects_from_root"),
};

constexpr MethodDefinition primitives[] = {method<all_objects>("objspace_objects"), method<type_of>("objspace_type"),
                                           method<address_of>("objspace_address")};

}  // namespace

void define_objspace(Context& cx) {
  Module& object_space = define_module(cx, cx.builtin(Builtin::Object), "ObjectSpace"_sym);
  define_module_functions(cx, object_space, functions);
  define_primitives(cx, primitives);
  define_allocation_tracing(cx, object_space);
  define_internals(cx, object_space);
}

}  // namespace carmine
