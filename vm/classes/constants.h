#pragma once

#include "vm/classes/module.h"

namespace carmine {

struct Activation;

// The `class` and `module` bodies around some code, from the inside out. The outermost is Object's.
struct LexicalScope {
  Module* module;
  LexicalScope* parent;
  Activation* activations = nullptr;  // Of refinements.
  bool is_of_instance_eval = false;   // The constants of the object's class come right after its singleton class's.
};

struct Constant {
  Value value = undefined;     // Until its autoload has defined it.
  String* autoload = nullptr;  // The feature to require.
  Thread* loading_thread = nullptr;
  Constant* announcement = nullptr;  // The autoload that defined it, which other threads see until that has ended.
  String* path = nullptr;
  int line = 0;
  bool is_private = false;
  bool is_deprecated = false;
};

struct FoundConstant {
  Constant* constant = nullptr;
  Module* owner = nullptr;
};

enum class ConstantSearch : uint8_t {
  Own,
  Scoped,     // As `Module::Name`: its ancestors, but not Object.
  Inherited,  // Its ancestors, and for a module Object's too.
};

inline size_t constant_version_index(Symbol name) { return mix(name.bits()) % Context::constant_version_count; }
inline void invalidate_constant(Context& cx, Symbol name) { ++cx.constant_versions[constant_version_index(name)]; }

// With `loads`, these run an autoload, and find only what has a value.
FoundConstant find_constant(Context& cx, Module& module, Symbol name, ConstantSearch search, bool loads);
FoundConstant find_lexical_constant(Context& cx, const LexicalScope& scope, Symbol name, bool loads);
// Warns if it is deprecated. If none was found, asks `module.const_missing`.
Value constant_value(Context& cx, FoundConstant found, Module& module, Symbol name);
// As `module::name`, but for a private one too.
Value get_constant(Context& cx, Module& module, Symbol name);
// Names an anonymous module, warns if the constant was set, and calls `const_added`.
void set_constant(Context& cx, Module& module, Symbol name, Value value);
void set_autoload(Context& cx, Module& module, Symbol name, String& feature);

// What an autoload needs to know of its feature, which `require` may have been given directly.
enum class FeatureState : uint8_t { Pending, LoadingOnThisThread, Loaded };
using FeatureProbe = FeatureState (*)(Context& cx, String& feature);
void set_feature_probe(Context& cx, FeatureProbe probe);

// The module whose table holds the class variable, or null.
Module* find_class_variable(Context& cx, Module& module, Symbol name);
Value get_class_variable(Context& cx, Module& module, Symbol name);
void set_class_variable(Context& cx, Module& module, Symbol name, Value value);

}  // namespace carmine
