// An exception is a plain object. Its message, backtrace, cause and other details are hidden fields.
#include "core/exception/exception.h"

#include "core/core.h"
#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/globals.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

void initialize(Context& cx, Value self, Arguments arguments) {
  set_field(cx, self, "message"_sym, arguments.empty() ? nil : arguments[0]);
}

Value exception(Context& cx, Value self, std::optional<Value> message) {
  if (!message || *message == self) return self;
  const Value copy = call(cx, self, "clone"_sym);
  set_field(cx, copy, "message"_sym, *message);
  return copy;
}

String& to_s(Context& cx, Value self) {
  const Value message = get_field(cx, self, "message"_sym);
  return message.is_nil() ? display_name(cx, real_class_of(cx, self)).duplicate(cx) : stringify(cx, message);
}

String& message(Context& cx, Value self) { return stringify(cx, call(cx, self, "to_s"_sym)); }
Value cause(Context& cx, Value self) { return get_field(cx, self, "cause"_sym); }

String& inspect_exception(Context& cx, Value self) {
  String& text = message(cx, self);
  Module& klass = real_class_of(cx, self);
  if (text.empty()) return join_text(cx, klass);
  return text.view().contains('\n') ? join_text(cx, "#<", klass, ":", inspect(cx, text), ">")
                                    : join_text(cx, "#<", klass, ": ", text, ">");
}

bool is_equal(Context& cx, Value self, Value other) {
  if (self == other) return true;
  auto agree_on = [&](Symbol name) { return equal(cx, call(cx, self, name), call(cx, other, name)); };
  return &real_class_of(cx, self) == &real_class_of(cx, other) && agree_on("message"_sym) && agree_on("backtrace"_sym);
}

Value instantiate(Context& cx, Arguments arguments) {
  if (arguments.size() > 3) raise_arity_error(cx, arguments.size(), 0, 3);
  if (arguments.empty()) {
    const Value current = current_exception(cx);
    return current.is_nil() ? Value(make_error(cx, Builtin::RuntimeError, "")) : current;
  }
  if (String* text = arguments.size() == 1 ? try_to_str(cx, arguments[0]) : nullptr)
    return make_error_of(cx, cx.builtin(Builtin::RuntimeError), *text);
  const Arguments message(arguments.begin() + 1, arguments.size() > 1 ? 1 : 0,
                          arguments.size() == 2 && arguments.has_keywords());
  const Value result = try_call(cx, arguments[0], "exception"_sym, message);
  if (result.is_undefined()) raise(cx, Builtin::TypeError, "exception class/object expected");
  if (!is_kind_of(cx, result, Builtin::Exception)) raise(cx, Builtin::TypeError, "exception object expected");
  if (arguments.size() == 3) call(cx, result, "set_backtrace"_sym, {arguments[2]});
  return result;
}

void set_cause(Context& cx, Value exception, Value cause) {
  if (!cause.is_nil() && !is_kind_of(cx, cause, Builtin::Exception))
    raise(cx, Builtin::TypeError, "exception object expected");
  if (cause == exception || (cause.is_nil() && !find_field(cx, exception, "cause"_sym).is_undefined())) return;
  for (Value link = cause; !link.is_nil(); link = get_field(cx, link, "cause"_sym))
    if (link == exception) raise(cx, Builtin::ArgumentError, "circular causes");
  if (!exception.is_frozen()) set_field(cx, exception, "cause"_sym, cause);
}

// Such as a KeyError's key, which may be nil, or not have been given at all.
Value detail(Context& cx, Value self, Symbol name) {
  const Value value = find_field(cx, self, name);
  if (value.is_undefined()) raise(cx, Builtin::ArgumentError, "no ", name, " is available");
  return value;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<exception>("exception"),
    method<to_s>("to_s"),
    method<message>("message"),
    method<cause>("cause"),
    method<inspect_exception>("inspect"),
    method<is_equal>("=="),
};

constexpr MethodDefinition constructors[] = {intrinsic<start_new>("exception")};
constexpr MethodDefinition primitives[] = {method<detail>("detail")};

Value current_backtrace(Context& cx) {
  const Value exception = current_exception(cx);
  return exception.is_nil() ? nil : call(cx, exception, "backtrace"_sym);
}

Value set_current_backtrace(Context& cx, Symbol /*name*/, Value lines) {
  const Value exception = current_exception(cx);
  if (exception.is_nil()) raise(cx, Builtin::ArgumentError, "$! not set");
  return call(cx, exception, "set_backtrace"_sym, {lines});
}

}  // namespace

Value exception_to_raise(Context& cx, Arguments arguments) {
  Hash* keywords = arguments.has_keywords() ? &arguments.end()[-1].as<Hash>() : nullptr;
  const Value cause = keywords != nullptr ? keywords->remove(cx, "cause"_sym) : undefined;
  if (keywords != nullptr && keywords->empty()) arguments = {arguments.begin(), arguments.size() - 1};
  if (arguments.empty() && !cause.is_undefined())
    raise(cx, Builtin::ArgumentError, "only cause is given with no arguments");
  const Value exception = instantiate(cx, arguments);
  if (!cause.is_undefined()) set_cause(cx, exception, cause);
  return exception;
}

void define_exception(Context& cx) {
  define_methods(cx, Builtin::Exception, methods);
  define_singleton_methods(cx, Builtin::Exception, constructors);
  define_computed_global(cx, "$!"_sym, current_exception, read_only);
  define_computed_global(cx, "$@"_sym, current_backtrace, set_current_backtrace);
  define_primitives(cx, primitives);
  define_backtraces(cx);
  define_exception_reports(cx);
  define_system_errors(cx);
  define_warnings(cx);
  for (Symbol name : {"respond_to?"_sym, "respond_to_missing?"_sym, "method_missing"_sym})
    restate_method(cx, cx.builtin(Builtin::Exception), name);
}

}  // namespace carmine
