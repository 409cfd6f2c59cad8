// File::Stat, and FileTest, which asks the same questions of a path.
#include <fcntl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "core/io/file/file.h"
#include "core/time/time.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

using Status = struct stat;

struct FileStatus : NativeObject<FileStatus> {
  static constexpr std::string_view type_name = "File::Stat";

  const Status& get(Context& cx) const {
    if (!status) raise(cx, Builtin::TypeError, "uninitialized File::Stat");
    return *status;
  }

  std::optional<Status> status;
  std::optional<timespec> birth;
};

std::optional<Status> link_status_of(const String& path) {
  Status status{};
  return lstat(path.data(), &status) == 0 ? std::optional(status) : std::nullopt;
}

Status existing_status(Context& cx, Value file, std::string_view place) {
  const IO* io = file.is<String>() ? nullptr : try_to_io(cx, file);
  const Value target = io != nullptr ? *io : Value(to_path(cx, file));
  const std::optional<Status> status = status_of(cx, target);
  if (!status) raise_errno(cx, place, io != nullptr ? Value::or_nil(io->path) : target);
  return *status;
}

// Only `statx` tells when a file was made. An empty path means the descriptor itself.
void load(Context& cx, FileStatus& into, int descriptor, const String* path, int flags, std::string_view place) {
  struct statx found{};
  const char* name = descriptor == AT_FDCWD ? path->data() : "";
  if (statx(descriptor, name, flags, STATX_BASIC_STATS | STATX_BTIME, &found) < 0)
    raise_errno(cx, place, Value::or_nil(path));
  auto time_of = [](statx_timestamp time) { return timespec{time.tv_sec, time.tv_nsec}; };
  Status& status = into.status.emplace();
  status.st_dev = makedev(found.stx_dev_major, found.stx_dev_minor);
  status.st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor);
  status.st_ino = found.stx_ino;
  status.st_mode = found.stx_mode;
  status.st_nlink = found.stx_nlink;
  status.st_uid = found.stx_uid;
  status.st_gid = found.stx_gid;
  status.st_size = static_cast<off_t>(found.stx_size);
  status.st_blksize = found.stx_blksize;
  status.st_blocks = static_cast<blkcnt_t>(found.stx_blocks);
  status.st_atim = time_of(found.stx_atime);
  status.st_mtim = time_of(found.stx_mtime);
  status.st_ctim = time_of(found.stx_ctime);
  if ((found.stx_mask & STATX_BTIME) != 0) into.birth = time_of(found.stx_btime);
}

FileStatus& create_status(Context& cx, int descriptor, const String* path, int flags, std::string_view place) {
  auto& status = create_object<FileStatus>(cx, get_constant(cx, cx.builtin(Builtin::File), "Stat"_sym).as<Module>());
  load(cx, status, descriptor, path, flags, place);
  return status;
}

void initialize(Context& cx, FileStatus& self, Value path) {
  load(cx, self, AT_FDCWD, &to_path(cx, path), 0, "rb_stat_init");
}

FileStatus& initialize_copy(Context& /*cx*/, FileStatus& self, FileStatus& other) {
  self.status = other.status;
  self.birth = other.birth;
  return self;
}

FileStatus& stat_path(Context& cx, Value /*self*/, Value path) {
  return create_status(cx, AT_FDCWD, &to_path(cx, path), 0, "rb_file_s_stat");
}
FileStatus& stat_link(Context& cx, Value /*self*/, Value path) {
  return create_status(cx, AT_FDCWD, &to_path(cx, path), AT_SYMLINK_NOFOLLOW, "rb_file_s_lstat");
}
FileStatus& stat_stream(Context& cx, IO& self) {
  return create_status(cx, self.opened(cx).descriptor, self.path, AT_EMPTY_PATH, {});
}
FileStatus* stat_file_link(Context& cx, IO& self) {
  return self.opened(cx).path != nullptr ? &stat_link(cx, self, *self.path) : nullptr;
}

