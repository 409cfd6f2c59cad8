// Making modules and classes, and their chains of ancestors.
#include "vm/classes/module.h"

#include "vm/classes/constants.h"
#include "vm/classes/refinements.h"
#include "vm/errors.h"
#include "vm/objects/fields.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

void add_dependent(Module& module, Module& dependent) {
  Vector<heap::WeakCell*>& cells = module.dependents;
  if (cells.size() == cells.capacity()) {
    std::erase_if(cells, [](heap::WeakCell* cell) { return cell->get() == nullptr; });
    cells.reserve(2 * cells.size());
  }
  cells.push_back(&heap::WeakCell::create(&dependent));
}

void link_to_superclass(Module& klass, Module& superclass) {
  Link* last = klass.origin;
  while (last->next != nullptr && last->next->holder == &klass) last = last->next;
  last->next = superclass.head;
  klass.superclass = &superclass;
  klass.descends_from_object |= superclass.descends_from_object;
  add_dependent(superclass, klass);
}

Module& attach_singleton_class(Context& cx, Object& object, Module& superclass) {
  // Until it has a singleton class of its own, that of an ordinary object borrows its superclass's.
  Module& singleton = create_module(cx, object.type != Type::Module ? *superclass.klass : cx.builtin(Builtin::Class));
  singleton.kind = Module::Kind::Singleton;
  singleton.attached = object;
  singleton.flags |= object.flags & Object::Frozen;
  link_to_superclass(singleton, superclass);
  object.klass = &singleton;
  return singleton;
}

// The link of `module` in `first…`, up to but not including `end`.
Link* find_link(Link* first, const Link* end, const Module& module) {
  for (Link* link = first; link != end; link = link->next)
    if (link->module == &module) return link;
  return nullptr;
}

// Puts the ancestors of `module` after `position`, leaving out those that `first…end` has already.
void insert_ancestors(Context& cx, Module& target, Link* position, Module& module, Link* first, const Link* end) {
  for (const Link* source = module.head->next; source != nullptr; source = source->next) {
    Module& ancestor = *source->module;
    if (Link* present = find_link(first, end, ancestor)) {
      if (present->holder == &target && find_link(position, end, ancestor) != nullptr) position = present;
      continue;
    }
    position = position->next = &heap::make<Link>(&ancestor, position->next, &target);
    add_dependent(ancestor, target);
    for (const auto& [name, constant] : ancestor.constants.pairs()) invalidate_constant(cx, Symbol(name));
  }
  forget_lookups(cx, target);
}

void check_mixable(Context& cx, Module& target, Module& module, std::string_view verb) {
  check_modifiable(cx, target);
  if (module.inherits(target)) raise(cx, Builtin::ArgumentError, "cyclic ", verb, " detected");
}

}  // namespace

Module& create_module(Context& cx, Module& klass) {
  auto& module = create_object<Module>(cx, klass);
  module.serial = ++cx.last_serial;
  module.origin = &heap::make<Link>(&module, nullptr, &module);
  module.head = &heap::make<Link>(nullptr, module.origin, &module);
  return module;
}

Module& allocate_class(Context& cx) {
  Module& klass = create_module(cx, cx.builtin(Builtin::Class));
  klass.kind = Module::Kind::Class;
  return klass;
}

void set_superclass(Context& cx, Module& klass, Module& superclass) {
  link_to_superclass(klass, superclass);
  klass.allocator = superclass.allocator;
  klass.expected_fields = superclass.expected_fields;
  attach_singleton_class(cx, klass, singleton_class_of(cx, superclass));
}

Module& create_class(Context& cx, Module& superclass) {
  Module& klass = allocate_class(cx);
  set_superclass(cx, klass, superclass);
  return klass;
}

bool can_have_singleton_class(Context& cx, Value object) {
  if (auto* string = object.try_as<String>(); string != nullptr && string->is_frozen())
    return &deduplicate(cx, string->duplicate(cx)) != string;
  return !object.is_integer() && !object.is_float() && !object.is_symbol();
}

Module& singleton_class_of(Context& cx, Value object) {
  Module& current = cx.class_of(object);
  if (current.is_singleton() && current.attached == object) return current;
  if (!object.is_truthy() || object == true_value) return current;
  if (!can_have_singleton_class(cx, object)) raise(cx, Builtin::TypeError, "can't define singleton");
  if (auto* string = object.try_as<String>(); string != nullptr && string->is_chilled()) string->allow_change(cx);
  check_stack(cx);
  Module* superclass = object.is<Module>() ? object.as<Module>().superclass : nullptr;
  return attach_singleton_class(cx, object.as_object(),
                                superclass != nullptr ? singleton_class_of(cx, *superclass) : current);
}

