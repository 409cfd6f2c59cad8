// The memory under an IO::Buffer: a String or a mapping. Every access is checked here, whatever the prelude believes.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/fiber/scheduler.h"
#include "core/io/file/file.h"
#include "core/process/signals.h"
#include "stdlib/io/extensions.h"
#include "support/scope_exit.h"

namespace carmine {
namespace {

struct Mapping : NativeObject<Mapping> {
  void finalize() {
    if (!bytes.empty()) munmap(bytes.data(), bytes.size());
    bytes = {};
  }

  std::span<char> bytes;
  bool is_writable = false;
  bool is_of_file = false;
};

std::string_view contents(Context& cx, Value storage) {
  const Mapping* mapping = storage.try_as<Mapping>();
  return mapping != nullptr ? std::string_view(mapping->bytes.data(), mapping->bytes.size())
                            : to_str(cx, storage).view();
}

// Touching a page that its file no longer has would end the process. A file loses its last pages first.
void check_not_truncated(Context& cx, const char* last_byte) {
  const uintptr_t page = reinterpret_cast<uintptr_t>(last_byte) / getpagesize() * getpagesize();
  if (madvise(reinterpret_cast<void*>(page), 1, MADV_POPULATE_READ) != 0 && errno == EFAULT)
    raise(cx, Builtin::IOError, "the mapped file was truncated");
}

std::string_view part(Context& cx, Value storage, size_t offset, size_t length) {
  const std::string_view all = contents(cx, storage);
  if (offset > all.size() || length > all.size() - offset)
    raise(cx, Builtin::ArgumentError, "beyond the buffer's memory");
  if (length > 0 && storage.is<Mapping>() && storage.as<Mapping>().is_of_file)
    check_not_truncated(cx, &all[offset + length - 1]);
  return all.substr(offset, length);
}

char* writable_part(Context& cx, Value storage, size_t offset, size_t length) {
  part(cx, storage, offset, length);
  const Mapping* mapping = storage.try_as<Mapping>();
  if (mapping != nullptr && !mapping->is_writable) raise_system_error(cx, EACCES);
  if (mapping != nullptr) return mapping->bytes.data() + offset;
  // The lock is against everything but a buffer.
  String& text = to_str(cx, storage);
  const ScopeExit relock([&, lock = text.flags & String::Locked] { text.flags |= lock; });
  text.flags &= ~String::Locked;
  return text.mutable_data(cx) + offset;
}

Value with_locked(Context& cx, Value /*self*/, String& text, Block block) {
  if (text.is_frozen()) return yield(cx, block);
  text.mutable_data(cx);  // It gets bytes of its own, or raises if it is locked already.
  text.flags |= String::Locked;
  const ScopeExit unlock([&] { text.flags &= ~String::Locked; });
  return yield(cx, block);
}

// Of fresh zeros, if there is no file.
Mapping& map(Context& cx, Value /*self*/, int64_t size, bool is_shared, bool is_writable, IO* file,
             std::optional<int64_t> offset) {
  auto& mapping = create_object<Mapping>(cx, cx.builtin(Builtin::Object));
  void* start = mmap(nullptr, size, PROT_READ | (is_writable ? PROT_WRITE : 0),
                     (is_shared ? MAP_SHARED : MAP_PRIVATE) | (file == nullptr ? MAP_ANONYMOUS : 0),
                     file != nullptr ? file->opened(cx).descriptor : -1, offset.value_or(0));
  if (start == MAP_FAILED) raise_system_error(cx, errno, "mmap");
  mapping.bytes = {static_cast<char*>(start), static_cast<size_t>(size)};
  mapping.is_writable = is_writable;
  mapping.is_of_file = file != nullptr;
  heap::count_outside_bytes(size);
  return mapping;
}

void release(Context& /*cx*/, Value /*self*/, Value storage) {
  if (auto* mapping = storage.try_as<Mapping>()) mapping->finalize();
}

int64_t address(Context& cx, Value /*self*/, Value storage) {
  return reinterpret_cast<int64_t>(contents(cx, storage).data());
}
int64_t page_size(Context& /*cx*/, Value /*self*/) { return sysconf(_SC_PAGESIZE); }

String& get(Context& cx, Value /*self*/, Value storage, int64_t offset, int64_t length) {
  return String::create(cx, part(cx, storage, offset, length), Encoding::Binary);
}

void set(Context& cx, Value /*self*/, Value storage, int64_t offset, String& bytes) {
  char* target = writable_part(cx, storage, offset, bytes.size());
  std::memmove(target, bytes.data(), bytes.size());
}

// The mask repeats.
void combine(Context& cx, Value /*self*/, Value storage, int64_t offset, int64_t length, Symbol operation,
             String& mask) {
  const std::span<char> bytes(writable_part(cx, storage, offset, length), length);
  for (size_t i = 0, j = 0; i < bytes.size(); ++i, j = j + 1 < mask.size() ? j + 1 : 0) {
    const char bits = mask.data()[j];
    bytes[i] = static_cast<char>(operation == "&"_sym   ? bytes[i] & bits
                                 : operation == "|"_sym ? bytes[i] | bits
                                                        : bytes[i] ^ bits);
  }
}

// These two make one system call, and give the negated error number if it fails: with EAGAIN too, which a scheduler
// relies on. `position` may be nil.
Value read_once(Context& cx, Value /*self*/, Value stream, int64_t most, Value position) {
  IO& io = to_io(cx, stream).opened(cx);
  const Scratch scratch(most);
  const std::span<char> room = scratch.bytes();
  const std::optional<int64_t> from = optional_integer(cx, position);
  const bool is_scheduled = has_scheduler_hook(cx, from ? "io_pread"_sym : "io_read"_sym);
  if (!is_scheduled && !from && (fcntl(io.descriptor, F_GETFL) & O_NONBLOCK) == 0) io.wait_for(cx, POLLIN);
  const ssize_t count =
      is_scheduled ? read_by_scheduler(cx, io, room, from) : blocking_call(cx, [&, file = io.descriptor] {
        return from ? pread(file, room.data(), room.size(), *from) : read(file, room.data(), room.size());
      });
  return count < 0 ? Value::fixnum(-errno) : deliver(cx, scratch.first(count), nullptr);
}

// Only the caller has `bytes`.
ssize_t write_once(Context& cx, Value /*self*/, Value stream, String& bytes, Value position) {
  IO& io = to_io(cx, stream).opened(cx);
  const std::optional<int64_t> from = optional_integer(cx, position);
  const bool is_scheduled = has_scheduler_hook(cx, from ? "io_pwrite"_sym : "io_write"_sym);
  const ssize_t count =
      is_scheduled ? write_by_scheduler(cx, io, bytes.view(), from) : blocking_call(cx, [&, file = io.descriptor] {
        const BrokenPipeGuard guard;
        return from ? pwrite(file, bytes.data(), bytes.size(), *from) : write(file, bytes.data(), bytes.size());
      });
  return count < 0 ? -errno : count;
}

constexpr MethodDefinition primitives[] = {
    method<read_once>("buffer_read"),
    method<write_once>("buffer_write"),
    method<map>("buffer_map"),
    method<release>("buffer_release"),
    method<address>("buffer_address"),
    method<page_size>("buffer_page_size"),
    method<with_locked>("buffer_with_locked"),
    method<get>("buffer_get"),
    method<set>("buffer_set"),
    method<combine>("buffer_combine"),
};

}  // namespace

void define_io_buffer(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
