// `fcntl` and `io/nonblock`.
#include <fcntl.h>

#include "core/io/file/file.h"
#include "stdlib/io/extensions.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

// clang-format off
constexpr NamedNumber constants[] = {
#define X(name) {Symbol::built_in(#name), name},
  X(F_DUPFD) X(F_DUPFD_CLOEXEC) X(F_GETFD) X(F_SETFD) X(F_GETFL) X(F_SETFL) X(F_GETLK) X(F_SETLK) X(F_SETLKW)
  X(F_RDLCK) X(F_WRLCK) X(F_UNLCK) X(F_GETPIPE_SZ) X(F_SETPIPE_SZ) X(FD_CLOEXEC) X(O_ACCMODE) X(O_APPEND) X(O_CREAT)
  X(O_EXCL) X(O_NDELAY) X(O_NOCTTY) X(O_NONBLOCK) X(O_RDONLY) X(O_RDWR) X(O_TRUNC) X(O_WRONLY)
#undef X
};
// clang-format on

bool is_nonblocking(Context& cx, IO& self) { return (fcntl(self.opened(cx).descriptor, F_GETFL) & O_NONBLOCK) != 0; }

IO& make_nonblocking(Context& cx, IO& self, bool wanted) {
  set_nonblocking(self.opened(cx).descriptor, wanted);
  return self;
}

Value while_nonblocking(Context& cx, IO& self, std::optional<bool> wanted, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "called without block");
  const ScopeExit restore([&self, before = is_nonblocking(cx, self)] { set_nonblocking(self.descriptor, before); });
  return yield(cx, block, {make_nonblocking(cx, self, wanted.value_or(true))});
}

constexpr MethodDefinition methods[] = {method<is_nonblocking>("nonblock?"), method<make_nonblocking>("nonblock="),
                                        method<while_nonblocking>("nonblock")};

}  // namespace

void define_fcntl(Context& cx) {
  Module& module = define_module(cx, cx.builtin(Builtin::Object), "Fcntl"_sym);
  define_numbers(cx, module, constants);
  set_constant(cx, module, "VERSION"_sym, deduplicate(cx, String::ascii(cx, "1.3.0")));
}

void define_io_nonblock(Context& cx) { define_methods(cx, Builtin::IO, methods); }

}  // namespace carmine
