// Opening files, and changing them in the file system.
#include "core/io/file/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <climits>

#include "core/io/modes.h"
#include "core/string/encodings.h"
#include "core/time/time.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr mode_t default_permissions = 0666;
// How often to try again what the system offers no way to wait for.
constexpr std::chrono::milliseconds retry_interval(5);

void pause_briefly(Context& cx) { wait(cx, std::chrono::steady_clock::now() + retry_interval); }

mode_t to_mode(Context& cx, Value mode) { return to_int32(cx, mode); }

Value initialize(Context& cx, IO& self, Value target, std::optional<Value> mode_argument,
                 std::optional<Value> permissions_argument, Keywords options) {
  if (self.is_initialized) raise(cx, Builtin::RuntimeError, "reinitializing File");
  if (const Value number = target.is<String>() || permissions_argument ? nil : try_to_integer(cx, target);
      !number.is_nil()) {
    const Value arguments[] = {number, mode_argument.value_or(nil), Value::or_nil(options.hash())};
    const bool has_options = options.hash() != nullptr;
    return call(cx, *find_method(cx, cx.builtin(Builtin::IO), "initialize"_sym), self,
                {arguments, has_options ? 3U : 2U, has_options});
  }
  String& path = to_path(cx, target);
  const OpenMode mode = parse_open_mode(cx, mode_argument.value_or(nil), options);
  Value permissions = permissions_argument.value_or(nil);
  if (const Value named = options.get(cx, "perm"_sym, nil);
      !named.is_nil() && !std::exchange(permissions, named).is_nil())
    raise(cx, Builtin::ArgumentError, "perm specified twice");
  self.attach(open_file(cx, path, mode.flags, permissions.is_nil() ? default_permissions : to_mode(cx, permissions)),
              mode.stream);
  if ((mode.flags & O_TMPFILE) != O_TMPFILE) self.path = &path;
  if (mode.stream.appends && !mode.stream.readable) lseek(self.descriptor, 0, SEEK_END);
  apply_encoding(cx, self, mode);
  return self;
}

int sysopen(Context& cx, Value /*self*/, Value target, std::optional<Value> mode, std::optional<Value> permissions) {
  String& path = to_path(cx, target);
  const int flags = parse_open_mode(cx, mode.value_or(nil), Keywords()).flags;
  return open_file(cx, path, flags, optional_integer(cx, permissions).value_or(default_permissions));
}

template <typename Change>
size_t change_each(Context& cx, Arguments targets, Change change) {
  Vector<String*> paths;
  for (const Value target : targets) paths.push_back(&to_path(cx, target));
  for (String* path : paths)
    if (blocking_call(cx, [&] { return change(path->data()); }) < 0) raise_errno(cx, "apply2files", *path);
  return paths.size();
}

size_t remove(Context& cx, Value /*self*/, Arguments paths) { return change_each(cx, paths, unlink); }

template <int Flags>
size_t change_modes(Context& cx, Value /*self*/, Value mode, Arguments paths) {
  return change_each(cx, paths,
                     [bits = to_mode(cx, mode)](const char* path) { return fchmodat(AT_FDCWD, path, bits, Flags); });
}

id_t to_owner(Context& cx, Value id) { return optional_integer(cx, id).value_or(-1); }

template <int Flags>
size_t change_owners(Context& cx, Value /*self*/, Value user, Value group, Arguments paths) {
  const uid_t user_id = to_owner(cx, user);
  const gid_t group_id = to_owner(cx, group);
  return change_each(cx, paths, [&](const char* path) { return fchownat(AT_FDCWD, path, user_id, group_id, Flags); });
}

template <int Flags>
size_t change_times(Context& cx, Value /*self*/, Value accessed, Value modified, Arguments paths) {
  auto time_of = [&](Value time) { return time.is_nil() ? timespec{0, UTIME_NOW} : to_timespec(cx, time); };
  const timespec times[] = {time_of(accessed), time_of(modified)};
  return change_each(cx, paths, [&](const char* path) { return utimensat(AT_FDCWD, path, times, Flags); });
}

