// Object ids, and walking the heap.
#include "core/object_space/object_space.h"

#include "core/core.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/memory/weak_table.h"

namespace carmine {
namespace {

// The ids of numbers, nil, true and false are their bits. The others are given out in turn.
class ObjectIds {
 public:
  static constexpr int64_t none = 0;

  int64_t find(Value object) const {
    if (!object.is_object()) return of_built_in_symbols_.get(object, none);
    const heap::WeakSlot wanted{0, &object.as_object()};
    auto matches = [&](heap::WeakSlot slot) { return slot.block == wanted.block; };
    return static_cast<int64_t>(of_objects_.find(hash_of(wanted), matches).tag);
  }

  int64_t assign(Value object) {
    last_ += step;
    if (!object.is_object()) return of_built_in_symbols_[object] = last_;
    of_objects_.add({static_cast<uint64_t>(last_), &object.as_object()});
    return last_;
  }

  // Undefined if none that lives has it.
  Value owner_of(int64_t id) const {
    for (const heap::WeakSlot slot : of_objects_.slots())
      if (slot.block != nullptr && std::cmp_equal(slot.tag, id)) return *static_cast<Object*>(slot.block);
    for (const auto& [symbol, its_id] : of_built_in_symbols_.pairs())
      if (its_id == id) return symbol;
    return undefined;
  }

  bool was_given_out(int64_t id) const { return id % step == 0 && id > before_first && id <= last_; }

 private:
  static constexpr int64_t step = 8;
  static constexpr int64_t before_first = 24;

  // Neighbours in the heap tend to get their ids together, so they are neighbours in the table too.
  static uint64_t hash_of(heap::WeakSlot slot) {
    const auto address = reinterpret_cast<uint64_t>(slot.block);
    return mix(address >> 9) + (address >> 4 & 31);
  }

