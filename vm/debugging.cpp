#include "vm/debugging.h"

#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

struct Debugging {
  Global* flag;
  bool notes_literal_origins;
};

// The first is no fault, and the others leave no room to run anything.
bool goes_unannounced(Context& cx, Value exception) {
  return is_kind_of(cx, exception, Builtin::SystemExit) || is_kind_of(cx, exception, Builtin::SystemStackError) ||
         is_kind_of(cx, exception, Builtin::NoMemoryError);
}

}  // namespace

void announce_exception(Context& cx, Value exception) {
  Global*& flag = cx.state<Debugging>().flag;
  if (flag == nullptr) flag = &global_named(cx, "$DEBUG"_sym);
  if (!flag->variable->is_defined || !flag->variable->value.is_truthy() || goes_unannounced(cx, exception)) return;
  // An exception that announcing raises is not announced in turn.
  const RecursionGuard guard(cx, "$DEBUG"_sym, nil);
  if (guard.is_recursive()) return;
  const SourcePosition position = caller_position(cx);
  String& line = join_text(cx, "Exception '", real_class_of(cx, exception), "'");
  if (position.path != nullptr) line.append(cx, join_text(cx, " at ", *position.path, ":", position.line));
  const String& message = stringify(cx, exception);
  call(cx, get_global(cx, "$stderr"_sym), "write"_sym,
       {join_text(cx, line, " - ", message, message.view().ends_with('\n') ? "" : "\n")});
}

bool& notes_literal_origins(Context& cx) { return cx.state<Debugging>().notes_literal_origins; }

void note_origin(Context& cx, String& literal, SourcePosition position) {
  force_field(cx, literal, "origin"_sym, deduplicate(cx, join_text(cx, *position.path, ":", position.line)));
}

String* origin_of(Context& cx, Value object) {
  return object.is<String>() ? get_field(cx, object, "origin"_sym).try_as<String>() : nullptr;
}

}  // namespace carmine