template <int (*Connect)(const char*, const char*)>
int connect_paths(Context& cx, Value /*self*/, Value from, Value to) {
  const String& old_path = to_path(cx, from);
  const String& new_path = to_path(cx, to);
  if (blocking_call(cx, [&] { return Connect(old_path.data(), new_path.data()); }) == 0) return 0;
  const int error = errno;
  const String& both = join_text(cx, "(", old_path, ", ", new_path, ")");
  errno = error;
  raise_errno(cx,
              Connect == link      ? "rb_file_s_link"
              : Connect == symlink ? "rb_file_s_symlink"
                                   : "rb_file_s_rename",
              both);
}

String& read_link(Context& cx, Value /*self*/, Value target) {
  const String& path = to_path(cx, target);
  char text[PATH_MAX];
  const ssize_t size = readlink(path.data(), text, sizeof(text));
  if (size < 0) raise_errno(cx, "rb_readlink", path);
  return String::create(cx, {text, static_cast<size_t>(size)}, default_external(cx));
}

int truncate_path(Context& cx, Value /*self*/, Value target, Value size) {
  const off_t length = to_int64(cx, size);
  const String& path = to_path(cx, target);
  if (blocking_call(cx, [&] { return truncate(path.data(), length); }) < 0) raise_errno(cx, "rb_file_s_truncate", path);
  return 0;
}

int make_fifo(Context& cx, Value /*self*/, Value target, std::optional<Value> mode) {
  const String& path = to_path(cx, target);
  if (mkfifo(path.data(), mode ? to_mode(cx, *mode) : default_permissions) < 0)
    raise_errno(cx, "rb_file_s_mkfifo", path);
  return 0;
}

int64_t creation_mask(Context& cx, Value /*self*/, std::optional<Value> mask) {
  if (mask) return umask(to_mode(cx, *mask));
  const mode_t current = umask(0777);  // The strictest, for any file that another thread makes meanwhile.
  umask(current);
  return current;
}

int checked(Context& cx, const IO& file, int result) {
  if (result < 0) file.raise_error(cx);
  return 0;
}

int change_mode(Context& cx, IO& self, Value mode) {
  const mode_t bits = to_mode(cx, mode);
  return checked(cx, self, fchmod(self.opened(cx).descriptor, bits));
}

int change_owner(Context& cx, IO& self, Value user, Value group) {
  const uid_t user_id = to_owner(cx, user);
  const gid_t group_id = to_owner(cx, group);
  return checked(cx, self, fchown(self.opened(cx).descriptor, user_id, group_id));
}

int truncate_file(Context& cx, IO& self, int64_t size) {
  self.for_writing(cx).flush(cx);
  return checked(cx, self, ftruncate(self.descriptor, size));
}

Value lock(Context& cx, IO& self, Value operation) {
  const int request = to_int32(cx, operation);
  self.opened(cx).flush(cx);
  while (flock(self.opened(cx).descriptor, request | LOCK_NB) < 0) {
    if (errno != EWOULDBLOCK) self.raise_error(cx);
    if ((request & LOCK_NB) != 0) return false_value;
    pause_briefly(cx);
  }
  return Value::fixnum(0);
}

// Opening a FIFO waits for its other end, and could not be interrupted. So it is opened without waiting: a writer
// tries until there is a reader, and a reader's first read waits for a writer.
int open_fifo(Context& cx, const String& path, int flags) {
  int descriptor = -1;
  while ((descriptor = open(path.data(), flags | O_NONBLOCK)) < 0 && errno == ENXIO) pause_briefly(cx);
  if (descriptor >= 0) set_nonblocking(descriptor, false);
  return descriptor;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"), method<change_mode>("chmod"), method<change_owner>("chown"),
    method<truncate_file>("truncate"),        method<lock>("flock"),
};

