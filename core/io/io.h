#pragma once

#include "core/io/stream.h"
#include "vm/binding.h"

namespace carmine {

void define_reading(Context& cx);
void define_writing(Context& cx);
void define_stream_control(Context& cx);
void define_readiness(Context& cx);
void define_argf(Context& cx);
void define_file(Context& cx);
void define_file_names(Context& cx);
void define_file_status(Context& cx);
void define_directory(Context& cx);
void define_globbing(Context& cx);

// `<<`, `print`, `printf`, `putc` and `puts`, for any class that has `write`.
void define_printing_methods(Context& cx, Module& owner);

// `new`, which warns of a block.
Value create_stream_of_class(Context& cx, Module& klass, Arguments arguments, Block block);

// Room for one read. Most reads give far less than they may, so the String is made once its size is known.
class Scratch {
 public:
  static constexpr size_t nearby_size = 16384;

  explicit Scratch(size_t size)
      : bytes_(size <= nearby_size ? nearby_ : static_cast<char*>(heap::allocate_bytes(size)), size) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

  std::span<char> bytes() const { return bytes_; }
  std::string_view first(size_t count) const { return {bytes_.data(), std::min(count, bytes_.size())}; }

 private:
  char nearby_[nearby_size];
  std::span<char> bytes_;
};

// Puts what was read into a new binary String, or into the caller's buffer, which keeps its encoding.
String& deliver(Context& cx, std::string_view bytes, String* buffer);

char lowest_byte(Context& cx, Value integer);
void set_nonblocking(int descriptor, bool is_nonblocking);
void set_close_on_exec(int descriptor, bool closes);

// The `exception:` option of the `…_nonblock` methods.
bool wants_exception(Context& cx, Keywords options);
// Raises an IO::WaitReadable or IO::WaitWritable, or else gives `:wait_readable` or `:wait_writable`.
Value would_block(Context& cx, int events, bool raises, std::string_view message);

}  // namespace carmine
