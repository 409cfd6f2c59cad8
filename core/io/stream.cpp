#include "core/io/stream.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "core/core.h"
#include "core/fiber/scheduler.h"
#include "core/io/io.h"
#include "core/process/signals.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

constexpr size_t first_read_size = 8192;
constexpr size_t later_read_size = 65536;
constexpr size_t most_reserved = size_t{1} << 20;  // For a read of a given length, before any of it has come.
constexpr size_t most_buffered_output = 8192;
constexpr size_t most_unflushed_streams = 64;

constexpr Conversion io_conversion{"to_io"_sym, "IO", [](Value result) { return result.is<IO>(); }};

void end_waits(Context& cx, IO& io) {
  io.next_writers.wake_all();
  for (const Waiter& waiter : Vector<Waiter>(io.waiters)) {
    if (!waiter.is_scheduled())
      waiter.wake();
    else if (waiter.fiber != cx.fiber && std::ranges::contains(io.waiters, waiter))
      waiter.interrupt(make_error(cx, Builtin::IOError, "stream closed in another thread"));
  }
}

// One of a thread that a `fork` left behind never ends its turn, nor does one of this thread without a scheduler.
bool will_go_on(Context& cx, const Fiber& other) {
  if (&other == cx.fiber) return false;
  return other.thread == cx.thread ? !current_scheduler(cx).is_nil() : other.thread->wake_descriptor >= 0;
}

void check_still_open(Context& cx, const IO& io) {
  if (io.is_closed()) raise(cx, Builtin::IOError, "stream closed in another thread");
}

// Keeps other threads' output from landing in the middle of this one's.
class WritingTurn {
 public:
  WritingTurn(Context& cx, IO& io) : io_(io) {
    while (io.writer != nullptr && will_go_on(cx, *io.writer)) {
      io.next_writers.wait_once(cx, std::nullopt, io);
      check_still_open(cx, io);
    }
    is_outermost_ = std::exchange(io.writer, cx.fiber) != cx.fiber;
  }
  WritingTurn(const WritingTurn&) = delete;
  WritingTurn& operator=(const WritingTurn&) = delete;
  ~WritingTurn() {
    if (!is_outermost_) return;
    io_.writer = nullptr;
    io_.next_writers.wake_all();
  }

 private:
  IO& io_;
  bool is_outermost_ = false;
};

// Unless it is rescued, this ends the program quietly and by the signal, as in `carmine … | head`.
[[noreturn]] void raise_broken_pipe(Context& cx, const IO& io) {
  const Value error =
      call(cx, cx.builtin(Builtin::SystemCallError), "new"_sym, {Value::or_nil(io.path), Value::fixnum(EPIPE)});
  set_field(cx, error, "signo"_sym, Value::fixnum(SIGPIPE));
  raise(cx, error);
}

ssize_t write_to_descriptor(int descriptor, std::string_view bytes) {
  const BrokenPipeGuard guard;
  return ::write(descriptor, bytes.data(), bytes.size());
}

// A failure is left for the stream's own next `flush` or `close` to report.
void flush_quietly(Context& cx, IO& io) {
  while (!io.is_closed() && !io.output.empty() && io.writer == nullptr && io.sink == nullptr) {
    const ssize_t count = write_to_descriptor(io.descriptor, io.output.view());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return;
    count < 0 ? static_cast<void>(io.wait_until(cx, POLLOUT, std::nullopt)) : io.output.consume(count);
  }
}

// Lets forgotten files be collected.
void flush_regular_files(Context& cx) {
  Vector<IO*>& unflushed = cx.state<Streams>().unflushed;
  for (IO* io : Vector<IO*>(unflushed))
    if (io->known_regular_file == true) flush_quietly(cx, *io);
  std::erase_if(unflushed, [](IO* io) { return !(io->is_listed_as_unflushed = !io->output.empty()); });
}

}  // namespace

void ByteQueue::move_to(size_t start, size_t capacity) {
  char* bytes = capacity == capacity_ ? bytes_ : static_cast<char*>(heap::allocate_bytes(capacity));
  if (!empty()) std::memmove(bytes + start, bytes_ + start_, size());
  end_ = start + size();
  start_ = start;
  bytes_ = bytes;
  capacity_ = capacity;
}

std::span<char> ByteQueue::room(size_t least) {
  if (empty()) clear();
  if (capacity_ - end_ < least) move_to(0, size() * 2 + least <= capacity_ ? capacity_ : size() * 2 + least);
  return {bytes_ + end_, capacity_ - end_};
}

void ByteQueue::append(std::string_view bytes) {
  if (capacity_ - end_ < bytes.size()) room(std::max<size_t>(bytes.size(), 256));
  std::ranges::copy(bytes, bytes_ + end_);
  end_ += bytes.size();
}

