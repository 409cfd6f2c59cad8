#include "vm/errors.h"

#include <algorithm>

#include "vm/backtrace.h"
#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/debugging.h"
#include "vm/interpreter/throwing.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/number.h"
#include "vm/objects/proc.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

struct WarningSwitches {
  bool is_on[std::size(warning_categories)] = {false, true, false, false};
};

void emit_warning(Context& cx, SourcePosition position, String& message, Value category) {
  if (cx.verbose.is_nil()) return;
  String& line = position.path != nullptr
                     ? join_text(cx, *position.path, ":", position.line, ": warning: ", message, "\n")
                     : join_text(cx, "warning: ", message, "\n");
  send_warning(cx, line, category);
}

}  // namespace

void send_warning(Context& cx, String& line, Value category) {
  Module& warning = cx.builtin(Builtin::Warning);
  const Method* method = find_method(cx, cx.class_of(warning), "warn"_sym);
  if (method != nullptr && arity_of(*method) == 1) {
    call(cx, warning, "warn"_sym, {line});
    return;
  }
  Hash& keywords = Hash::create(cx, 1);
  keywords.set(cx, "category"_sym, category);
  const Value arguments[] = {line, keywords};
  call(cx, warning, "warn"_sym, {arguments, 2, true});
}

void Piece::append_to(Context& cx, String& text) const {
  if (value_.is_nil()) return text.append_bytes(cx, text_);
  if (value_.is_fixnum()) return text.append(cx, integer_to_string(cx, make_wide_integer(cx, number_)));
  String& part = value_.is_symbol()    ? to_string(cx, Symbol(value_))
                 : value_.is<Module>() ? display_name(cx, value_.as<Module>())
                                       : value_.as<String>();
  // A message must come out even if its parts do not agree.
  if (is_ascii_compatible(part.encoding()) && compatible_encoding(text, part)) return text.append(cx, part);
  text.append_bytes(cx, part.view());
}

String& join_pieces(Context& cx, std::initializer_list<Piece> pieces) {
  String& text = String::with_capacity(cx, 64);
  for (const Piece& piece : pieces) piece.append_to(cx, text);
  return text;
}

Object& make_error_of(Context& cx, Module& klass, String& message) {
  Object& error = allocate_instance(cx, klass).as_object();
  force_field(cx, error, "message"_sym, message);
  return error;
}

void raise(Context& cx, Value exception) {
  prepare_to_raise(cx, exception);
  throw_unwinding(cx);
}

void raise_pieces(Context& cx, Module& klass, std::initializer_list<Piece> pieces) {
  raise(cx, make_error_of(cx, klass, join_pieces(cx, pieces)));
}

void raise_stack_overflow(Context& cx) { raise(cx, Builtin::SystemStackError, "stack level too deep"); }

void raise_frozen(Context& cx, Value object) {
  const RecursionGuard guard(cx, "frozen?"_sym, object);
  const String* origin = origin_of(cx, object);
  Object& error = make_error(cx, Builtin::FrozenError, "can't modify frozen ", real_class_of(cx, object), ": ",
                             guard.is_recursive() ? String::create(cx, " ...") : inspect(cx, object),
                             origin != nullptr ? join_text(cx, ", created at ", *origin) : String::ascii(cx, ""));
  force_field(cx, error, "receiver"_sym, object);
  raise(cx, error);
}

String& arity_message(Context& cx, size_t given, size_t least, size_t most) {
  String& message = join_text(cx, "wrong number of arguments (given ", given, ", expected ", least);
  if (most == least) return join_text(cx, message, ")");
  return most == unlimited ? join_text(cx, message, "+)") : join_text(cx, message, "..", most, ")");
}

String& keywords_message(Context& cx, std::string_view adjective, std::span<const Value> names) {
  String& text = join_text(cx, adjective, names.size() == 1 ? " keyword: " : " keywords: ");
  for (const Value& name : names) text.append(cx, join_text(cx, &name == names.data() ? "" : ", ", inspect(cx, name)));
  return text;
}

void raise_arity_error(Context& cx, size_t given, size_t least, size_t most) {
  raise(cx, Builtin::ArgumentError, arity_message(cx, given, least, most));
}

void raise_name_error(Context& cx, Value receiver, Value name, String& message) {
  Object& error = make_error_of(cx, cx.builtin(Builtin::NameError), message);
  force_field(cx, error, "name"_sym, name);
  force_field(cx, error, "receiver"_sym, receiver);
  raise(cx, error);
}

void raise_wrong_type(Context& cx, Value value, std::string_view expected) {
  raise(cx, Builtin::TypeError, "wrong argument type ", type_name(cx, value), " (expected ", expected, ")");
}

void raise_system_error(Context& cx, int number, std::string_view detail) {
  raise(cx, call(cx, cx.builtin(Builtin::SystemCallError), "new"_sym,
                 {detail.empty() ? nil : Value(String::create(cx, detail)), Value::fixnum(number)}));
}

String& type_name(Context& cx, Value value) {
  if (value.is_nil()) return String::ascii(cx, "nil");
  if (value == true_value || value == false_value) return String::ascii(cx, value.is_truthy() ? "true" : "false");
  return display_name(cx, real_class_of(cx, value));
}

void warn_at(Context& cx, String& path, int line, String& message) { emit_warning(cx, {&path, line}, message, nil); }
void warn_here(Context& cx, String& message) { emit_warning(cx, caller_position(cx), message, nil); }

bool& warning_switch(Context& cx, Symbol category) {
  const Symbol* found = std::ranges::find(warning_categories, category);
  if (found == std::end(warning_categories)) raise(cx, Builtin::ArgumentError, "unknown category: ", category);
  return cx.state<WarningSwitches>().is_on[found - warning_categories];
}

void warn_in_category(Context& cx, Symbol category, String& message) {
  if (warning_switch(cx, category)) emit_warning(cx, caller_position(cx), message, category);
}

}  // namespace carmine