  heap::WeakTable<hash_of> of_objects_;
  IdentityMap<int64_t> of_built_in_symbols_;
  int64_t last_ = before_first;
};

Value object_with_id(Context& cx, Value /*self*/, Value given) {
  warn_deprecated(cx, join_text(cx, "ObjectSpace._id2ref is deprecated"));
  const Value id = to_integer(cx, given);
  const std::optional<int64_t> number = integer_to_int64(id);
  const Value immediate = number ? Value::from_bits(*number) : undefined;
  if (immediate.is_fixnum() || immediate.is_flonum() || immediate == true_value || !immediate.is_truthy())
    return immediate;
  const auto& ids = cx.state<ObjectIds>();
  const int64_t wanted = number.value_or(ObjectIds::none);
  if (const Value found = ids.owner_of(wanted); !found.is_undefined()) return found;
  raise(cx, Builtin::RangeError, "\"", inspect(cx, id),
        ids.was_given_out(wanted) ? "\" is a recycled object" : "\" is not an id value");
}

Value each_object(Context& cx, Value self, std::optional<Value> kind, Block block) {
  if (!block.given()) return call(cx, self, "to_enum"_sym, {"each_object"_sym, kind.value_or(nil)});
  if (kind && !kind->is_nil() && !kind->is<Module>()) raise(cx, Builtin::TypeError, "class or module required");
  const Array& objects = living_objects(cx, kind.value_or(nil).try_as<Module>());
  for (size_t i = 0; i < objects.size(); ++i) yield(cx, block, {objects[i]});
  return make_wide_integer(cx, objects.size());
}

Hash& count_objects(Context& cx, Value /*self*/, std::optional<Value> given) {
  Hash& tally = blank_tally(cx, given.value_or(nil));
  const Array& objects = living_objects(cx, nullptr);
  add_to_tally(cx, tally, "TOTAL"_sym, objects.size());
  add_to_tally(cx, tally, "FREE"_sym, 0);
  for (size_t i = 0; i < objects.size(); ++i) add_to_tally(cx, tally, type_tag_of(cx, objects[i]), 1);
  return tally;
}

// Every class has one, but a program gets to see it only along with one more.
bool is_unexposed_singleton_class(const Module& module) {
  return module.is_singleton() && module.attached.is<Module>() && module.attached.as<Module>().is_class() &&
         module.klass->attached != Value(module);
}

constexpr MethodDefinition functions[] = {method<each_object>("each_object"), method<count_objects>("count_objects"),
                                          method<object_with_id>("_id2ref")};

}  // namespace

Value object_id_of(Context& cx, Value object) {
  if (!object.is_object() && !object.is_symbol()) return make_integer(cx, static_cast<int64_t>(object.bits()));
  auto& ids = cx.state<ObjectIds>();
  const int64_t known = ids.find(object);
  return Value::fixnum(known != ObjectIds::none ? known : ids.assign(object));
}

Value existing_object_id(Context& cx, Value object) {
  const int64_t known = cx.state<ObjectIds>().find(object);
  return known != ObjectIds::none ? Value::fixnum(known) : nil;
}

bool is_visible_object(Context& cx, const Object& object) {
  if (object.klass == nullptr || object.klass->type != Type::Module ||
      !object.klass->inherits(cx.builtin(Builtin::BasicObject)))
    return false;
  if (object.type == Type::Module) return !is_unexposed_singleton_class(static_cast<const Module&>(object));
  if (object.type == Type::Native) return object.klass != &cx.builtin(Builtin::BasicObject);
  return object.type != Type::Plain || object.klass != &cx.builtin(Builtin::Array);
}

Array& living_objects(Context& cx, const Module* kind) {
  // All are sifted before anything new is made, since that could be one of the blank cells.
  Vector<void*> cells = heap::object_cells();
  std::erase_if(cells, [&](void* cell) {
    const auto& object = *static_cast<Object*>(cell);
    return !is_visible_object(cx, object) || (kind != nullptr && !is_kind_of(cx, object, *kind));
  });
  Array& objects = Array::with_capacity(cx, cells.size());
  for (void* cell : cells) objects.push(cx, *static_cast<Object*>(cell));
  return objects;
}

Symbol type_tag_of(Context& cx, Value object) {
  static constexpr std::pair<Builtin, Symbol> tags[] = {
      {Builtin::String, "T_STRING"_sym},     {Builtin::Array, "T_ARRAY"_sym},    {Builtin::Hash, "T_HASH"_sym},
      {Builtin::Class, "T_CLASS"_sym},       {Builtin::Module, "T_MODULE"_sym},  {Builtin::Symbol, "T_SYMBOL"_sym},
      {Builtin::Float, "T_FLOAT"_sym},       {Builtin::Integer, "T_BIGNUM"_sym}, {Builtin::Regexp, "T_REGEXP"_sym},
      {Builtin::MatchData, "T_MATCH"_sym},   {Builtin::IO, "T_FILE"_sym},        {Builtin::Range, "T_STRUCT"_sym},
      {Builtin::Struct, "T_STRUCT"_sym},     {Builtin::Data, "T_STRUCT"_sym},    {Builtin::Complex, "T_COMPLEX"_sym},
      {Builtin::Rational, "T_RATIONAL"_sym},
  };
  for (const auto& [klass, tag] : tags)
    if (is_kind_of(cx, object, klass)) return tag;
  return object.is_object() && object.as_object().type == Type::Plain ? "T_OBJECT"_sym : "T_DATA"_sym;
}

Hash& blank_tally(Context& cx, Value given) {
  if (given.is_nil()) return Hash::create(cx);
  if (!given.is<Hash>()) raise(cx, Builtin::TypeError, "non-hash given");
  auto& tally = given.as<Hash>();
  tally.for_each([&](Value key, Value /*count*/) { tally.set(cx, key, Value::fixnum(0)); });
  return tally;
}

void add_to_tally(Context& cx, Hash& tally, Value key, size_t amount) {
  const Value count = tally.find(cx, key);
  tally.set(cx, key, make_wide_integer(cx, (count.is_fixnum() ? count.as_fixnum() : 0) + __int128_t{amount}));
}

void define_object_space(Context& cx) {
  Module& object_space = define_module(cx, cx.builtin(Builtin::Object), "ObjectSpace"_sym);
  define_module_functions(cx, object_space, functions);
  define_finalizers(cx, object_space);
  define_garbage_collector(cx, object_space);
  define_weak_maps(cx, object_space);
}

}  // namespace carmine
