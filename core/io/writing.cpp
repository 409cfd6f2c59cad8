// IO's and Kernel's methods that write.
#include <unistd.h>

#include "core/fiber/scheduler.h"
#include "core/io/io.h"
#include "core/io/modes.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/globals.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

bool converts(const IO& io) {
  return io.encoding.external || io.encoding.options != nullptr || !io.encoding.written_newline.empty();
}

size_t queue_text(Context& cx, IO& io, String& text) {
  String& bytes = converts(io) ? encode(cx, io, text) : text;
  const size_t size = bytes.size();
  io.write(cx, bytes);
  return size;
}

size_t write(Context& cx, IO& self, Arguments objects) {
  size_t count = 0;
  IO* io = objects.size() == 1 ? nullptr : &self.for_writing(cx);
  for (const Value object : objects) {
    String& text = object.is<String>() ? object.as<String>() : stringify(cx, object);
    if (!text.empty()) count += queue_text(cx, *(io = &self.for_writing(cx)), text);
  }
  if (io != nullptr) io->finish_writing(cx);
  return count;
}

// Sends text to any object's `write`, and does without the calls if that is IO's own.
class Printer {
 public:
  Printer(Context& cx, Value target)
      : cx_(cx), target_(target), method_(find_method(cx, cx.class_of(target), "write"_sym)) {}

  void print(Value object) const {
    is_direct() ? static_cast<void>(write(cx_, target_.as<IO>(), {object}))
                : static_cast<void>(call(cx_, target_, "write"_sym, {object}));
  }

  void print_line(String& text, bool adds_newline) const {
    if (!adds_newline) return print(text);
    if (is_direct()) {
      IO& io = target_.as<IO>().for_writing(cx_);
      if (converts(io)) return static_cast<void>(write(cx_, io, {text, newline()}));
      io.write_line(cx_, text);
      io.finish_writing(cx_);
    } else if (method_ != nullptr && arity_of(*method_) == 1) {
      print(text);
      print(newline());
    } else {
      call(cx_, target_, "write"_sym, {text, newline()});
    }
  }

  String& newline() const { return String::ascii(cx_, "\n"); }

 private:
  bool is_direct() const {
    return method_ != nullptr && method_->kind == Method::Kind::Native &&
           method_->native == binding::Thunk<write>::call;
  }

  Context& cx_;
  Value target_;
  const Method* method_;
};

bool ends_with_newline(Context& cx, String& text) {
  if (is_ascii_compatible(text.encoding())) return text.view().ends_with('\n');
  return !text.empty() && call(cx, call(cx, text, "[]"_sym, {Value::fixnum(-1)}), "ord"_sym) == Value::fixnum('\n');
}

void put_lines(Context& cx, const Printer& printer, Value object) {
  Array* array = object.is<String>() || object.is_fixnum() ? nullptr : try_to_ary(cx, object);
  if (array == nullptr) {
    String& text = stringify(cx, object);
    if (text.empty()) return printer.print(printer.newline());
    return printer.print_line(text, !ends_with_newline(cx, text));
  }
  check_stack(cx);
  const RecursionGuard guard(cx, "puts"_sym, *array);
  if (guard.is_recursive()) return printer.print_line(String::ascii(cx, "[...]"), true);
  for (size_t i = 0; i < array->size(); ++i) put_lines(cx, printer, (*array)[i]);
}

void puts(Context& cx, Value self, Arguments objects) {
  const Printer printer(cx, self);
  if (objects.empty()) printer.print(printer.newline());
  for (const Value object : objects) put_lines(cx, printer, object);
}

void print(Context& cx, Value self, Arguments objects) {
  const Printer printer(cx, self);
  if (objects.empty()) printer.print(special_variables(cx).last_line);
  const Value between = objects.size() > 1 ? get_global(cx, "$,"_sym) : nil;
  if (!between.is_nil()) warn_deprecated(cx, join_text(cx, "$, is set to non-nil value"));
  for (const Value& object : objects) {
    if (&object != objects.begin() && !between.is_nil()) printer.print(between);
    printer.print(object);
  }
  if (const Value after = get_global(cx, "$\\"_sym); !after.is_nil()) printer.print(after);
}

void printf(Context& cx, Value self, Arguments arguments) {
  if (!arguments.empty()) Printer(cx, self).print(call(cx, cx.builtin(Builtin::Kernel), "sprintf"_sym, arguments));
}

Value putc(Context& cx, Value self, Value character) {
  const char byte = character.is<String>() ? '\0' : lowest_byte(cx, to_integer(cx, character));
  Printer(cx, self).print(character.is<String>() ? call(cx, character, "chr"_sym)
                                                 : String::create(cx, {&byte, 1}, Encoding::Binary));
  return character;
}

Value append(Context& cx, Value self, Value object) {
  Printer(cx, self).print(object);
  return self;
}