void ByteQueue::prepend(std::string_view bytes) {
  if (start_ < bytes.size()) move_to(bytes.size() + size(), std::max(capacity_, bytes.size() + size() * 2));
  start_ -= bytes.size();
  std::ranges::copy(bytes, bytes_ + start_);
}

void ByteQueue::unify_newlines() {
  has_unconverted_newlines_ = false;
  const int64_t first = committed_ - std::ssize(view());
  std::erase_if(joined_newlines_, [&](int64_t place) { return place < first; });
  size_t kept = start_;
  for (size_t i = start_; i < end_; ++i) {
    const bool converts = bytes_[i] == '\r';
    bytes_[kept++] = converts ? '\n' : bytes_[i];
    if (!converts || i + 1 == end_ || bytes_[i + 1] != '\n') continue;
    joined_newlines_.push_back(first + static_cast<int64_t>(kept - 1 - start_));
    ++i;
  }
  end_ = kept;
  committed_ = first + std::ssize(view());
}

size_t ByteQueue::unconverted_size() const {
  const int64_t first = committed_ - std::ssize(view());
  return size() + (joined_newlines_.end() - std::ranges::lower_bound(joined_newlines_, first));
}

StreamWaiter::~StreamWaiter() { io_.waiters.erase(std::ranges::find(io_.waiters, waiter_)); }

void IO::attach(int new_descriptor, StreamMode new_mode) {
  descriptor = new_descriptor;
  mode = new_mode;
  is_initialized = true;
  is_socket = false;
  sink = nullptr;
  known_regular_file = known_terminal = std::nullopt;
  input.clear();
}

void IO::hand_over(IO& heir) {
  heir.attach(std::exchange(descriptor, -1), mode);
  heir.is_sync = is_sync;
  heir.is_standard = is_standard;
  heir.is_socket = is_socket;
  heir.closes_descriptor = closes_descriptor;
  heir.child = child;
  heir.line_number = line_number;
  heir.path = path;
  heir.write_end = write_end;
  heir.sink = sink;
  heir.timeout = timeout;
  heir.encoding = encoding;
  heir.input = std::exchange(input, {});
}

void IO::finalize() const {
  if (descriptor > STDERR_FILENO && closes_descriptor) ::close(descriptor);
}

IO& IO::opened(Context& cx) {
  if (is_closed()) raise(cx, Builtin::IOError, is_initialized ? "closed stream" : "uninitialized stream");
  return *this;
}

IO& IO::for_reading(Context& cx) {
  if (!opened(cx).mode.readable) raise(cx, Builtin::IOError, "not opened for reading");
  if (!output.empty()) flush(cx);
  if (write_end != nullptr && !write_end->is_closed()) write_end->flush(cx);
  return *this;
}

IO& IO::for_writing(Context& cx) {
  if (write_end != nullptr) return write_end->for_writing(cx);
  if (!opened(cx).mode.writable) raise(cx, Builtin::IOError, "not opened for writing");
  if (!input.empty()) give_back_input();
  if (descriptor == STDERR_FILENO) flush_quietly(cx, *cx.state<Streams>().standard_output);
  return *this;
}

bool IO::is_regular_file() {
  if (struct stat status{}; !known_regular_file)
    known_regular_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  return known_regular_file == true;
}

// After a failed read or write: returns when it is worth trying again.
void IO::recover(Context& cx, int events, std::string_view place) {
  check_still_open(cx, *this);
  if (errno == EAGAIN) return wait_for(cx, events);
  if (errno == EPIPE && is_standard) raise_broken_pipe(cx, *this);
  if (errno != EINTR) raise_error(cx, place);
  poll_interrupts(cx);
  check_still_open(cx, *this);
}

// A scheduler hears only of a wait that cannot be avoided.
void IO::wait_for_input(Context& cx) {
  if (pollfd polled{descriptor, POLLIN, 0}; current_scheduler(cx).is_nil() || poll(&polled, 1, 0) <= 0)
    wait_for(cx, POLLIN);
}

ssize_t IO::read_at_once(std::span<char> bytes) const {
  if (is_socket) return recv(descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT);
  set_nonblocking(descriptor, true);
  return ::read(descriptor, bytes.data(), bytes.size());
}

