#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string_view>

#include "core/thread/interrupts.h"
#include "vm/objects/hash.h"
#include "vm/objects/string.h"

namespace carmine {

// A queue of bytes.
class ByteQueue {
 public:
  std::string_view view() const { return {bytes_ + start_, size()}; }
  size_t size() const { return end_ - start_; }
  // How many bytes these were when they were read.
  size_t unconverted_size() const;
  bool empty() const { return start_ == end_; }
  void consume(size_t count) { start_ += count; }
  void clear() { start_ = end_ = 0; }
  void append(std::string_view bytes);
  void prepend(std::string_view bytes);
  // Free space of at least this size after the last byte. `commit` adds what was written there.
  std::span<char> room(size_t least);
  void commit(size_t count) {
    end_ += count;
    committed_ += count;
    has_unconverted_newlines_ = true;
  }
  // A carriage return, with or without a line feed after it, becomes a line feed.
  void unify_newlines();
  bool has_unconverted_newlines() const { return has_unconverted_newlines_; }

 private:
  void move_to(size_t start, size_t capacity);

  char* bytes_ = nullptr;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t capacity_ = 0;
  bool has_unconverted_newlines_ = false;
  int64_t committed_ = 0;            // Ever, less those that conversion took out.
  Vector<int64_t> joined_newlines_;  // Where a line feed stands for two bytes, in that count.
};

// How a stream's text is converted.
struct StreamEncoding {
  std::optional<Encoding> external;  // If empty, reading follows the default and writing converts nothing.
  std::optional<Encoding> internal;
  Hash* options = nullptr;  // For `String#encode`.
  std::string_view written_newline;
  bool unifies_newlines = false;
};

struct StreamMode {
  bool readable = false;
  bool writable = false;
  bool appends = false;
  bool is_binary = false;
};

// Takes a stream's output in place of its descriptor.
using OutputSink = void (*)(Context& cx, std::string_view bytes);

// An IO, File or socket. Every function that may block lets other threads run, and raises what interrupts it.
struct IO : NativeObject<IO> {
  static constexpr std::string_view type_name = "IO";

  void attach(int new_descriptor, StreamMode new_mode);
  // Gives the descriptor, and all that goes with it, to a stream that has none. `output` is empty.
  void hand_over(IO& heir);
  void finalize() const;

  bool is_closed() const { return descriptor < 0; }
  // These raise IOError, or else give the stream that is ready for the job.
  IO& opened(Context& cx);
  IO& for_reading(Context& cx);
  IO& for_writing(Context& cx);

  bool is_regular_file();

  // Adds what one read gives to `input`. False at the end of the stream.
  bool fill(Context& cx);
  bool has_input(Context& cx) { return !input.empty() || fill(cx); }
  // One read that passes `input` by. The caller's thread alone may use `bytes`.
  size_t read_directly(Context& cx, std::span<char> bytes);
  // As `read` and `write`, but they fail with EAGAIN rather than block.
  ssize_t read_at_once(std::span<char> bytes) const;
  ssize_t write_at_once(std::string_view bytes) const;
  // Appends to `text` until it has `limit` bytes, or the stream ends. It does not read ahead, since another
  // process may be next to read. The caller's thread alone may use `text`.
  void read_into(Context& cx, String& text, size_t limit = SIZE_MAX);
  // Moves the descriptor back to the first byte that the program has not seen, if it can seek.
  void give_back_input();

  // Only `finish_writing` honours `sync`, so that several pieces make one system call.
  void write(Context& cx, String& text);
  void write_line(Context& cx, String& text);
  void finish_writing(Context& cx);
  size_t write_directly(Context& cx, std::string_view bytes);
  void flush(Context& cx);

  // Returns those of `events` that are ready, or none if the deadline passed.
  int wait_until(Context& cx, int events, Deadline deadline);
  // Likewise, by the Fiber scheduler if there is one. `seconds` may be nil.
  int wait_up_to(Context& cx, int events, Value seconds);
  // Raises IO::TimeoutError once `timeout` has passed.
  void wait_for(Context& cx, int events);
  off_t seek(Context& cx, off_t offset, int whence);
  void close(Context& cx);
  // For `errno`.
  [[noreturn]] void raise_error(Context& cx, std::string_view place = {}) const;

  int descriptor = -1;
  StreamMode mode;
  bool is_initialized = false;
  bool is_sync = false;
  bool is_standard = false;
  bool is_socket = false;
  bool closes_descriptor = true;
  bool is_listed_as_unflushed = false;
  std::optional<bool> known_regular_file;
  std::optional<bool> known_terminal;
  pid_t child = 0;
  int64_t line_number = 0;
  uint32_t fills = 0;
  String* path = nullptr;
  OutputSink sink = nullptr;
  IO* write_end = nullptr;  // Of a duplex pipe.
  Value timeout;
  StreamEncoding encoding;
  ByteQueue input;
  ByteQueue output;
  Fiber* writer = nullptr;  // The one that is sending `output`.
  WaitList next_writers;
  Vector<Waiter> waiters;

 private:
  void wait_for_input(Context& cx);
  ssize_t write_once(Context& cx, std::string_view bytes);
  void recover(Context& cx, int events, std::string_view place);
};

// Has `IO#close` in another thread end this one's waits while it lives.
class StreamWaiter {
 public:
  StreamWaiter(Context& cx, IO& io) : io_(io), waiter_(Waiter::current(cx)) { io.waiters.push_back(waiter_); }
  StreamWaiter(const StreamWaiter&) = delete;
  StreamWaiter& operator=(const StreamWaiter&) = delete;
  ~StreamWaiter();

 private:
  IO& io_;
  Waiter waiter_;
};

struct Streams {
  IO* standard_output = nullptr;
  IO* standard_error = nullptr;
  Vector<IO*> unflushed;  // Kept alive, since a finalizer could not report a failure to write.
  Value last_line_number = Value::fixnum(0);
};

// By `to_io`.
IO& to_io(Context& cx, Value value);
IO* try_to_io(Context& cx, Value value);
IO& create_stream(Context& cx, int descriptor, StreamMode mode);
// As CRuby words it: "No such file or directory @ `place` - `detail`".
[[noreturn]] void raise_errno(Context& cx, std::string_view place, Value detail);
// Before another process may write to the same descriptors.
void flush_standard_streams(Context& cx);
// If `errno` says that descriptors ran out, closes those of unreachable streams and returns true.
bool reclaims_descriptors(Context& cx);

// Calls `open`, which makes descriptors and returns a negative number on failure.
template <typename Open>
int open_descriptor(Context& cx, Open open) {
  const int result = open();
  return result < 0 && reclaims_descriptors(cx) ? open() : result;
}

// As `without_lock`, which costs as much as a quick system call and is of no use to a lone thread.
template <typename Work>
void while_others_run(Context& cx, Work work) {
  living_threads(cx).size() == 1 ? work() : without_lock(cx, work);
}

// Makes a system call that may block, again whenever a signal interrupts it.
template <typename SystemCall>
auto blocking_call(Context& cx, SystemCall system_call) {
  while (true) {
    decltype(system_call()) result{};
    while_others_run(cx, [&] { result = system_call(); });
    if (result >= 0 || errno != EINTR) return result;
    poll_interrupts(cx);
  }
}

}  // namespace carmine
