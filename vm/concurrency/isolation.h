#pragma once

#include "vm/classes/constants.h"

// What a thread of any Ractor but the main one may not touch. The interpreter asks only where an inline cache has
// missed, and nothing is guarded until `begin_isolation`.
namespace carmine {

// What the VM knows of a Ractor other than the main one.
struct Isolate {
  Value ractor;
  Thread* main_thread = nullptr;
  IdentityMap<Value> globals;  // Those of which each Ractor has its own, by their first name.
};

using ShareabilityTest = bool (*)(Context& cx, Value value);
// Call before the first Isolate runs.
void begin_isolation(Context& cx, Module& error_class, ShareabilityTest is_shareable);
bool has_isolation_begun(Context& cx);
// Whether the code that runs now is a program's own, in an Isolate.
bool is_isolated(Context& cx);
[[noreturn]] void raise_isolation_error(Context& cx, String& message);

// While it lives, the current thread belongs to the main Ractor.
class MainRactorScope {
 public:
  explicit MainRactorScope(Context& cx);
  MainRactorScope(const MainRactorScope&) = delete;
  MainRactorScope& operator=(const MainRactorScope&) = delete;
  ~MainRactorScope();

 private:
  Context& cx_;
  Isolate* isolate_;
};

void check_constant_read(Context& cx, FoundConstant found, Symbol name);
void check_constant_write(Context& cx, Value value);
void check_class_variable_access(Context& cx, Module& module, Symbol name);

// An inline cache must not remember where such an object's instance variables lie.
inline bool has_guarded_fields(Context& cx, Value object) { return object.is<Module>() && has_isolation_begun(cx); }
void check_field_read(Context& cx, Module& module, Symbol name, Value value);
void check_field_write(Context& cx, Symbol name);

}  // namespace carmine
