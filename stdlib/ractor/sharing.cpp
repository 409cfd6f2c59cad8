// Which objects Ractors may share, and how the others get from one to another. No walk here recurses.
#include <algorithm>

#include "core/io/stream.h"
#include "core/proc/method_object.h"
#include "core/regexp/regexp.h"
#include "core/set/set.h"
#include "stdlib/ractor/ractor.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/memory/weak_map.h"
#include "vm/objects/fields.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

// Large structures that were found to be shareable, which they then stay.
struct KnownShareable {
  static constexpr size_t least_size = 32;
  WeakMap<bool> roots;
};

bool descends_from(const Object& object, std::initializer_list<std::string_view> names) {
  for (const Module* klass = object.klass; klass != nullptr; klass = klass->superclass)
    if (klass->name != nullptr && std::ranges::contains(names, klass->name->view())) return true;
  return false;
}

// It has state that freezing does not reach.
bool is_never_shareable(const Object& object) {
  return descends_from(object, {"Thread", "Fiber", "Binding", "Enumerator", "Monitor", "Thread::Mutex", "Thread::Queue",
                                "Thread::ConditionVariable"});
}

// Whatever it refers to. Ractors, ports and ENV have the field.
bool is_always_shareable(Context& cx, Value value) {
  if (!value.is_object() || value.is<Module>() || value.is_symbol() || value.is_integer() || value.is_float())
    return true;
  if (value.as_object().type == Type::Plain && get_field(cx, value, "is_shareable"_sym).is_truthy()) return true;
  return value.is_frozen() && cx.state<KnownShareable>().roots.find(value) != nullptr;
}

// Of the hidden fields, only those count that hold what the program gave: members, a message, a cause.
Vector<Symbol> visible_fields(Context& cx, Object& object) {
  Vector<Symbol> names = field_names(cx, object);
  if (names.empty() || is_kind_of(cx, object, Builtin::Struct) || is_kind_of(cx, object, Builtin::Data)) return names;
  const bool is_exception = is_kind_of(cx, object, Builtin::Exception);
  std::erase_if(names, [&](Symbol name) {
    return !name.text().starts_with('@') && !(is_exception && (name == "message"_sym || name == "cause"_sym));
  });
  return names;
}

// Null unless it is a Hash or a Set.
Hash* table_of(Value value) { return value.is<Set>() ? value.as<Set>().table : value.try_as<Hash>(); }

Vector<Value> references_of(Context& cx, Value object) {
  Vector<Value> found;
  for (const Symbol name : visible_fields(cx, object.as_object())) found.push_back(get_field(cx, object, name));
  if (const Array* array = object.try_as<Array>()) {
    found.insert(found.end(), array->elements().begin(), array->elements().end());
  } else if (Hash* table = table_of(object)) {
    table->for_each([&](Value key, Value value) { found.insert(found.end(), {key, value}); });
    found.push_back(table->default_value);
  } else if (const Range* range = object.try_as<Range>()) {
    found.insert(found.end(), {range->begin, range->end});
  } else if (const auto* method = object.try_as<MethodObject>()) {
    found.push_back(method->receiver);
  }
  return found;
}

// Calls `accept` once for each object that may need it, until that returns false. Returns the path to that object,
// from it back to `root`, which is empty if all were accepted.
template <typename Accept>
Vector<Value> walk(Context& cx, Value root, Accept accept) {
  IdentityMap<Value> parents;
  parents[root] = nil;
  size_t size = 0;
  for (uint32_t next = 0; next < parents.size(); ++next) {
    Value object = parents.key_at(next);
    if (!accept(object.as_object())) {
      Vector<Value> path;
      for (; !object.is_nil(); object = parents.get(object)) path.push_back(object);
      return path;
    }
    for (const Value reference : references_of(cx, object)) {
      ++size;
      if (!is_always_shareable(cx, reference) && parents.find(reference) == nullptr) parents[reference] = object;
    }
  }
  if (size >= KnownShareable::least_size) cx.state<KnownShareable>().roots.set(root, true);
  return {};
}

bool is_shareable_itself(Context& cx, Object& object) {
  if (object.type == Type::Proc) return is_isolated_proc(cx, Value(object).as<Proc>());
  return object.is_frozen() && !is_never_shareable(object);
}

bool make_shareable_itself(Context& cx, Object& object) {
  if (is_shareable_itself(cx, object)) return true;
  if (is_never_shareable(object))
    raise(cx, ractor_class(cx, "Error"_sym), "can not make shareable object for ", inspect(cx, object));
  if (object.type == Type::Proc)
    isolate_proc(cx, Value(object).as<Proc>());
  else
    call(cx, object, "freeze"_sym);
  if (!object.is_frozen()) raise(cx, ractor_class(cx, "Error"_sym), "#freeze does not freeze object correctly");
  return true;
}

class Copier {
 public:
  Copier(Context& cx, bool moves) : cx_(cx), moves_(moves) {}