ssize_t IO::write_at_once(std::string_view bytes) const {
  if (is_socket) return send(descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  set_nonblocking(descriptor, true);
  return write_to_descriptor(descriptor, bytes);
}

// The read itself keeps the lock, since other threads share `input`. It comes when there is no need to wait.
bool IO::fill(Context& cx) {
  if (const size_t before = input.size(); yield_if_interrupted(cx)) {
    check_still_open(cx, *this);
    if (input.size() > before) return true;
  }
  if (has_scheduler_hook(cx, "io_read"_sym)) {
    char bytes[first_read_size];
    const size_t count = read_directly(cx, bytes);
    std::copy_n(bytes, count, input.room(count).data());
    input.commit(count);
    return count > 0;
  }
  if (const size_t before = input.size(); !is_socket && !is_regular_file()) {
    wait_for_input(cx);
    if (input.size() > before) return true;
  }
  while (true) {
    const std::span<char> room = input.room(fills++ < 2 ? first_read_size : later_read_size);
    const ssize_t count = is_socket ? read_at_once(room) : ::read(descriptor, room.data(), room.size());
    if (count >= 0) {
      input.commit(count);
      return count > 0;
    }
    const size_t before = input.size();
    recover(cx, POLLIN, "io_fillbuf");
    if (input.size() > before) return true;
  }
}

size_t IO::read_directly(Context& cx, std::span<char> bytes) {
  if (yield_if_interrupted(cx)) check_still_open(cx, *this);
  const bool is_scheduled = has_scheduler_hook(cx, "io_read"_sym);
  if (!is_scheduled && !is_socket && !is_regular_file()) wait_for_input(cx);
  while (true) {
    ssize_t count = 0;
    if (is_scheduled)
      count = read_by_scheduler(cx, *this, bytes);
    else if (is_socket && bytes.size() <= first_read_size)
      count = read_at_once(bytes);
    else if (is_socket)
      while_others_run(cx, [&, from = descriptor] { count = recv(from, bytes.data(), bytes.size(), MSG_DONTWAIT); });
    else
      while_others_run(cx, [&, from = descriptor] { count = ::read(from, bytes.data(), bytes.size()); });
    if (count >= 0) return count;
    recover(cx, POLLIN, "io_fread");
  }
}

void IO::read_into(Context& cx, String& text, size_t limit) {
  size_t expected = limit <= most_reserved ? limit : first_read_size;
  if (struct stat status{}; limit > most_reserved && fstat(descriptor, &status) == 0) {
    known_regular_file = S_ISREG(status.st_mode);
    if (S_ISREG(status.st_mode)) expected = std::max<off_t>(0, status.st_size - lseek(descriptor, 0, SEEK_CUR)) + 1;
  }
  text.reserve(cx, std::min(limit, input.size() + expected));
  while (text.size() < limit) {
    const size_t size = text.size();
    if (!input.empty()) {
      text.append_bytes(cx, input.view().substr(0, limit - size));
      input.consume(text.size() - size);
      continue;
    }
    const size_t wanted = std::min(expected, limit - size);
    text.resize(cx, size + wanted);
    const size_t count = read_directly(cx, {text.mutable_data(cx) + size, wanted});
    text.resize(cx, size + count);
    if (count == 0) return;
    // A file's size leaves room for one more byte, in which to find its end.
    expected = count < wanted && (limit <= most_reserved || is_regular_file()) ? wanted - count : later_read_size;
  }
}

void IO::give_back_input() {
  if (!input.empty() && lseek(descriptor, -static_cast<off_t>(input.unconverted_size()), SEEK_CUR) >= 0) input.clear();
}

void IO::write(Context& cx, String& text) {
  if (writer == nullptr && output.size() + text.size() <= most_buffered_output) [[likely]]
    return output.append(text.view());
  // Other threads may change the String meanwhile. A long one's copy shares its bytes.
  std::string_view bytes = text.duplicate(cx).view();
  const WritingTurn turn(cx, *this);
  flush(cx);
  if (bytes.size() <= most_buffered_output) return output.append(bytes);
  while (!bytes.empty()) bytes.remove_prefix(write_directly(cx, bytes));
}

void IO::write_line(Context& cx, String& text) {
  if (writer == nullptr && output.size() + text.size() < most_buffered_output) [[likely]] {
    output.append(text.view());
    return output.append("\n");
  }
  String& line = text.duplicate(cx);
  const WritingTurn turn(cx, *this);
  write(cx, line);
  output.append("\n");
}

void IO::finish_writing(Context& cx) {
  if (!known_terminal && !is_sync) known_terminal = !is_regular_file() && isatty(descriptor) != 0;
  if (is_sync || known_terminal == true || sink != nullptr) return flush(cx);
  if (is_listed_as_unflushed) return;
  Vector<IO*>& unflushed = cx.state<Streams>().unflushed;
  if (!unflushed.empty() && unflushed.size() % most_unflushed_streams == 0) flush_regular_files(cx);
  unflushed.push_back(this);
  is_listed_as_unflushed = true;
}

ssize_t IO::write_once(Context& cx, std::string_view bytes) {
  if (sink != nullptr) return sink(cx, bytes), std::ssize(bytes);
  if (has_scheduler_hook(cx, "io_write"_sym)) return write_by_scheduler(cx, *this, bytes);
  ssize_t count = 0;
  while_others_run(cx, [&, to = descriptor] { count = write_to_descriptor(to, bytes); });
  return count;
}

size_t IO::write_directly(Context& cx, std::string_view bytes) {
  if (yield_if_interrupted(cx)) check_still_open(cx, *this);
  while (true) {
    const ssize_t count = write_once(cx, bytes);
    if (count >= 0) return count;
    recover(cx, POLLOUT, "io_write");
  }
}

void IO::flush(Context& cx) {
  if (output.empty()) return;
  const WritingTurn turn(cx, *this);
  // What a synchronous write did not send is not sent later, with another.
  const ScopeExit settle([&] {
    if (is_sync) output.consume(output.size());
  });
  while (!output.empty()) {
    const ssize_t count = write_once(cx, output.view());
    count < 0 ? recover(cx, POLLOUT, "io_write") : output.consume(std::min<size_t>(count, output.size()));
  }
}

int IO::wait_until(Context& cx, int events, Deadline deadline) {
  const StreamWaiter waiter(cx, *this);
  while (true) {
    pollfd polled{descriptor, static_cast<int16_t>(events), 0};
    const WaitResult result = wait(cx, deadline, {&polled, 1});
    check_still_open(cx, *this);
    if (result == WaitResult::TimedOut) return 0;
    if (result == WaitResult::Ready) return (polled.revents & events) != 0 ? polled.revents & events : events;
  }
}

int IO::wait_up_to(Context& cx, int events, Value seconds) {
  const Value scheduler = current_scheduler(cx);
  if (scheduler.is_nil()) return wait_until(cx, events, timeout_after(cx, seconds));
  const StreamWaiter waiter(cx, *this);
  const Value ready = call(cx, scheduler, "io_wait"_sym, {*this, Value::fixnum(events), seconds});
  check_still_open(cx, *this);
  if (ready.is_fixnum()) return static_cast<int>(ready.as_fixnum());
  return ready.is_truthy() ? events : 0;
}

void IO::wait_for(Context& cx, int events) {
  if (wait_up_to(cx, events, timeout) != 0) return;
  raise(cx, get_constant(cx, cx.builtin(Builtin::IO), "TimeoutError"_sym).as<Module>(),
        "Blocking operation timed out!");
}

off_t IO::seek(Context& cx, off_t offset, int whence) {
  opened(cx).flush(cx);
  give_back_input();
  const off_t position = lseek(descriptor, offset, whence);
  if (position < 0) raise_error(cx);
  input.clear();
  return position;
}

void IO::close(Context& cx) {
  if (is_closed()) return;
  int result = 0;
  {
    const ScopeExit release([&] {
      const int closing = std::exchange(descriptor, -1);
      if (closing >= 0 && closes_descriptor && !is_standard && !is_closed_by_scheduler(cx, closing))
        result = ::close(closing) == 0 ? 0 : errno;
      if (std::exchange(is_listed_as_unflushed, false)) std::erase(cx.state<Streams>().unflushed, this);
      input = output = {};
      end_waits(cx, *this);
    });
    if (writer == nullptr || !is_sync) flush(cx);
  }
  errno = result;
  if (result != 0 && result != EINTR) raise_error(cx, "fptr_finalize_flush");
}

void IO::raise_error(Context& cx, std::string_view place) const { raise_errno(cx, place, Value::or_nil(path)); }

void raise_errno(Context& cx, std::string_view place, Value detail) {
  const Value number = Value::fixnum(errno);
  raise(cx, call(cx, cx.builtin(Builtin::SystemCallError), "new"_sym,
                 {detail, number, place.empty() ? nil : Value(String::ascii(cx, place))}));
}

IO& to_io(Context& cx, Value value) { return (value.is<IO>() ? value : convert(cx, value, io_conversion)).as<IO>(); }
IO* try_to_io(Context& cx, Value value) {
  return (value.is<IO>() ? value : try_convert(cx, value, io_conversion)).try_as<IO>();
}

IO& create_stream(Context& cx, int descriptor, StreamMode mode) {
  IO& io = create_object<IO>(cx, cx.builtin(Builtin::IO));
  io.attach(descriptor, mode);
  return io;
}

void flush_standard_streams(Context& cx) {
  flush_quietly(cx, *cx.state<Streams>().standard_output);
  flush_quietly(cx, *cx.state<Streams>().standard_error);
}

bool reclaims_descriptors(Context& cx) {
  if (errno != EMFILE && errno != ENFILE) return false;
  flush_regular_files(cx);
  heap::collect();
  return true;
}

void flush_open_streams(Context& cx) {
  const Vector<IO*> unflushed = cx.state<Streams>().unflushed;
  IO* failed = nullptr;
  for (IO* io : unflushed) {
    io->writer = nullptr;
    flush_quietly(cx, *io);
    if (!io->output.empty() && errno != EPIPE) failed = io;
  }
  if (failed != nullptr) failed->flush(cx);
}

}  // namespace carmine