Value birth_time(Context& cx, FileStatus& self) {
  if (!self.birth) raise(cx, Builtin::NotImplementedError, "birthtime is unimplemented on this filesystem");
  return make_time(cx, *self.birth);
}
Value path_birth_time(Context& cx, Value /*self*/, Value path) {
  return birth_time(cx, create_status(cx, AT_FDCWD, &to_path(cx, path), 0, "rb_file_s_birthtime"));
}
Value file_birth_time(Context& cx, IO& self) { return birth_time(cx, stat_stream(cx, self)); }

// The questions. Each takes a status, and the templates after them make it a method.

template <mode_t Type>
Value has_type(Context& /*cx*/, const Status& status) {
  return Value::boolean((status.st_mode & S_IFMT) == Type);
}
template <mode_t Bit>
Value has_bit(Context& /*cx*/, const Status& status) {
  return Value::boolean((status.st_mode & Bit) != 0);
}
template <mode_t Bit>
Value permissions_if(Context& /*cx*/, const Status& status) {
  return (status.st_mode & Bit) != 0 ? Value::fixnum(status.st_mode & ACCESSPERMS) : nil;
}
template <auto Member>
Value number(Context& cx, const Status& status) {
  return make_wide_integer(cx, status.*Member);
}
template <auto Member, bool IsMajor>
Value device_part(Context& /*cx*/, const Status& status) {
  return Value::fixnum(IsMajor ? major(status.*Member) : minor(status.*Member));
}
template <auto Member>
Value time(Context& cx, const Status& status) {
  return make_time(cx, status.*Member);
}
Value exists(Context& /*cx*/, const Status& /*status*/) { return true_value; }
Value is_empty(Context& /*cx*/, const Status& status) { return Value::boolean(status.st_size == 0); }
Value size_if_any(Context& cx, const Status& status) {
  return status.st_size > 0 ? make_integer(cx, status.st_size) : nil;
}
Value is_owned(Context& /*cx*/, const Status& status) { return Value::boolean(status.st_uid == geteuid()); }
bool is_in_group(gid_t group) { return group == getegid() || group_member(group) != 0; }
Value is_group_owned(Context& /*cx*/, const Status& status) { return Value::boolean(is_in_group(status.st_gid)); }

