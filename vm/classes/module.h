#pragma once

#include "vm/classes/method.h"
#include "vm/context.h"

namespace carmine {

struct Constant;
struct String;

// One step in a chain of ancestors.
struct Link {
  Module* module;  // Null at the head of a class.
  Link* next;
  Module* holder;  // Whose stretch of the chain this is. It keeps that module alive, too.
};

using Allocator = Value (*)(Context& cx, Module& klass);

// A module, class or singleton class. Its chain runs: head, prepended modules, origin (itself), included modules,
// and on to its superclass's head.
struct Module : ObjectOfType<Type::Module> {
  enum class Kind : uint8_t { Module, Class, Singleton };

  static constexpr std::string_view type_name = "Module";

  bool is_class() const { return kind != Kind::Module; }
  bool is_singleton() const { return kind == Kind::Singleton; }
  Module& real_class() {
    Module* real = this;
    while (real->is_singleton()) real = real->superclass;
    return *real;
  }
  // Whether `ancestor` is in its chain, which holds itself.
  bool inherits(const Module& ancestor) const {
    for (const Link* link = head; link != nullptr; link = link->next)
      if (link->module == &ancestor) return true;
    return false;
  }

  uint64_t serial = 0;  // What call sites compare. It changes when a method in `cache` does.
  Allocator allocator = nullptr;
  uint8_t expected_fields = 1;  // Odd, so that an object fills its cell.
  Kind kind = Kind::Module;
  bool has_permanent_name = false;
  bool descends_from_object = false;
  bool is_internal = false;  // The prelude keeps it to itself, so backtraces leave its work out.
  Link* head = nullptr;
  Link* origin = nullptr;
  Module* superclass = nullptr;
  String* name = nullptr;
  Value attached;  // A singleton class's object.
  IdentityMap<Method*> methods;
  IdentityMap<Method*> cache;  // What lookups found, or null where they found nothing.
  IdentityMap<Constant*> constants;
  IdentityMap<Value> class_variables;
  Vector<heap::WeakCell*> dependents;  // Subclasses, or the modules that have it in their own stretch.
};

// These make anonymous ones, and call no hook.
Module& create_module(Context& cx, Module& klass);
Module& create_class(Context& cx, Module& superclass);
// A class without a superclass yet, as `Class.allocate` gives, and the step that completes it.
Module& allocate_class(Context& cx);
void set_superclass(Context& cx, Module& klass, Module& superclass);
// Numbers, symbols and deduplicated strings cannot.
bool can_have_singleton_class(Context& cx, Value object);
Module& singleton_class_of(Context& cx, Value object);
// For a program, which may call methods on it: a class's singleton class then needs one of its own.
Module& expose_singleton_class(Context& cx, Value object);
// Gives `to` a singleton class like that of `from`, if that has one.
void copy_singleton_class(Context& cx, Object& from, Object& to);
// Methods, constants, class variables and mixins.
void copy_module(Context& cx, Module& from, Module& to);

// For built-in ones. They return the existing one if there is one.
Module& define_class(Context& cx, Module& outer, Symbol name, Module& superclass);
Module& define_module(Context& cx, Module& outer, Symbol name);

void include_module(Context& cx, Module& target, Module& module);
void prepend_module(Context& cx, Module& target, Module& module);
Vector<Module*> dependents_of(Module& module);

inline Module& real_class_of(Context& cx, Value value) { return cx.class_of(value).real_class(); }
inline bool is_kind_of(Context& cx, Value value, const Module& module) { return cx.class_of(value).inherits(module); }
inline bool is_kind_of(Context& cx, Value value, Builtin module) { return is_kind_of(cx, value, cx.builtin(module)); }
// Its name, or something like `#<Class:0x…>`. Runs no Ruby code, unless it is a refinement or a module's singleton
// class.
String& display_name(Context& cx, Module& module);
// As `allocate`.
Value allocate_instance(Context& cx, Module& klass);
// Raises if the module, or the object whose singleton class it is, is frozen.
void check_modifiable(Context& cx, Module& module);

Method* find_method_uncached(Context& cx, Module& klass, Symbol name);
// Null if there is none, or it was undefined.
inline Method* find_method(Context& cx, Module& klass, Symbol name) {
  Method* const* cached = klass.cache.find(name);
  return cached != nullptr ? *cached : find_method_uncached(cx, klass, name);
}
Method* find_method_from(Link* link, Symbol name);
Method* find_super_method(const Method& method);

// Stores a copy of `method` under `name`. It calls no hook: `announce_method` does.
void add_method(Context& cx, Module& owner, Symbol name, Method method);
// `event` is `added`, `removed` or `undefined`.
enum class MethodEvent : uint8_t { Added, Removed, Undefined };
void announce_method(Context& cx, Module& owner, Symbol name, MethodEvent event);
// These four are the whole of their Ruby namesakes: they check, raise and call hooks.
void alias_method(Context& cx, Module& owner, Symbol new_name, Symbol old_name);
void remove_method(Context& cx, Module& owner, Symbol name);
void undefine_method(Context& cx, Module& owner, Symbol name);
void set_visibility(Context& cx, Module& owner, Symbol name, Visibility visibility);
// As `instance_method` finds it; a module also looks in Object if `or_in_object`. Raises NameError if there is none.
Method& existing_method(Context& cx, Module& owner, Symbol name, bool or_in_object = true);
// Call after a change to its ancestors.
void forget_lookups(Context& cx, Module& module);

}  // namespace carmine
