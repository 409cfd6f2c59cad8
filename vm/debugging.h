#pragma once

#include "vm/backtrace.h"

// What `--debug` turns on.
namespace carmine {

// Writes a line about it to `$stderr`, if `$DEBUG` is set.
void announce_exception(Context& cx, Value exception);

// Whether the string literals that are linked from now on remember where they stand.
bool& notes_literal_origins(Context& cx);
void note_origin(Context& cx, String& literal, SourcePosition position);
// "file:line", or null if it is no literal that remembers.
String* origin_of(Context& cx, Value object);

}  // namespace carmine