constexpr MethodDefinition functions[] = {
    method<remove>("delete", "unlink"),
    method<change_modes<0>>("chmod"),
    method<change_modes<AT_SYMLINK_NOFOLLOW>>("lchmod"),
    method<change_owners<0>>("chown"),
    method<change_owners<AT_SYMLINK_NOFOLLOW>>("lchown"),
    method<change_times<0>>("utime"),
    method<change_times<AT_SYMLINK_NOFOLLOW>>("lutime"),
    method<connect_paths<link>>("link"),
    method<connect_paths<symlink>>("symlink"),
    method<connect_paths<rename>>("rename"),
    method<read_link>("readlink"),
    method<truncate_path>("truncate"),
    method<make_fifo>("mkfifo"),
    method<creation_mask>("umask"),
};

constexpr MethodDefinition stream_functions[] = {method<sysopen>("sysopen")};

constexpr NamedNumber constants[] = {
    {"RDONLY"_sym, O_RDONLY},
    {"WRONLY"_sym, O_WRONLY},
    {"RDWR"_sym, O_RDWR},
    {"APPEND"_sym, O_APPEND},
    {"CREAT"_sym, O_CREAT},
    {"EXCL"_sym, O_EXCL},
    {"NONBLOCK"_sym, O_NONBLOCK},
    {"TRUNC"_sym, O_TRUNC},
    {"NOCTTY"_sym, O_NOCTTY},
    {"BINARY"_sym, 0},
    {"SHARE_DELETE"_sym, 0},
    {"SYNC"_sym, O_SYNC},
    {"DSYNC"_sym, O_DSYNC},
    {"RSYNC"_sym, O_RSYNC},
    {"NOFOLLOW"_sym, O_NOFOLLOW},
    {"DIRECT"_sym, O_DIRECT},
    {"TMPFILE"_sym, O_TMPFILE},
    {"NOATIME"_sym, O_NOATIME},
    {"LOCK_SH"_sym, LOCK_SH},
    {"LOCK_EX"_sym, LOCK_EX},
    {"LOCK_UN"_sym, LOCK_UN},
    {"LOCK_NB"_sym, LOCK_NB},
    {"FNM_NOESCAPE"_sym, NoEscape},
    {"FNM_PATHNAME"_sym, PathName},
    {"FNM_DOTMATCH"_sym, DotMatch},
    {"FNM_CASEFOLD"_sym, CaseFold},
    {"FNM_EXTGLOB"_sym, ExtendedGlob},
    {"FNM_SYSCASE"_sym, 0},
    {"FNM_SHORTNAME"_sym, 0},
};

}  // namespace

int open_file(Context& cx, String& path, int flags, mode_t permissions) {
  flags |= O_CLOEXEC;
  struct stat status{};
  // With one thread, a signal is the only interrupt, and it ends the system call.
  const bool is_fifo = living_threads(cx).size() > 1 && (flags & O_NONBLOCK) == 0 && stat(path.data(), &status) == 0 &&
                       S_ISFIFO(status.st_mode);
  const int descriptor = open_descriptor(cx, [&] {
    return is_fifo ? open_fifo(cx, path, flags)
                   : blocking_call(cx, [&] { return open(path.data(), flags, permissions); });
  });
  if (descriptor < 0) raise_errno(cx, "rb_sysopen", path);
  return descriptor;
}

void define_numbers(Context& cx, Module& owner, std::span<const NamedNumber> numbers) {
  for (const auto& [name, number] : numbers) set_constant(cx, owner, name, make_integer(cx, number));
}

void define_file(Context& cx) {
  Module& file = cx.builtin(Builtin::File);
  define_methods(cx, file, methods);
  define_singleton_methods(cx, file, functions);
  define_singleton_methods(cx, Builtin::IO, stream_functions);
  Module& shared = define_module(cx, file, "Constants"_sym);
  define_numbers(cx, shared, constants);
  set_constant(cx, shared, "NULL"_sym, deduplicate(cx, String::ascii(cx, "/dev/null")));
  include_module(cx, cx.builtin(Builtin::IO), shared);
}

}  // namespace carmine
