#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "vm/objects/string.h"

// Raising and warning from C++. A message is given as pieces: `raise(cx, Builtin::IndexError, "index ", i, " too
// big")`.
namespace carmine {

// Thrown to carry an exception or a jump across C++ frames. What is unwinding is in the current fiber.
struct Unwinding {};

// Text, an integer, a Symbol's name, a Module's name, or a String.
class Piece {
 public:
  Piece(std::string_view text) : text_(text) {}
  Piece(const char* text) : text_(text) {}
  Piece(const std::string& text) : text_(text) {}
  Piece(char) = delete;
  template <std::integral Number>
  Piece(Number number) : value_(Value::fixnum(0)), number_(number) {}
  Piece(Symbol symbol) : value_(symbol) {}
  Piece(const Object& string_or_module) : value_(string_or_module) {}

  void append_to(Context& cx, String& text) const;

 private:
  std::string_view text_;
  Value value_;
  __int128_t number_ = 0;
};

String& join_pieces(Context& cx, std::initializer_list<Piece> pieces);
Object& make_error_of(Context& cx, Module& klass, String& message);
[[noreturn]] void raise_pieces(Context& cx, Module& klass, std::initializer_list<Piece> pieces);

template <typename... Pieces>
String& join_text(Context& cx, const Pieces&... pieces) {
  return join_pieces(cx, {Piece(pieces)...});
}

// Does not call `initialize`. Further details are hidden fields, which the caller sets.
template <typename... Pieces>
Object& make_error(Context& cx, Builtin klass, const Pieces&... pieces) {
  return make_error_of(cx, cx.builtin(klass), join_text(cx, pieces...));
}

// Gives the exception a backtrace and a cause, unless it has them.
[[noreturn]] void raise(Context& cx, Value exception);

template <typename... Pieces>
[[noreturn, gnu::cold]] void raise(Context& cx, Module& klass, const Piece& first, const Pieces&... pieces) {
  raise_pieces(cx, klass, {first, Piece(pieces)...});
}

template <typename... Pieces>
[[noreturn, gnu::cold]] void raise(Context& cx, Builtin klass, const Pieces&... pieces) {
  raise_pieces(cx, cx.builtin(klass), {Piece(pieces)...});
}

inline constexpr size_t unlimited = SIZE_MAX;
String& arity_message(Context& cx, size_t given, size_t least, size_t most);
// "missing keywords: :a, :b"
String& keywords_message(Context& cx, std::string_view adjective, std::span<const Value> names);
[[noreturn]] void raise_arity_error(Context& cx, size_t given, size_t least, size_t most);
[[noreturn]] void raise_name_error(Context& cx, Value receiver, Value name, String& message);
// "wrong argument type Integer (expected `expected`)"
[[noreturn]] void raise_wrong_type(Context& cx, Value value, std::string_view expected);
// The `Errno::…` for `number`, with `detail` after the system's words.
[[noreturn]] void raise_system_error(Context& cx, int number, std::string_view detail = {});

// As errors name a value's type: "nil", "true", "false", or its class.
String& type_name(Context& cx, Value value);

// Calls `Warning.warn`.
void send_warning(Context& cx, String& line, Value category);
// These go through `Warning.warn`, and say nothing if `$VERBOSE` is nil.
void warn_at(Context& cx, String& path, int line, String& message);
void warn_here(Context& cx, String& message);
// What `Warning[category]` gives. Raises ArgumentError if there is no such category.
bool& warning_switch(Context& cx, Symbol category);
inline constexpr Symbol warning_categories[] = {"deprecated"_sym, "experimental"_sym, "performance"_sym,
                                                "strict_unused_block"_sym};
// Only if the category is switched on.
void warn_in_category(Context& cx, Symbol category, String& message);
inline void warn_deprecated(Context& cx, String& message) { warn_in_category(cx, "deprecated"_sym, message); }

template <typename... Pieces>
void warn(Context& cx, const Pieces&... pieces) {
  warn_here(cx, join_text(cx, pieces...));
}

template <typename... Pieces>
void warn_if_verbose(Context& cx, const Pieces&... pieces) {
  if (cx.verbose.is_truthy()) warn(cx, pieces...);
}

}  // namespace carmine