// It writes a copy, which other threads cannot change meanwhile.
size_t syswrite(Context& cx, IO& self, Value object) {
  String& text = stringify(cx, object);
  IO& io = self.for_writing(cx);
  if (!io.output.empty()) warn(cx, "syswrite for buffered IO");
  return io.write_directly(cx, text.duplicate(cx).view());
}

Value write_without_waiting(Context& cx, IO& self, Value object, bool raises) {
  String& text = stringify(cx, object);
  IO& io = self.for_writing(cx);
  io.flush(cx);
  if (io.sink != nullptr) return make_integer(cx, io.write_directly(cx, text.duplicate(cx).view()));
  const ssize_t count = io.write_at_once(text.view());
  if (count >= 0) return Value::fixnum(count);
  if (errno != EAGAIN) io.raise_error(cx, "io_write_nonblock");
  return would_block(cx, POLLOUT, raises, "write would block");
}

Value write_nonblock(Context& cx, IO& self, Value object, Keywords options) {
  options.allow_only(cx, {"exception"_sym});
  return write_without_waiting(cx, self, object, wants_exception(cx, options));
}

ssize_t pwrite(Context& cx, IO& self, Value object, int64_t offset) {
  String& text = object.is<String>() ? object.as<String>() : to_str(cx, call(cx, object, "to_s"_sym));
  const std::string_view bytes = text.duplicate(cx).view();
  IO& io = self.for_writing(cx);
  io.flush(cx);
  const ssize_t count =
      has_scheduler_hook(cx, "io_pwrite"_sym)
          ? write_by_scheduler(cx, io, bytes, offset)
          : blocking_call(cx, [&] { return ::pwrite(io.descriptor, bytes.data(), bytes.size(), offset); });
  if (count < 0) io.raise_error(cx, "rb_io_pwrite");
  return count;
}

void write_bytes(Context& cx, Value /*self*/, IO& target, String& bytes) {
  IO& io = target.for_writing(cx);
  io.write(cx, bytes);
  io.flush(cx);
}

Value standard_output(Context& cx) { return get_global(cx, "$stdout"_sym); }

// An object that is `$stdout` itself, and has no method of this name but Kernel's, must not be sent it again.
void kernel_puts(Context& cx, Value self, Arguments objects) {
  const Value output = standard_output(cx);
  const Method* method = find_method(cx, cx.class_of(output), "puts"_sym);
  const bool is_own =
      method != nullptr && method->kind == Method::Kind::Native && method->native == binding::Thunk<puts>::call;
  self == output || is_own ? puts(cx, output, objects) : static_cast<void>(call(cx, output, "puts"_sym, objects));
}

Value kernel_putc(Context& cx, Value self, Value character) {
  const Value output = standard_output(cx);
  return self == output ? putc(cx, output, character) : call(cx, output, "putc"_sym, {character});
}

void kernel_print(Context& cx, Value /*self*/, Arguments objects) { print(cx, standard_output(cx), objects); }

void kernel_printf(Context& cx, Value /*self*/, Arguments arguments) {
  if (arguments.empty()) return;
  if (arguments[0].is<String>()) return printf(cx, standard_output(cx), arguments);
  Printer(cx, arguments[0]).print(call(cx, cx.builtin(Builtin::Kernel), "sprintf"_sym, arguments.after(1)));
}

Value p(Context& cx, Value /*self*/, Arguments objects) {
  for (const Value object : objects) {
    String& text = inspect(cx, object);
    Printer(cx, standard_output(cx)).print_line(text, true);
  }
  if (objects.empty()) return nil;
  if (IO* io = standard_output(cx).try_as<IO>()) io->flush(cx);
  return objects.size() == 1 ? objects[0] : Array::create(cx, {objects.begin(), objects.size()});
}

void display(Context& cx, Value self, std::optional<Value> output) {
  Printer(cx, output.value_or(standard_output(cx))).print(self);
}

constexpr MethodDefinition printing_methods[] = {
    method<append>("<<"), method<print>("print"), method<printf>("printf"), method<putc>("putc"), method<puts>("puts"),
};

constexpr MethodDefinition methods[] = {
    method<write>("write"),
    method<syswrite>("syswrite"),
    method<write_nonblock>("write_nonblock"),
    method<pwrite>("pwrite"),
};

constexpr MethodDefinition kernel_functions[] = {
    method<kernel_puts>("puts"),
    method<kernel_putc>("putc"),
    method<kernel_print>("print"),
    method<kernel_printf>("printf"),
    method<p>("p"),
};

constexpr MethodDefinition kernel_methods[] = {method<display>("display")};
constexpr MethodDefinition primitives[] = {method<write_bytes>("io_write_bytes"),
                                           method<write_without_waiting>("io_write_nonblock")};

}  // namespace

void define_printing_methods(Context& cx, Module& owner) { define_methods(cx, owner, printing_methods); }

void define_writing(Context& cx) {
  define_methods(cx, Builtin::IO, methods);
  define_printing_methods(cx, cx.builtin(Builtin::IO));
  define_module_functions(cx, Builtin::Kernel, kernel_functions);
  define_methods(cx, Builtin::Kernel, kernel_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
