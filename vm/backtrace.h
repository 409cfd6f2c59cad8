#pragma once

#include <span>

#include "vm/calls/frame.h"

namespace carmine {

struct Array;

struct SourcePosition {
  String* path = nullptr;  // Null if no program's code is running.
  int line = 0;
};

// Of the program's code that made the current call.
SourcePosition caller_position(Context& cx);

// One line of a backtrace, before it is text.
struct Location {
  int line() const { return code->line_at(pc); }
  // "block in Integer#times", and just "times".
  String& label(Context& cx) const;
  String& base_label(Context& cx) const;
  String& to_text(Context& cx) const;

  const Code* code;
  const Word* pc;
  const Method* method;  // Null outside any.
  bool is_built_in;      // `method` has no source, and takes its caller's position.
};

Array& locations_as_text(Context& cx, std::span<Location> locations);

struct Backtrace : NativeObject<Backtrace> {
  // The innermost location comes first.
  static Backtrace& capture(Context& cx, size_t most = SIZE_MAX) { return capture_from(cx, cx.frame, most); }
  static Backtrace& capture_from(Context& cx, const Frame* innermost, size_t most = SIZE_MAX);
  // As if `code` had just been called.
  static Backtrace& capture_entering(Context& cx, const Code& code, const Method* method);

  std::span<Location> locations() { return {reinterpret_cast<Location*>(this + 1), size}; }

  size_t size = 0;
};

}  // namespace carmine
