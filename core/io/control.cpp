// IO's methods that position, duplicate or configure its descriptor.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/io/file/file.h"
#include "core/io/io.h"
#include "core/io/modes.h"
#include "support/scope_exit.h"

namespace carmine {
namespace {

constexpr NamedNumber seek_origins[] = {
    {"SEEK_SET"_sym, SEEK_SET},   {"SEEK_CUR"_sym, SEEK_CUR},   {"SEEK_END"_sym, SEEK_END},
    {"SEEK_DATA"_sym, SEEK_DATA}, {"SEEK_HOLE"_sym, SEEK_HOLE},
};

int to_origin(Context& cx, std::optional<Value> whence) {
  const Value origin = whence.value_or(Value::fixnum(SEEK_SET));
  for (const auto& [name, number] : seek_origins)
    if (origin.is_symbol() && name.text().substr(5) == Symbol(origin).text()) return static_cast<int>(number);
  return to_int32(cx, origin);
}

int seek(Context& cx, IO& self, int64_t offset, std::optional<Value> whence) {
  self.seek(cx, offset, to_origin(cx, whence));
  return 0;
}

off_t sysseek(Context& cx, IO& self, int64_t offset, std::optional<Value> whence) {
  const int origin = to_origin(cx, whence);
  if (!self.opened(cx).input.empty()) raise(cx, Builtin::IOError, "sysseek for buffered IO");
  if (!self.output.empty()) warn(cx, "sysseek for buffered IO");
  return self.seek(cx, offset, origin);
}

off_t position(Context& cx, IO& self) {
  self.opened(cx).flush(cx);
  const off_t offset = lseek(self.descriptor, 0, SEEK_CUR);
  if (offset < 0) self.raise_error(cx);
  return offset - static_cast<off_t>(self.input.unconverted_size());
}

off_t set_position(Context& cx, IO& self, int64_t offset) { return self.seek(cx, offset, SEEK_SET); }

int rewind(Context& cx, IO& self) {
  self.seek(cx, 0, SEEK_SET);
  self.line_number = 0;
  return 0;
}

bool closes_on_exec(Context& cx, IO& self) { return (fcntl(self.opened(cx).descriptor, F_GETFD) & FD_CLOEXEC) != 0; }

void set_closes_on_exec(Context& cx, IO& self, bool closes) {
  set_close_on_exec(self.opened(cx).descriptor, closes);
  if (self.write_end != nullptr) set_closes_on_exec(cx, *self.write_end, closes);
}

// A String argument is the request's buffer, of at least `size` bytes.
template <typename SystemCall>
int control(Context& cx, IO& io, Value argument, size_t size, SystemCall system_call) {
  String* buffer = argument.is_object() && !argument.is_integer() ? &to_str(cx, argument) : nullptr;
  std::string bytes(buffer != nullptr ? buffer->view() : "");
  bytes.resize(std::max(bytes.size(), size));
  const intptr_t word = buffer != nullptr       ? reinterpret_cast<intptr_t>(bytes.data())
                        : argument.is_integer() ? to_int64(cx, argument)
                                                : intptr_t{argument.is_truthy()};
  const int result =
      blocking_call(cx, [&, descriptor = io.opened(cx).descriptor] { return system_call(descriptor, word); });
  if (result < 0) io.raise_error(cx);
  if (buffer != nullptr) buffer->replace_bytes(cx, 0, buffer->size(), bytes);
  return result;
}

constexpr size_t least_request_buffer = 256;

int control_descriptor(Context& cx, IO& self, Value request, std::optional<Value> argument) {
  const int command = to_int32(cx, request);
  const bool takes_lock = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
  return control(cx, self, argument.value_or(nil), takes_lock ? sizeof(struct flock) : least_request_buffer,
                 [&](int descriptor, intptr_t word) { return fcntl(descriptor, command, word); });
}

int control_device(Context& cx, IO& self, int64_t request, std::optional<Value> argument) {
  return control(cx, self, argument.value_or(nil), std::max<size_t>(_IOC_SIZE(request), least_request_buffer),
                 [&](int descriptor, intptr_t word) { return ioctl(descriptor, request, word); });
}

void advise(Context& cx, IO& self, Value advice, std::optional<Value> offset, std::optional<Value> length) {
  constexpr NamedNumber kinds[] = {
      {"normal"_sym, POSIX_FADV_NORMAL},     {"sequential"_sym, POSIX_FADV_SEQUENTIAL},
      {"random"_sym, POSIX_FADV_RANDOM},     {"willneed"_sym, POSIX_FADV_WILLNEED},
      {"dontneed"_sym, POSIX_FADV_DONTNEED}, {"noreuse"_sym, POSIX_FADV_NOREUSE},
  };
  if (!advice.is_symbol()) raise_wrong_type(cx, advice, "Symbol");
  const auto* kind = std::ranges::find(kinds, Symbol(advice), &NamedNumber::name);
  if (kind == std::end(kinds)) raise(cx, Builtin::NotImplementedError, "Unsupported advice: ", inspect(cx, advice));
  const int64_t start = optional_integer(cx, offset).value_or(0);
  const int64_t size = optional_integer(cx, length).value_or(0);
  errno = posix_fadvise(self.opened(cx).descriptor, start, size, static_cast<int>(kind->number));
  if (errno != 0) self.raise_error(cx);
}

void settle(Context& cx, IO& io) {
  io.flush(cx);
  io.give_back_input();
}

void copy_settings(const IO& from, IO& to) {
  to.is_sync = from.is_sync;
  to.line_number = from.line_number;
  to.encoding = from.encoding;
  to.timeout = from.timeout;
  if (from.path != nullptr || !to.is_standard) to.path = from.path;
}

IO& initialize_copy(Context& cx, IO& self, Value other) {
  IO& original = to_io(cx, other).opened(cx);
  if (&original == &self) return self;
  settle(cx, original);
  const int descriptor = open_descriptor(cx, [&] { return fcntl(original.descriptor, F_DUPFD_CLOEXEC, 3); });
  if (descriptor < 0) original.raise_error(cx);
  self.attach(descriptor, original.mode);
  copy_settings(original, self);
  self.sink = original.sink;
  if (original.write_end != nullptr)
    self.write_end = &initialize_copy(cx, create_stream(cx, -1, {}), *original.write_end);
  return self;
}

std::string_view describe(StreamMode mode) { return !mode.writable ? "r" : mode.readable ? "r+" : "w"; }

void check_reopenable(Context& cx, const IO& io, StreamMode mode) {
  if (io.is_standard && ((io.mode.readable && !mode.readable) || (io.mode.writable && !mode.writable)))
    raise(cx, Builtin::ArgumentError, io.path != nullptr ? io.path->view() : "", " can't change access mode from \"",
          describe(io.mode), "\" to \"", describe(mode), "\"");
}

void redirect(Context& cx, IO& io, int descriptor, StreamMode mode) {
  settle(cx, io);
  if (descriptor != io.descriptor && dup3(descriptor, io.descriptor, io.descriptor > STDERR_FILENO ? O_CLOEXEC : 0) < 0)
    io.raise_error(cx);
  io.attach(io.descriptor, io.is_standard ? io.mode : mode);
}

void reopen_stream(Context& cx, IO& self, IO& other) {
  check_reopenable(cx, self.opened(cx), other.opened(cx).mode);
  if (&other == &self) return;
  settle(cx, other);
  redirect(cx, self, other.descriptor, other.mode);
  self.mode.is_binary = other.mode.is_binary;
  copy_settings(other, self);
  self.child = other.child;
  self.klass = &real_class_of(cx, other);
}

int flags_to_reopen(StreamMode mode) {
  if (!mode.writable) return O_RDONLY;
  if (mode.appends) return (mode.readable ? O_RDWR : O_WRONLY) | O_APPEND | O_CREAT;
  return mode.readable ? O_RDWR : O_WRONLY | O_CREAT | O_TRUNC;
}

void reopen_path(Context& cx, IO& self, String& path, Value mode_argument, Keywords options) {
  OpenMode mode{flags_to_reopen(self.mode), self.mode, self.encoding};
  if (!self.is_initialized) mode.stream.readable = true;
  if (!mode_argument.is_nil() || options.hash() != nullptr) mode = parse_open_mode(cx, mode_argument, options);
  check_reopenable(cx, self, mode.stream);
  if (!self.is_closed()) settle(cx, self);
  const int descriptor = open_file(cx, path, mode.flags);
  if (self.is_closed()) {
    self.attach(descriptor, mode.stream);
  } else {
    const ScopeExit release([&] { close(descriptor); });
    redirect(cx, self, descriptor, mode.stream);
  }
  self.path = &path;
  self.encoding = mode.encoding;
}

IO& reopen(Context& cx, IO& self, Value target, std::optional<Value> mode, Keywords options) {
  check_frozen(cx, self);
  IO* other = mode || options.hash() != nullptr ? nullptr : try_to_io(cx, target);
  other != nullptr ? reopen_stream(cx, self, *other)
                   : reopen_path(cx, self, to_path(cx, target), mode.value_or(nil), options);
  return self;
}

constexpr MethodDefinition methods[] = {
    method<seek>("seek"),
    method<sysseek>("sysseek"),
    method<position>("pos", "tell"),
    method<set_position>("pos="),
    method<rewind>("rewind"),
    method<closes_on_exec>("close_on_exec?"),
    method<set_closes_on_exec>("close_on_exec="),
    method<control_descriptor>("fcntl"),
    method<control_device>("ioctl"),
    method<advise>("advise"),
    private_method<initialize_copy>("initialize_copy"),
    method<reopen>("reopen"),
};

}  // namespace

void define_stream_control(Context& cx) {
  define_methods(cx, Builtin::IO, methods);
  define_numbers(cx, cx.builtin(Builtin::IO), seek_origins);
}

}  // namespace carmine
