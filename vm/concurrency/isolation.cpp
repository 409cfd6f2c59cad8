#include "vm/concurrency/isolation.h"

#include "vm/calls/frame.h"
#include "vm/concurrency/thread.h"
#include "vm/errors.h"
#include "vm/globals.h"
#include "vm/memory/inspection.h"

namespace carmine {
namespace {

struct Isolation {
  Module* error_class;
  ShareabilityTest is_shareable;
};

bool is_shareable(Context& cx, Value value) { return cx.state<Isolation>().is_shareable(cx, value); }

// A cache of an instance variable compares the header, so this bit makes those that a module has filled miss.
void outdate_module_headers(Context& cx) {
  constexpr uint8_t mark = 0x80;
  for (void* cell : heap::object_cells()) {
    auto& object = *static_cast<Object*>(cell);
    if (object.type == Type::Module && is_kind_of(cx, object, Builtin::Module)) object.flags |= mark;
  }
}

}  // namespace

void begin_isolation(Context& cx, Module& error_class, ShareabilityTest test) {
  if (has_isolation_begun(cx)) return;
  cx.state<Isolation>() = {&error_class, test};
  guard_globals(cx);
  outdate_module_headers(cx);
}

bool has_isolation_begun(Context& cx) { return cx.state<Isolation>().error_class != nullptr; }

bool is_isolated(Context& cx) {
  return cx.thread->isolate != nullptr && !cx.frame->is_boundary() && !cx.frame->env->code().unit->is_prelude;
}

void raise_isolation_error(Context& cx, String& message) { raise(cx, *cx.state<Isolation>().error_class, message); }

MainRactorScope::MainRactorScope(Context& cx) : cx_(cx), isolate_(cx.thread->isolate) { enter_isolate(cx, nullptr); }
MainRactorScope::~MainRactorScope() { enter_isolate(cx_, isolate_); }

void check_constant_read(Context& cx, FoundConstant found, Symbol name) {
  if (!is_isolated(cx) || found.constant == nullptr || is_shareable(cx, found.constant->value)) return;
  raise_isolation_error(cx, join_text(cx, "can not access non-shareable objects in constant ", *found.owner, "::", name,
                                      " by non-main Ractor."));
}

void check_constant_write(Context& cx, Value value) {
  if (!cx.booted || !is_isolated(cx) || is_shareable(cx, value)) return;
  raise_isolation_error(cx, join_text(cx, "can not set constants with non-shareable objects by non-main Ractors"));
}

void check_class_variable_access(Context& cx, Module& module, Symbol name) {
  if (!is_isolated(cx)) return;
  raise_isolation_error(
      cx, join_text(cx, "can not access class variables from non-main Ractors (", name, " from ", module, ")"));
}

void check_field_read(Context& cx, Module& module, Symbol name, Value value) {
  if (!is_isolated(cx) || !name.text().starts_with('@') || is_shareable(cx, value)) return;
  raise_isolation_error(cx, join_text(cx, "can not get unshareable values from instance variables of classes/modules",
                                      " from non-main Ractors (", name, " from ", module, ")"));
}

void check_field_write(Context& cx, Symbol name) {
  if (!is_isolated(cx) || !name.text().starts_with('@')) return;
  raise_isolation_error(cx, join_text(cx, "can not set instance variables of classes/modules by non-main Ractors"));
}

}  // namespace carmine
