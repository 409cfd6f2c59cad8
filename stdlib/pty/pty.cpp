#include "stdlib/pty/pty.h"

#include <fcntl.h>

#include <climits>
#include <cstdlib>

#include "core/io/io.h"

namespace carmine {
namespace {

// The master side, and the path of the other.
Array& open_master(Context& cx, Value /*self*/) {
  const int descriptor = open_descriptor(cx, [] { return posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC); });
  if (descriptor < 0) raise(cx, Builtin::RuntimeError, "can't get Master/Slave device");
  IO& master = create_stream(cx, descriptor, {.readable = true, .writable = true});
  char path[PATH_MAX];
  if (grantpt(descriptor) < 0 || unlockpt(descriptor) < 0 || ptsname_r(descriptor, path, sizeof path) != 0)
    raise_system_error(cx, errno, "ptsname");
  master.is_sync = true;
  master.path = &join_text(cx, "masterpty:", path);
  return Array::of(cx, {master, String::create(cx, path)});
}

constexpr MethodDefinition primitives[] = {method<open_master>("pty_open_master")};

}  // namespace

void define_pty(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