  Value run(Value root) {
    const Value result = copy_of(root);
    for (uint32_t next = 0; next < copies_.size(); ++next) redirect(copies_.get(copies_.key_at(next)));
    // A key can be hashed only once it is whole, and inner tables come later.
    for (const auto& [table, entries] : tables_ | std::views::reverse) {
      table->clear(cx_);
      for (size_t i = 0; i < entries->size(); i += 2) table->insert(cx_, (*entries)[i], (*entries)[i + 1]);
    }
    for (const auto& [original, copy] : copies_.pairs()) {
      if (original.is_frozen()) copy.as_object().freeze();
      if (moves_) abandon(original, copy);
    }
    return result;
  }

 private:
  // What lies on the way to an unshareable object is remembered, or a long frozen chain would be walked many times.
  bool needs_copy(Value value) {
    if (is_always_shareable(cx_, value)) return false;
    if (!value.is_frozen() || unshareable_.find(value) != nullptr) return true;
    const Vector<Value> path = walk(cx_, value, [&](Object& object) {
      return unshareable_.find(object) == nullptr && is_shareable_itself(cx_, object);
    });
    for (const Value object : path) unshareable_[object] = true_value;
    return !path.empty();
  }

  Value copy_of(Value value) {
    if (const Value* known = copies_.find(value)) return *known;
    if (!needs_copy(value)) return value;
    Object& copy = shallow_copy(value);
    copy.flags &= ~Object::Frozen;
    return copies_[value] = copy;
  }

  Object& shallow_copy(Value value) {
    Object& object = value.as_object();
    Module& klass = real_class_of(cx_, value);
    const bool is_opaque = object.type == Type::Proc || is_never_shareable(object) ||
                           (object.type == Type::Native && !value.is<IO>() && !value.is<MatchData>() &&
                            !value.is<Regexp>() && !value.is<Set>());
    if (moves_ && is_opaque) raise(cx_, ractor_class(cx_, "Error"_sym), "can not move ", klass, " object.");
    if (object.type == Type::Proc || value.is<MethodObject>() || value.is<Thread>())
      raise(cx_, Builtin::TypeError, "allocator undefined for ", klass);
    if (is_never_shareable(object) && !descends_from(object, {"Thread::Mutex"}))
      raise(cx_, ractor_class(cx_, "Error"_sym), "can not copy ", klass, " object.");
    if (!moves_ || (object.type != Type::Plain && !value.is<IO>()))
      return call(cx_, existing_method(cx_, cx_.builtin(Builtin::Kernel), "clone"_sym), value).as_object();
    Object& copy = allocate_instance(cx_, klass).as_object();
    copy_fields(cx_, value, copy);
    copy_singleton_class(cx_, object, copy);
    if (IO* io = value.try_as<IO>(); io != nullptr && !io->is_closed()) io->flush(cx_);
    return copy;
  }

  void redirect(Value copy) {
    for (const Symbol name : visible_fields(cx_, copy.as_object()))
      force_field(cx_, copy.as_object(), name, copy_of(get_field(cx_, copy, name)));
    if (Array* array = copy.try_as<Array>()) {
      for (size_t i = 0; i < array->size(); ++i) array->set(cx_, i, copy_of((*array)[i]));
    } else if (Hash* table = table_of(copy)) {
      Array& entries = Array::create(cx_);
      table->for_each([&](Value key, Value value) {
        for (const Value part : {key, value}) entries.push(cx_, copy_of(part));
      });
      table->default_value = copy_of(table->default_value);
      tables_.emplace_back(table, &entries);
    } else if (Range* range = copy.try_as<Range>()) {
      range->begin = copy_of(range->begin);
      range->end = copy_of(range->end);
    }
  }

  // Its storage stays as it is, since a built-in method further up the stack may still be reading it.
  void abandon(Value original, Value copy) {
    if (IO* io = original.try_as<IO>()) io->hand_over(copy.as<IO>());
    Object& object = original.as_object();
    if (object.type == Type::Array) object.fields = nullptr;
    object.klass = &ractor_class(cx_, "MovedObject"_sym);
    object.type = Type::Plain;
    object.shape = 0;
    object.freeze();
  }

  Context& cx_;
  bool moves_;
  IdentityMap<Value> copies_;
  IdentityMap<Value> unshareable_;
  Vector<std::pair<Hash*, Array*>> tables_;
};

}  // namespace

bool is_shareable(Context& cx, Value value) {
  if (is_always_shareable(cx, value)) return true;
  return value.is_frozen() && walk(cx, value, [&](Object& object) { return is_shareable_itself(cx, object); }).empty();
}

Value make_shareable(Context& cx, Value value) {
  if (!is_always_shareable(cx, value))
    walk(cx, value, [&](Object& object) { return make_shareable_itself(cx, object); });
  return value;
}

Value copy_for_other_ractor(Context& cx, Value value, bool moves) { return Copier(cx, moves).run(value); }

}  // namespace carmine
