// Making and closing streams, their attributes, and the standard ones.
#include "core/io/io.h"

#include <fcntl.h>
#include <unistd.h>

#include <climits>

#include "core/core.h"
#include "core/fiber/offloading.h"
#include "core/io/modes.h"
#include "core/process/children.h"
#include "core/string/encodings.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"

namespace carmine {
namespace {

void initialize(Context& cx, IO& self, Value number, std::optional<Value> mode_argument, Keywords options) {
  const int descriptor = to_int32(cx, number);
  OpenMode mode = parse_open_mode(cx, mode_argument.value_or(nil), options);
  const int flags = fcntl(descriptor, F_GETFL);
  if (flags < 0) raise_system_error(cx, errno);
  const StreamMode actual = stream_mode_of(flags);
  if (!mode.was_given) mode.stream = {actual.readable, actual.writable, actual.appends, mode.stream.is_binary};
  if ((mode.stream.readable && !actual.readable) || (mode.stream.writable && !actual.writable))
    raise_system_error(cx, EINVAL);
  if (const Value path = options.get(cx, "path"_sym, nil); !path.is_nil()) self.path = &to_str(cx, path).duplicate(cx);
  self.closes_descriptor = options.get(cx, "autoclose"_sym, true_value).is_truthy();
  self.attach(descriptor, mode.stream);
  self.is_sync = descriptor == STDERR_FILENO;
  self.is_standard = descriptor <= STDERR_FILENO;
  apply_encoding(cx, self, mode);
}

IO& for_descriptor(Context& cx, Module& klass, Value number, std::optional<Value> mode, Keywords options) {
  IO& io = allocate_instance(cx, klass).as<IO>();
  initialize(cx, io, number, mode, options);
  return io;
}

IO* try_convert_stream(Context& cx, Value /*self*/, Value object) { return try_to_io(cx, object); }

Array& open_pipe(Context& cx, Value /*self*/, Module& klass) {
  int ends[2] = {};
  if (open_descriptor(cx, [&] { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }) < 0) raise_system_error(cx, errno);
  const Value reader = create_stream_of_class(cx, klass, {Value::fixnum(ends[0]), Value::fixnum(O_RDONLY)}, {});
  const Value writer = create_stream_of_class(cx, klass, {Value::fixnum(ends[1]), Value::fixnum(O_WRONLY)}, {});
  reader.as<IO>().is_standard = writer.as<IO>().is_standard = false;
  writer.as<IO>().is_sync = true;
  writer.as<IO>().encoding = {};
  return Array::of(cx, {reader, writer});
}

// Makes `reader`, `writer` or the two together into the stream that `popen` gives.
IO& connect_to_child(Context& cx, Value /*self*/, int64_t child, Value reader, Value writer, Value mode_argument,
                     Keywords options) {
  const OpenMode mode = parse_open_mode(cx, mode_argument, options);
  IO& io = (reader.is_nil() ? writer : reader).as<IO>();
  io.child = static_cast<pid_t>(child);
  io.is_sync = true;
  io.mode.is_binary = mode.stream.is_binary;
  io.encoding = mode.encoding;
  if (!reader.is_nil() && !writer.is_nil()) (io.write_end = &writer.as<IO>())->encoding = mode.encoding;
  return io;
}

int access_mode(Context& cx, Value /*self*/, Value mode, Keywords options) {
  return parse_open_mode(cx, mode, options).flags & O_ACCMODE;
}

void close(Context& cx, IO& self) {
  if (!self.is_initialized) self.opened(cx);
  {
    const ScopeExit forget([&] { self.write_end = nullptr; });
    if (self.write_end != nullptr) self.write_end->close(cx);
  }
  self.close(cx);
  if (self.child != 0) wait_for_child(cx, std::exchange(self.child, 0), 0);
}

void close_read(Context& cx, IO& self) {
  if (self.is_closed()) return;
  if (IO* write_end = std::exchange(self.write_end, nullptr)) {
    self.close(cx);
    self.attach(std::exchange(write_end->descriptor, -1), write_end->mode);
    return;
  }
  if (self.mode.writable && (self.child == 0 || self.mode.readable))
    raise(cx, Builtin::IOError, "closing non-duplex IO for reading");
  if (self.mode.readable) close(cx, self);
}

void close_write(Context& cx, IO& self) {
  if (IO* write_end = std::exchange(self.write_end, nullptr)) return write_end->close(cx);
  if (self.is_closed()) return;
  if (self.mode.readable && self.child == 0) raise(cx, Builtin::IOError, "closing non-duplex IO for writing");
  if (self.mode.writable) close(cx, self);
}

bool is_closed(Context& cx, IO& self) { return (self.is_initialized ? self : self.opened(cx)).is_closed(); }
int descriptor_of(Context& cx, IO& self) { return self.opened(cx).descriptor; }
IO& itself(Context& /*cx*/, IO& self) { return self; }
String* path_of(Context& cx, IO& self) { return self.path != nullptr ? &self.path->duplicate(cx) : nullptr; }
Value child_of(Context& cx, IO& self) { return self.opened(cx).child != 0 ? Value::fixnum(self.child) : nil; }
bool is_terminal(Context& cx, IO& self) { return self.opened(cx).sink == nullptr && isatty(self.descriptor) != 0; }
bool is_binary(Context& cx, IO& self) { return self.opened(cx).mode.is_binary; }
bool closes_automatically(Context& cx, IO& self) { return self.opened(cx).closes_descriptor; }
void set_closes_automatically(Context& cx, IO& self, bool closes) { self.opened(cx).closes_descriptor = closes; }
Value timeout_of(Context& /*cx*/, IO& self) { return self.timeout; }

IO& set_timeout(Context& cx, IO& self, Value seconds) {
  timeout_after(cx, seconds);
  self.timeout = seconds;
  return self;
}

IO& writing_side(Context& cx, IO& io) { return (io.write_end != nullptr ? *io.write_end : io).opened(cx); }
bool is_sync(Context& cx, IO& self) { return writing_side(cx, self).is_sync; }

Value set_sync(Context& cx, IO& self, Value sync) {
  writing_side(cx, self).is_sync = sync.is_truthy();
  return sync;
}

IO& flush(Context& cx, IO& self) {
  writing_side(cx, self).flush(cx);
  self.give_back_input();
  return self;
}

template <int (*Synchronize)(int)>
int synchronize(Context& cx, IO& self) {
  const IO& io = writing_side(cx, flush(cx, self));
  int status = 0;
  offload(cx,
          [&, descriptor = io.descriptor] { status = static_cast<int>(TEMP_FAILURE_RETRY(Synchronize(descriptor))); });
  if (status < 0) io.raise_error(cx);
  return 0;
}

IO& make_binary(Context& cx, IO& self) {
  self.opened(cx).mode.is_binary = true;
  self.encoding = {Encoding::Binary};
  if (self.write_end != nullptr) make_binary(cx, *self.write_end);
  return self;
}

Value external_encoding(Context& cx, IO& self) {
  return self.mode.writable && !self.encoding.external ? nil : encoding_object(cx, external_encoding_of(cx, self));
}

Value internal_encoding(Context& cx, IO& self) {
  return self.encoding.internal ? encoding_object(cx, *self.encoding.internal) : nil;
}

IO& set_encoding(Context& cx, IO& self, Value external, std::optional<Value> internal, Keywords options) {
  apply_encoding(
      cx, self,
      {.encoding = parse_stream_encoding(cx, external, internal.value_or(nil), options, self.mode.is_binary)});
  if (self.write_end != nullptr) self.write_end->encoding = self.encoding;
  return self;
}

Value set_encoding_by_mark(Context& cx, IO& self) {
  check_frozen(cx, self);
  if (!is_binary(cx, self)) raise(cx, Builtin::ArgumentError, "ASCII incompatible encoding needs binmode");
  if (self.encoding.internal) raise(cx, Builtin::ArgumentError, "encoding conversion is set");
  if (const Encoding set = self.encoding.external.value_or(Encoding::Binary); set != Encoding::Binary)
    raise(cx, Builtin::ArgumentError, "encoding is set to ", name_of(set), " already");
  const std::optional<Encoding> found = read_byte_order_mark(cx, self);
  return found ? encoding_object(cx, *found) : nil;
}

String& inspect_stream(Context& cx, IO& self) {
  if (!self.is_initialized) return default_to_string(cx, self);
  const Module& klass = real_class_of(cx, self);
  if (self.path != nullptr) return join_text(cx, "#<", klass, ":", *self.path, self.is_closed() ? " (closed)>" : ">");
  return self.is_closed() ? join_text(cx, "#<", klass, ":(closed)>")
                          : join_text(cx, "#<", klass, ":fd ", self.descriptor, ">");
}

Value check_output(Context& cx, Symbol name, Value output) {
  if (responds_to(cx, output, "write"_sym)) return output;
  raise(cx, Builtin::TypeError, name, " must have write method, ", real_class_of(cx, output), " given");
}

Value check_separator(Context& cx, Symbol name, Value separator) {
  if (separator.is_nil()) return nil;
  if (!separator.is<String>()) raise(cx, Builtin::TypeError, "value of ", name, " must be String");
  warn_deprecated(cx, join_text(cx, "non-nil '", name, "' is deprecated"));
  return separator;
}

Value check_line_separator(Context& cx, Symbol name, Value separator) {
  if (check_separator(cx, name, separator).is_nil()) return nil;
  if (separator.is_frozen() && separator.as_object().klass == &cx.builtin(Builtin::String)) return separator;
  String& copy = separator.as<String>().duplicate(cx);
  copy.freeze();
  return copy;
}

IO& define_standard_stream(Context& cx, int descriptor, Symbol constant, Symbol global) {
  IO& io = create_stream(cx, descriptor, stream_mode_of(descriptor == STDIN_FILENO ? O_RDONLY : O_WRONLY));
  io.path = &join_text(cx, "<", constant, ">");
  io.is_standard = true;
  io.is_sync = descriptor == STDERR_FILENO;
  set_constant(cx, cx.builtin(Builtin::Object), constant, io);
  define_global(cx, global, io, descriptor == STDIN_FILENO ? nullptr : check_output);
  return io;
}

void define_globals(Context& cx) {
  define_standard_stream(cx, STDIN_FILENO, "STDIN"_sym, "$stdin"_sym);
  cx.state<Streams>().standard_output = &define_standard_stream(cx, STDOUT_FILENO, "STDOUT"_sym, "$stdout"_sym);
  cx.state<Streams>().standard_error = &define_standard_stream(cx, STDERR_FILENO, "STDERR"_sym, "$stderr"_sym);
  alias_global(cx, "$>"_sym, "$stdout"_sym);
  define_global(cx, "$,"_sym, nil, check_separator);
  define_global(cx, "$\\"_sym, nil, check_separator);
  define_global(cx, "$/"_sym, deduplicate(cx, String::ascii(cx, "\n")), check_line_separator);
  alias_global(cx, "$-0"_sym, "$/"_sym);
  define_computed_global(
      cx, "$_"_sym, [](Context& cx) { return special_variables(cx).last_line; },
      [](Context& cx, Symbol /*name*/, Value line) { return special_variables(cx).last_line = line, nil; });
  define_computed_global(
      cx, "$."_sym, [](Context& cx) { return cx.state<Streams>().last_line_number; },
      [](Context& cx, Symbol /*name*/, Value number) {
        return cx.state<Streams>().last_line_number = Value::fixnum(to_int32(cx, number));
      });
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<close>("close"),
    method<close_read>("close_read"),
    method<close_write>("close_write"),
    method<is_closed>("closed?"),
    method<descriptor_of>("fileno", "to_i"),
    method<itself>("to_io"),
    method<path_of>("path", "to_path"),
    method<child_of>("pid"),
    method<is_terminal>("tty?", "isatty"),
    method<make_binary>("binmode"),
    method<is_binary>("binmode?"),
    method<closes_automatically>("autoclose?"),
    method<set_closes_automatically>("autoclose="),
    method<timeout_of>("timeout"),
    method<set_timeout>("timeout="),
    method<is_sync>("sync"),
    method<set_sync>("sync="),
    method<flush>("flush"),
    method<synchronize<fsync>>("fsync"),
    method<synchronize<fdatasync>>("fdatasync"),
    method<external_encoding>("external_encoding"),
    method<internal_encoding>("internal_encoding"),
    method<set_encoding>("set_encoding"),
    method<set_encoding_by_mark>("set_encoding_by_bom"),
    method<inspect_stream>("inspect"),
};

constexpr MethodDefinition functions[] = {
    method<create_stream_of_class>("new"),
    method<for_descriptor>("for_fd"),
    method<try_convert_stream>("try_convert"),
};

constexpr MethodDefinition primitives[] = {
    method<open_pipe>("io_pipe"),
    method<connect_to_child>("io_connect_to_child"),
    method<access_mode>("io_access_mode"),
};

}  // namespace

Value create_stream_of_class(Context& cx, Module& klass, Arguments arguments, Block block) {
  if (block.given()) warn(cx, klass, "::new() does not take block; use ", klass, "::open() instead");
  const Value io = allocate_instance(cx, klass);
  call(cx, io, "initialize"_sym, arguments);
  return io;
}

char lowest_byte(Context& cx, Value integer) {
  return static_cast<char>(
      (integer.is_fixnum() ? integer : call(cx, integer, "&"_sym, {Value::fixnum(0xff)})).as_fixnum());
}

void set_nonblocking(int descriptor, bool is_nonblocking) {
  const int flags = fcntl(descriptor, F_GETFL);
  if (((flags & O_NONBLOCK) != 0) != is_nonblocking) fcntl(descriptor, F_SETFL, flags ^ O_NONBLOCK);
}

void set_close_on_exec(int descriptor, bool closes) { fcntl(descriptor, F_SETFD, closes ? FD_CLOEXEC : 0); }

void define_io(Context& cx) {
  cx.builtin(Builtin::IO).allocator = cx.builtin(Builtin::File).allocator = allocate<IO>;
  include_module(cx, cx.builtin(Builtin::IO), cx.builtin(Builtin::Enumerable));
  define_methods(cx, Builtin::IO, methods);
  define_singleton_methods(cx, Builtin::IO, functions);
  define_primitives(cx, primitives);
  define_globals(cx);
  set_autoload(cx, cx.builtin(Builtin::IO), "Buffer"_sym, String::ascii(cx, "io/buffer.so"));
  set_autoload(cx, cx.builtin(Builtin::Object), "Pathname"_sym, String::ascii(cx, "carmine/pathname.so"));
  for (const auto define : {define_reading, define_writing, define_stream_control, define_readiness, define_argf,
                            define_file, define_file_names, define_file_status, define_directory, define_globbing})
    define(cx);
}

}  // namespace carmine
