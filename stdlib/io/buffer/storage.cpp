// The memory under an IO::Buffer: a String or a mapping. Every access is checked here, whatever the prelude believes.
#include <sys/mman.h>
#include <unistd.h>

#include "core/io/io.h"
#include "stdlib/io/extensions.h"

namespace carmine {
namespace {

struct Mapping : NativeObject<Mapping> {
  void finalize() {
    if (!bytes.empty()) munmap(bytes.data(), bytes.size());
    bytes = {};
  }

  std::span<char> bytes;
  bool is_writable = false;
};

std::string_view contents(Context& cx, Value storage) {
  const Mapping* mapping = storage.try_as<Mapping>();
  return mapping != nullptr ? std::string_view(mapping->bytes.data(), mapping->bytes.size())
                            : to_str(cx, storage).view();
}

std::string_view part(Context& cx, Value storage, size_t offset, size_t length) {
  const std::string_view all = contents(cx, storage);
  if (offset > all.size() || length > all.size() - offset)
    raise(cx, Builtin::ArgumentError, "beyond the buffer's memory");
  return all.substr(offset, length);
}

char* writable_part(Context& cx, Value storage, size_t offset, size_t length) {
  part(cx, storage, offset, length);
  const Mapping* mapping = storage.try_as<Mapping>();
  if (mapping != nullptr && !mapping->is_writable) raise_system_error(cx, EACCES);
  return (mapping != nullptr ? mapping->bytes.data() : to_str(cx, storage).mutable_data(cx)) + offset;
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

constexpr MethodDefinition primitives[] = {
    method<map>("buffer_map"),         method<release>("buffer_release"),
    method<address>("buffer_address"), method<page_size>("buffer_page_size"),
    method<get>("buffer_get"),         method<set>("buffer_set"),
    method<combine>("buffer_combine"),
};

}  // namespace

void define_io_buffer(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