Module& expose_singleton_class(Context& cx, Value object) {
  Module& singleton = singleton_class_of(cx, object);
  if (object.is<Module>() && object.as<Module>().is_class()) singleton_class_of(cx, singleton);
  return singleton;
}

void copy_singleton_class(Context& cx, Object& from, Object& to) {
  if (!from.klass->is_singleton() || from.klass->attached != Value(from)) return;
  Module& singleton = singleton_class_of(cx, to);
  copy_module(cx, *from.klass, singleton);
  copy_fields(cx, *from.klass, singleton);
}

void copy_module(Context& cx, Module& from, Module& to) {
  for (const auto& [name, method] : from.methods.pairs()) {
    Method copy = *method;
    if (copy.home == &from) copy.home = nullptr;
    add_method(cx, to, Symbol(name), copy);
  }
  for (const auto& [name, constant] : from.constants.pairs()) to.constants[name] = &heap::make<Constant>(*constant);
  for (const auto& [name, value] : from.class_variables.pairs()) to.class_variables[name] = value;
  Link* position = to.head;
  for (const Link* link = from.head->next; link != nullptr && link->holder == &from; link = link->next) {
    if (link == from.origin) {
      position = to.origin;
    } else {
      position = position->next = &heap::make<Link>(link->module, position->next, &to);
      add_dependent(*link->module, to);
    }
  }
  forget_lookups(cx, to);
}

Module& define_class(Context& cx, Module& outer, Symbol name, Module& superclass) {
  if (const Constant* existing = outer.constants.get(name); existing != nullptr && existing->value.is<Module>())
    return existing->value.as<Module>();
  Module& klass = create_class(cx, superclass);
  set_constant(cx, outer, name, klass);
  return klass;
}

Module& define_module(Context& cx, Module& outer, Symbol name) {
  if (const Constant* existing = outer.constants.get(name); existing != nullptr && existing->value.is<Module>())
    return existing->value.as<Module>();
  Module& module = create_module(cx, cx.builtin(Builtin::Module));
  set_constant(cx, outer, name, module);
  return module;
}

void include_module(Context& cx, Module& target, Module& module) {
  check_mixable(cx, target, module, "include");
  insert_ancestors(cx, target, target.origin, module, target.head, nullptr);
  if (target.is_class()) return;
  for (Module* includer : dependents_of(target))
    insert_ancestors(cx, *includer, find_link(includer->head, nullptr, target), module, includer->head, nullptr);
}

void prepend_module(Context& cx, Module& target, Module& module) {
  check_mixable(cx, target, module, "prepend");
  const Module& former_first = *target.head->next->module;
  insert_ancestors(cx, target, target.head, module, target.head, target.origin);
  if (target.is_class()) return;
  for (Module* includer : dependents_of(target)) {
    Link* before = includer->head;
    while (before->next->module != &former_first && before->next->module != &target) before = before->next;
    insert_ancestors(cx, *includer, before, module, before, find_link(before, nullptr, target));
  }
}

Vector<Module*> dependents_of(Module& module) {
  Vector<Module*> alive;
  for (heap::WeakCell* cell : module.dependents)
    if (void* dependent = cell->get()) alive.push_back(static_cast<Module*>(dependent));
  return alive;
}

String& display_name(Context& cx, Module& module) {
  if (Module* target = cx.has_refinements ? refined_by(cx, module) : nullptr)
    return join_text(cx, "#<refinement:", inspect(cx, *target), "@", inspect(cx, provider_of(cx, module)), ">");
  if (module.name != nullptr) return *module.name;
  if (!module.is_singleton()) return default_to_string(cx, module);
  check_stack(cx);
  return join_text(cx, "#<Class:",
                   module.attached.is<Module>() ? inspect(cx, module.attached) : default_to_string(cx, module.attached),
                   ">");
}

Value allocate_instance(Context& cx, Module& klass) {
  if (klass.allocator != nullptr) [[likely]]
    return klass.allocator(cx, klass);
  if (klass.is_singleton()) raise(cx, Builtin::TypeError, "can't create instance of singleton class");
  if (klass.superclass == nullptr) raise(cx, Builtin::TypeError, "can't instantiate uninitialized class");
  raise(cx, Builtin::TypeError, "allocator undefined for ", klass);
}

void check_modifiable(Context& cx, Module& module) {
  const Value subject = module.is_singleton() ? module.attached : Value(module);
  if (!module.is_frozen() && !subject.is_frozen()) return;
  Object& error = make_error(cx, Builtin::FrozenError, "can't modify frozen ", real_class_of(cx, subject), ": ",
                             stringify(cx, subject));
  force_field(cx, error, "receiver"_sym, subject);
  raise(cx, error);
}

}  // namespace carmine