template <int Access, bool IsReal>
Value permits(Context& /*cx*/, const Status& status) {
  const uid_t user = IsReal ? getuid() : geteuid();
  if (user == 0) return Value::boolean(Access != X_OK || (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0);
  const int shift = user == status.st_uid ? 6 : is_in_group(status.st_gid) ? 3 : 0;
  return Value::boolean((status.st_mode >> shift & Access) != 0);
}

Value type_of(Context& cx, const Status& status) {
  constexpr std::pair<mode_t, std::string_view> names[] = {
      {S_IFREG, "file"}, {S_IFDIR, "directory"}, {S_IFCHR, "characterSpecial"}, {S_IFBLK, "blockSpecial"},
      {S_IFIFO, "fifo"}, {S_IFLNK, "link"},      {S_IFSOCK, "socket"},
  };
  for (const auto& [type, name] : names)
    if ((status.st_mode & S_IFMT) == type) return String::ascii(cx, name);
  return String::ascii(cx, "unknown");
}

using Question = Value (*)(Context& cx, const Status& status);

template <Question Ask>
Value of_status(Context& cx, FileStatus& self) {
  return Ask(cx, self.get(cx));
}
template <Question Ask>
Value of_stream(Context& cx, IO& self) {
  self.opened(cx).flush(cx);
  return Ask(cx, existing_status(cx, self, {}));
}
template <Question Ask>
Value false_if_missing(Context& cx, Value /*self*/, Value file) {
  const std::optional<Status> status = status_of(cx, file);
  return status ? Ask(cx, *status) : false_value;
}
template <Question Ask>
Value nil_if_missing(Context& cx, Value /*self*/, Value file) {
  const std::optional<Status> status = status_of(cx, file);
  return status ? Ask(cx, *status) : nil;
}

Value path_size(Context& cx, Value /*self*/, Value file) {
  return make_integer(cx, existing_status(cx, file, "rb_file_s_size").st_size);
}

template <auto Member>
Value path_time(Context& cx, Value /*self*/, Value file) {
  const char* place = Member == &Status::st_mtim   ? "rb_file_s_mtime"
                      : Member == &Status::st_atim ? "rb_file_s_atime"
                                                   : "rb_file_s_ctime";
  return make_time(cx, existing_status(cx, file, place).*Member);
}

Value path_type(Context& cx, Value /*self*/, Value file) {
  const String& path = to_path(cx, file);
  const std::optional<Status> status = link_status_of(path);
  if (!status) raise_errno(cx, "rb_file_s_ftype", path);
  return type_of(cx, *status);
}

bool is_link(Context& cx, Value /*self*/, Value file) {
  const std::optional<Status> status = link_status_of(to_path(cx, file));
  return status && S_ISLNK(status->st_mode);
}

template <int Access, bool IsReal>
bool is_accessible(Context& cx, Value /*self*/, Value file) {
  return faccessat(AT_FDCWD, to_path(cx, file).data(), Access, IsReal ? 0 : AT_EACCESS) == 0;
}

bool are_identical(Context& cx, Value /*self*/, Value left, Value right) {
  const std::optional<Status> first = status_of(cx, left);
  const std::optional<Status> second = status_of(cx, right);
  return first && second && first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

constexpr MethodDefinition status_methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<birth_time>("birthtime"),
    method<of_status<number<&Status::st_dev>>>("dev"),
    method<of_status<number<&Status::st_rdev>>>("rdev"),
    method<of_status<number<&Status::st_ino>>>("ino"),
    method<of_status<number<&Status::st_mode>>>("mode"),
    method<of_status<number<&Status::st_nlink>>>("nlink"),
    method<of_status<number<&Status::st_uid>>>("uid"),
    method<of_status<number<&Status::st_gid>>>("gid"),
    method<of_status<number<&Status::st_size>>>("size"),
    method<of_status<number<&Status::st_blksize>>>("blksize"),
    method<of_status<number<&Status::st_blocks>>>("blocks"),
    method<of_status<device_part<&Status::st_dev, true>>>("dev_major"),
    method<of_status<device_part<&Status::st_dev, false>>>("dev_minor"),
    method<of_status<device_part<&Status::st_rdev, true>>>("rdev_major"),
    method<of_status<device_part<&Status::st_rdev, false>>>("rdev_minor"),
    method<of_status<time<&Status::st_atim>>>("atime"),
    method<of_status<time<&Status::st_mtim>>>("mtime"),
    method<of_status<time<&Status::st_ctim>>>("ctime"),
    method<of_status<type_of>>("ftype"),
    method<of_status<has_type<S_IFREG>>>("file?"),
    method<of_status<has_type<S_IFDIR>>>("directory?"),
    method<of_status<has_type<S_IFCHR>>>("chardev?"),
    method<of_status<has_type<S_IFBLK>>>("blockdev?"),
    method<of_status<has_type<S_IFIFO>>>("pipe?"),
    method<of_status<has_type<S_IFLNK>>>("symlink?"),
    method<of_status<has_type<S_IFSOCK>>>("socket?"),
    method<of_status<has_bit<S_ISUID>>>("setuid?"),
    method<of_status<has_bit<S_ISGID>>>("setgid?"),
    method<of_status<has_bit<S_ISVTX>>>("sticky?"),
    method<of_status<is_empty>>("zero?"),
    method<of_status<size_if_any>>("size?"),
    method<of_status<is_owned>>("owned?"),
    method<of_status<is_group_owned>>("grpowned?"),
    method<of_status<permissions_if<S_IROTH>>>("world_readable?"),
    method<of_status<permissions_if<S_IWOTH>>>("world_writable?"),
    method<of_status<permits<R_OK, false>>>("readable?"),
    method<of_status<permits<W_OK, false>>>("writable?"),
    method<of_status<permits<X_OK, false>>>("executable?"),
    method<of_status<permits<R_OK, true>>>("readable_real?"),
    method<of_status<permits<W_OK, true>>>("writable_real?"),
    method<of_status<permits<X_OK, true>>>("executable_real?"),
};

constexpr MethodDefinition tests[] = {
    method<false_if_missing<exists>>("exist?"),
    method<false_if_missing<has_type<S_IFREG>>>("file?"),
    method<false_if_missing<has_type<S_IFDIR>>>("directory?"),
    method<false_if_missing<has_type<S_IFCHR>>>("chardev?"),
    method<false_if_missing<has_type<S_IFBLK>>>("blockdev?"),
    method<false_if_missing<has_type<S_IFIFO>>>("pipe?"),
    method<false_if_missing<has_type<S_IFSOCK>>>("socket?"),
    method<false_if_missing<has_bit<S_ISUID>>>("setuid?"),
    method<false_if_missing<has_bit<S_ISGID>>>("setgid?"),
    method<false_if_missing<has_bit<S_ISVTX>>>("sticky?"),
    method<false_if_missing<is_empty>>("zero?", "empty?"),
    method<false_if_missing<is_owned>>("owned?"),
    method<false_if_missing<is_group_owned>>("grpowned?"),
    method<nil_if_missing<size_if_any>>("size?"),
    method<nil_if_missing<permissions_if<S_IROTH>>>("world_readable?"),
    method<nil_if_missing<permissions_if<S_IWOTH>>>("world_writable?"),
    method<is_accessible<R_OK, false>>("readable?"),
    method<is_accessible<W_OK, false>>("writable?"),
    method<is_accessible<X_OK, false>>("executable?"),
    method<is_accessible<R_OK, true>>("readable_real?"),
    method<is_accessible<W_OK, true>>("writable_real?"),
    method<is_accessible<X_OK, true>>("executable_real?"),
    method<is_link>("symlink?"),
    method<are_identical>("identical?"),
    method<path_size>("size"),
};

constexpr MethodDefinition file_functions[] = {
    method<stat_path>("stat"),
    method<stat_link>("lstat"),
    method<path_type>("ftype"),
    method<path_time<&Status::st_atim>>("atime"),
    method<path_time<&Status::st_mtim>>("mtime"),
    method<path_time<&Status::st_ctim>>("ctime"),
    method<path_birth_time>("birthtime"),
};

constexpr MethodDefinition file_methods[] = {
    method<stat_file_link>("lstat"),
    method<of_stream<number<&Status::st_size>>>("size"),
    method<of_stream<time<&Status::st_atim>>>("atime"),
    method<of_stream<time<&Status::st_mtim>>>("mtime"),
    method<of_stream<time<&Status::st_ctim>>>("ctime"),
    method<file_birth_time>("birthtime"),
};

constexpr MethodDefinition stream_methods[] = {method<stat_stream>("stat")};
constexpr MethodDefinition directory_functions[] = {method<false_if_missing<has_type<S_IFDIR>>>("exist?")};

}  // namespace

std::optional<Status> status_of(Context& cx, Value file) {
  Status status{};
  IO* io = file.is<String>() ? nullptr : try_to_io(cx, file);
  const int result =
      io != nullptr ? fstat(io->opened(cx).descriptor, &status) : stat(to_path(cx, file).data(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

void define_file_status(Context& cx) {
  Module& status = define_class(cx, cx.builtin(Builtin::File), "Stat"_sym, cx.builtin(Builtin::Object));
  status.allocator = allocate<FileStatus>;
  include_module(cx, status, cx.builtin(Builtin::Comparable));
  define_methods(cx, status, status_methods);
  define_module_functions(cx, define_module(cx, cx.builtin(Builtin::Object), "FileTest"_sym), tests);
  define_singleton_methods(cx, Builtin::File, tests);
  define_singleton_methods(cx, Builtin::File, file_functions);
  define_singleton_methods(cx, Builtin::Dir, directory_functions);
  define_methods(cx, Builtin::File, file_methods);
  define_methods(cx, Builtin::IO, stream_methods);
}

}  // namespace carmine
