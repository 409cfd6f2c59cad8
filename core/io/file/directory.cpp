#include <dirent.h>
#include <unistd.h>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

struct Directory : NativeObject<Directory> {
  static constexpr std::string_view type_name = "Dir";

  DIR* opened(Context& cx) const {
    if (stream == nullptr) raise(cx, Builtin::IOError, is_initialized ? "closed directory" : "uninitialized Dir");
    return stream;
  }
  void finalize() const {
    if (stream != nullptr) closedir(stream);
  }

  DIR* stream = nullptr;
  String* path = nullptr;
  Encoding encoding = Encoding::Utf8;
  bool is_initialized = false;
};

constexpr size_t stream_size = 32 << 10;  // The C library's buffer.

void initialize(Context& cx, Directory& self, Value target, Keywords options) {
  options.allow_only(cx, {"encoding"_sym});
  const Value encoding = options.get(cx, "encoding"_sym, nil);
  self.encoding = encoding.is_nil() ? default_external(cx) : to_encoding(cx, encoding);
  self.path = &to_path(cx, target);
  self.finalize();
  heap::count_outside_bytes(stream_size);
  if (open_descriptor(cx, [&] { return (self.stream = opendir(self.path->data())) != nullptr ? 0 : -1; }) < 0)
    raise_errno(cx, "dir_initialize", *self.path);
  self.is_initialized = true;
}

Directory& for_descriptor(Context& cx, Module& klass, Value descriptor) {
  auto& directory = create_object<Directory>(cx, klass);
  directory.stream = fdopendir(to_int32(cx, descriptor));
  if (directory.stream == nullptr) raise_system_error(cx, errno, "fdopendir");
  directory.encoding = default_external(cx);
  directory.is_initialized = true;
  return directory;
}

String* read(Context& cx, Directory& self) {
  errno = 0;
  const dirent* entry = readdir(self.opened(cx));
  if (entry == nullptr && errno != 0) raise_system_error(cx, errno);
  return entry != nullptr ? &external_string(cx, entry->d_name, self.encoding) : nullptr;
}

void close(Context& cx, Directory& self) {
  if (!self.is_initialized) self.opened(cx);
  if (self.stream != nullptr && closedir(std::exchange(self.stream, nullptr)) < 0)
    raise_system_error(cx, errno, "closedir");
}

Directory& rewind(Context& cx, Directory& self) {
  rewinddir(self.opened(cx));
  return self;
}

Directory& seek(Context& cx, Directory& self, int64_t position) {
  seekdir(self.opened(cx), position);
  return self;
}

Value set_position(Context& cx, Directory& self, Value position) {
  seek(cx, self, to_int64(cx, position));
  return position;
}

int64_t position(Context& cx, Directory& self) { return telldir(self.opened(cx)); }
int descriptor_of(Context& cx, Directory& self) { return dirfd(self.opened(cx)); }
String* path_of(Context& cx, Directory& self) { return self.path != nullptr ? &self.path->duplicate(cx) : nullptr; }

Array& names(Context& cx, Value /*self*/, Directory& directory, bool includes_dots) {
  Array& all = Array::create(cx);
  rewind(cx, directory);
  while (const String* name = read(cx, directory))
    if (includes_dots || (name->view() != "." && name->view() != "..")) all.push(cx, *name);
  return all;
}

String& in_file_system_encoding(Context& cx, std::string_view path) {
  const Encoding encoding = default_external(cx);
  return String::create(cx, path, encoding == Encoding::UsAscii ? Encoding::Binary : encoding);
}

String& working_directory(Context& cx, Value /*self*/) { return in_file_system_encoding(cx, current_directory(cx)); }

String& home(Context& cx, Value /*self*/, String* user) {
  return String::create(cx, home_directory(cx, user != nullptr ? c_string(cx, *user) : ""), default_external(cx));
}

template <typename Change>
int change(Context& cx, Value target, std::string_view place, Change system_call) {
  const String& path = to_path(cx, target);
  if (blocking_call(cx, [&] { return system_call(path.data()); }) < 0) raise_errno(cx, place, path);
  return 0;
}

int make(Context& cx, Value /*self*/, Value target, std::optional<int64_t> mode) {
  return change(cx, target, "dir_s_mkdir", [&](const char* path) { return mkdir(path, mode.value_or(ACCESSPERMS)); });
}
int remove(Context& cx, Value /*self*/, Value target) { return change(cx, target, "dir_s_rmdir", rmdir); }
int change_root(Context& cx, Value /*self*/, Value target) { return change(cx, target, "dir_s_chroot", chroot); }

int enter(Context& cx, Value /*self*/, Value target) {
  if (!target.is_integer()) return change(cx, target, "chdir_path", chdir);
  if (fchdir(to_int32(cx, target)) < 0) raise_system_error(cx, errno, "fchdir");
  return 0;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<read>("read"),
    method<close>("close"),
    method<rewind>("rewind"),
    method<seek>("seek"),
    method<set_position>("pos="),
    method<position>("pos", "tell"),
    method<descriptor_of>("fileno"),
    method<path_of>("path", "to_path"),
};

constexpr MethodDefinition functions[] = {
    method<for_descriptor>("for_fd"),
    method<working_directory>("pwd", "getwd"),
    method<home>("home"),
    method<make>("mkdir"),
    method<remove>("rmdir", "delete", "unlink"),
    method<change_root>("chroot"),
};

constexpr MethodDefinition primitives[] = {method<names>("dir_names"), method<enter>("dir_enter")};

}  // namespace

void define_directory(Context& cx) {
  cx.builtin(Builtin::Dir).allocator = allocate<Directory>;
  include_module(cx, cx.builtin(Builtin::Dir), cx.builtin(Builtin::Enumerable));
  define_methods(cx, Builtin::Dir, methods);
  define_singleton_methods(cx, Builtin::Dir, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
