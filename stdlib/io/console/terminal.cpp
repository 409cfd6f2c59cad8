// A terminal's settings, for `io/console`. The prelude keeps them as the bytes of a `termios`.
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <climits>
#include <cmath>

#include "core/io/io.h"
#include "core/kernel/kernel.h"
#include "stdlib/io/extensions.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr tcflag_t echo_flags = ECHO | ECHOE | ECHOK | ECHONL;

void check(Context& cx, const IO& io, int result) {
  if (result < 0) io.raise_error(cx);
}

termios unpack(const String& bytes) {
  termios settings{};
  bytes.view().copy(reinterpret_cast<char*>(&settings), sizeof settings);
  return settings;
}

String& pack(Context& cx, const termios& settings) {
  return String::create(cx, {reinterpret_cast<const char*>(&settings), sizeof settings}, Encoding::Binary);
}

String& settings_of(Context& cx, IO& self) {
  termios settings{};
  check(cx, self, tcgetattr(self.opened(cx).descriptor, &settings));
  return pack(cx, settings);
}

void apply(Context& cx, IO& self, String& bytes) {
  const termios settings = unpack(bytes);
  check(cx, self, tcsetattr(self.opened(cx).descriptor, TCSANOW, &settings));
}

String& made_raw(Context& cx, Value /*self*/, String& bytes, Value least, Value seconds, Value interrupts) {
  if (interrupts.is_truthy() && interrupts != true_value)
    raise(cx, Builtin::ArgumentError, "true or false expected as intr: ", inspect(cx, interrupts));
  termios settings = unpack(bytes);
  cfmakeraw(&settings);
  settings.c_lflag &= ~echo_flags;
  if (!least.is_nil()) settings.c_cc[VMIN] = std::clamp<int64_t>(to_int64(cx, least), 0, UCHAR_MAX);
  if (!seconds.is_nil())
    settings.c_cc[VTIME] = std::clamp<int64_t>(std::lround(to_double(cx, seconds) * 10), 0, UCHAR_MAX);
  if (interrupts.is_truthy()) {
    settings.c_iflag |= BRKINT;
    settings.c_oflag |= OPOST;
    settings.c_lflag |= ISIG;
  }
  return pack(cx, settings);
}

String& made_cooked(Context& cx, Value /*self*/, String& bytes) {
  termios settings = unpack(bytes);
  settings.c_iflag |= BRKINT | ISTRIP | ICRNL | IXON;
  settings.c_oflag |= OPOST;
  settings.c_lflag |= echo_flags | ICANON | ISIG | IEXTEN;
  return pack(cx, settings);
}

String& with_echo(Context& cx, Value /*self*/, String& bytes, bool echoes) {
  termios settings = unpack(bytes);
  settings.c_lflag = echoes ? settings.c_lflag | echo_flags : settings.c_lflag & ~echo_flags;
  return pack(cx, settings);
}

bool echoes(Context& cx, IO& self) { return (unpack(settings_of(cx, self)).c_lflag & ECHO) != 0; }

Array& window_size(Context& cx, IO& self) {
  winsize size{};
  check(cx, self, ioctl(self.opened(cx).descriptor, TIOCGWINSZ, &size));
  return Array::of(cx, {Value::fixnum(size.ws_row), Value::fixnum(size.ws_col)});
}

IO& set_window_size(Context& cx, IO& self, Value numbers) {
  const Array& parts = splat_to_array(cx, numbers);
  if (parts.size() != 2 && parts.size() != 4)
    raise(cx, Builtin::ArgumentError, "wrong number of arguments (given ", parts.size(), ", expected 2 or 4)");
  auto part = [&](int64_t i) { return static_cast<uint16_t>(parts.at(i).is_nil() ? 0 : to_int32(cx, parts.at(i))); };
  const winsize size{part(0), part(1), part(2), part(3)};
  check(cx, self, ioctl(self.opened(cx).descriptor, TIOCSWINSZ, &size));
  return self;
}

template <int Queues>
IO& discard(Context& cx, IO& self) {
  check(cx, self, tcflush(self.opened(cx).descriptor, Queues));
  return self;
}

String* terminal_name(Context& cx, IO& self) {
  char name[PATH_MAX];
  return ttyname_r(self.opened(cx).descriptor, name, sizeof name) == 0 ? &String::create(cx, name) : nullptr;
}

Module& readable_module(Context& cx, Value /*self*/) {
  Module& module = define_module(cx, cx.builtin(Builtin::IO), "generic_readable"_sym);
  cx.builtin(Builtin::IO).constants.get("generic_readable"_sym)->is_private = true;
  return module;
}

constexpr MethodDefinition methods[] = {
    method<echoes>("echo?"),
    method<window_size>("winsize"),
    method<set_window_size>("winsize="),
    method<discard<TCIFLUSH>>("iflush"),
    method<discard<TCOFLUSH>>("oflush"),
    method<discard<TCIOFLUSH>>("ioflush"),
    method<terminal_name>("ttyname"),
    // Only Windows has these two.
    unavailable_method("pressed?", 0),
    unavailable_method("check_winsize_changed", 0),
};

constexpr MethodDefinition primitives[] = {
    method<settings_of>("console_settings"), method<apply>("console_apply"),
    method<made_raw>("console_raw"),         method<made_cooked>("console_cooked"),
    method<with_echo>("console_echo"),       method<readable_module>("console_readable_module"),
};

}  // namespace

void define_io_console(Context& cx) {
  define_methods(cx, Builtin::IO, methods);
  Module& mode = define_class(cx, cx.builtin(Builtin::IO), "ConsoleMode"_sym, cx.builtin(Builtin::Object));
  add_method(cx, mode, "initialize"_sym, {});
  define_primitives(cx, primitives);
}

}  // namespace carmine
