// The system calls on a socket. None of them waits: the prelude does that, and tries again.
#include "stdlib/socket/socket.h"

#include <sys/socket.h>
#include <sys/stat.h>

#include <vector>

#include "core/io/io.h"

namespace carmine {
namespace {

constexpr int descriptor_flags = SOCK_CLOEXEC | SOCK_NONBLOCK;

struct Address {
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  String& to_string(Context& cx) {
    return String::create(cx, {reinterpret_cast<char*>(&storage), std::min<size_t>(size, sizeof storage)},
                          Encoding::Binary);
  }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

int checked(Context& cx, int result, std::string_view call) {
  if (result < 0) raise_system_error(cx, errno, call);
  return result;
}

IO& attach(IO& io, int descriptor) {
  io.attach(descriptor, {.readable = true, .writable = true, .is_binary = true});
  io.is_socket = io.is_sync = true;
  io.known_regular_file = false;
  io.encoding = {Encoding::Binary};
  return io;
}

IO& adopt(Context& cx, Value /*self*/, IO& io, Value number) {
  const int descriptor = to_int32(cx, number);
  struct stat status{};
  checked(cx, fstat(descriptor, &status), "fstat(2)");
  if (!S_ISSOCK(status.st_mode)) raise_system_error(cx, EBADF, "not a socket file descriptor");
  return attach(io, descriptor);
}

IO& open_socket(Context& cx, Value /*self*/, IO& io, Value domain, Value type, Value protocol) {
  const int numbers[] = {to_int32(cx, domain), to_int32(cx, type), to_int32(cx, protocol)};
  const int descriptor =
      open_descriptor(cx, [&] { return socket(numbers[0], numbers[1] | descriptor_flags, numbers[2]); });
  return attach(io, checked(cx, descriptor, "socket(2)"));
}

Array& open_pair(Context& cx, Value /*self*/, IO& first, IO& second, Value domain, Value type, Value protocol) {
  const int numbers[] = {to_int32(cx, domain), to_int32(cx, type), to_int32(cx, protocol)};
  int ends[2] = {};
  checked(cx,
          open_descriptor(cx, [&] { return socketpair(numbers[0], numbers[1] | descriptor_flags, numbers[2], ends); }),
          "socketpair(2)");
  return Array::of(cx, {attach(first, ends[0]), attach(second, ends[1])});
}

void hand_over(Context& cx, Value /*self*/, IO& from, IO& to) { from.opened(cx).hand_over(to); }

// Gives the error number, or zero.
template <int (*Call)(int, const sockaddr*, socklen_t)>
int aim_at(Context& cx, Value /*self*/, IO& io, String& address) {
  const int descriptor = io.opened(cx).descriptor;
  const String& copy = String::create(cx, address.view());
  int result = 0;
  // The program may have made the descriptor a blocking one.
  while_others_run(cx, [&] { result = Call(descriptor, reinterpret_cast<const sockaddr*>(copy.data()), copy.size()); });
  return result < 0 ? errno : 0;
}

template <int (*Call)(int, sockaddr*, socklen_t*)>
String& address_of(Context& cx, Value /*self*/, IO& io) {
  Address address;
  checked(cx, Call(io.opened(cx).descriptor, address.get(), &address.size),
          Call == getsockname ? "getsockname(2)" : "getpeername(2)");
  return address.to_string(cx);
}

int start_listening(Context& cx, Value /*self*/, IO& io, Value backlog) {
  const int length = to_int32(cx, backlog);
  return checked(cx, listen(io.opened(cx).descriptor, length), "listen(2)");
}

// The descriptor and the peer's address. Null if nobody is there yet.
Array* accept_connection(Context& cx, Value /*self*/, IO& io) {
  Address address;
  set_nonblocking(io.opened(cx).descriptor, true);
  const int descriptor =
      open_descriptor(cx, [&] { return accept4(io.descriptor, address.get(), &address.size, descriptor_flags); });
  if (descriptor < 0 && (errno == EAGAIN || errno == ECONNABORTED || errno == EPROTO)) return nullptr;
  return &Array::of(cx, {Value::fixnum(checked(cx, descriptor, "accept(2)")), address.to_string(cx)});
}

int shut_down(Context& cx, Value /*self*/, IO& io, int64_t how) {
  return checked(cx, shutdown(io.opened(cx).descriptor, static_cast<int>(how)), "shutdown(2)");
}

template <int How>
void close_direction(Context& cx, IO& self) {
  if (How == SHUT_WR) self.opened(cx).flush(cx);
  shutdown(self.opened(cx).descriptor, How);
  (How == SHUT_RD ? self.mode.readable : self.mode.writable) = false;
  if (!self.mode.readable && !self.mode.writable) self.close(cx);
}

String& get_option(Context& cx, Value /*self*/, IO& io, Value level, Value name) {
  const int numbers[] = {to_int32(cx, level), to_int32(cx, name)};
  char bytes[1024];
  socklen_t size = sizeof bytes;
  checked(cx, getsockopt(io.opened(cx).descriptor, numbers[0], numbers[1], bytes, &size), "getsockopt(2)");
  return String::create(cx, {bytes, size}, Encoding::Binary);
}

int set_option(Context& cx, Value /*self*/, IO& io, Value level, Value name, String& bytes) {
  const int numbers[] = {to_int32(cx, level), to_int32(cx, name)};
  return checked(cx, setsockopt(io.opened(cx).descriptor, numbers[0], numbers[1], bytes.data(), bytes.size()),
                 "setsockopt(2)");
}

// Each is `[level, type, data]`.
std::vector<char> pack_controls(Context& cx, const Array& controls) {
  std::vector<char> packed;
  for (const Value control : controls.elements()) {
    const Array& parts = control.as<Array>();
    const std::string_view data = parts[2].as<String>().view();
    const size_t start = packed.size();
    packed.resize(start + CMSG_SPACE(data.size()));
    auto* header = reinterpret_cast<cmsghdr*>(packed.data() + start);
    header->cmsg_len = CMSG_LEN(data.size());
    header->cmsg_level = to_int32(cx, parts[0]);
    header->cmsg_type = to_int32(cx, parts[1]);
    std::ranges::copy(data, CMSG_DATA(header));
  }
  return packed;
}

Array& unpack_controls(Context& cx, msghdr& message) {
  Array& controls = Array::create(cx);
  for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr; header = CMSG_NXTHDR(&message, header)) {
    const std::string_view data(reinterpret_cast<char*>(CMSG_DATA(header)), header->cmsg_len - CMSG_LEN(0));
    controls.push(cx, Array::of(cx, {Value::fixnum(header->cmsg_level), Value::fixnum(header->cmsg_type),
                                     String::create(cx, data, Encoding::Binary)}));
  }
  return controls;
}

// The number of bytes sent, or the negated error number.
ssize_t send_message(Context& cx, Value /*self*/, IO& io, String& bytes, int64_t flags, String* address,
                     Array* controls) {
  io.opened(cx).flush(cx);
  std::vector<char> packed = controls != nullptr ? pack_controls(cx, *controls) : std::vector<char>();
  iovec part{const_cast<char*>(bytes.data()), bytes.size()};
  msghdr message{};
  message.msg_name = address != nullptr ? const_cast<char*>(address->data()) : nullptr;
  message.msg_namelen = address != nullptr ? address->size() : 0;
  message.msg_iov = &part;
  message.msg_iovlen = 1;
  message.msg_control = packed.data();
  message.msg_controllen = packed.size();
  const ssize_t count = sendmsg(io.descriptor, &message, static_cast<int>(flags) | MSG_DONTWAIT | MSG_NOSIGNAL);
  return count >= 0 ? count : -errno;
}

size_t to_size(Context& cx, int64_t length) {
  if (length < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  return length;
}

// `[bytes, address, flags, controls]`, or null if nothing has come yet.
Array* receive_message(Context& cx, Value /*self*/, IO& io, Symbol call, int64_t length, int64_t flags,
                       int64_t control_length, String* buffer) {
  if (!io.opened(cx).input.empty())
    raise(cx, Builtin::IOError, call == "recvmsg"_sym ? "recvmsg" : "recv", " for buffered IO");
  if (buffer != nullptr) check_frozen(cx, *buffer);
  const Scratch scratch(to_size(cx, length));
  std::vector<char> controls(to_size(cx, control_length));
  Address address;
  iovec part{scratch.bytes().data(), scratch.bytes().size()};
  msghdr message{address.get(), address.size, &part, 1, controls.data(), controls.size(), 0};
  const ssize_t count = recvmsg(io.descriptor, &message, static_cast<int>(flags) | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count < 0 && errno == EAGAIN) return nullptr;
  if (count < 0) raise_system_error(cx, errno, std::string(call.text()) + "(2)");
  address.size = message.msg_namelen;
  return &Array::of(cx, {deliver(cx, scratch.first(count), buffer), address.to_string(cx),
                         Value::fixnum(message.msg_flags), unpack_controls(cx, message)});
}

void wait_until_ready(Context& cx, Value /*self*/, IO& io, int64_t events) {
  io.opened(cx).wait_for(cx, static_cast<int>(events));
}

Value refuse_to_wait(Context& cx, Value /*self*/, int64_t events, bool raises, String& message) {
  return would_block(cx, static_cast<int>(events), raises, message.view());
}

void make_nonblocking(Context& cx, Value /*self*/, IO& io) { set_nonblocking(io.opened(cx).descriptor, true); }

constexpr MethodDefinition methods[] = {method<close_direction<SHUT_RD>>("close_read"),
                                        method<close_direction<SHUT_WR>>("close_write")};

constexpr MethodDefinition primitives[] = {
    method<adopt>("socket_attach"),
    method<open_socket>("socket_open"),
    method<open_pair>("socket_open_pair"),
    method<hand_over>("socket_hand_over"),
    method<aim_at<bind>>("socket_bind"),
    method<aim_at<connect>>("socket_start_connecting"),
    method<address_of<getsockname>>("socket_own_address"),
    method<address_of<getpeername>>("socket_peer_address"),
    method<start_listening>("socket_listen"),
    method<accept_connection>("socket_try_accept"),
    method<shut_down>("socket_shutdown"),
    method<get_option>("socket_get_option"),
    method<set_option>("socket_set_option"),
    method<send_message>("socket_try_send"),
    method<receive_message>("socket_try_receive"),
    method<wait_until_ready>("socket_wait"),
    method<refuse_to_wait>("socket_would_block"),
    method<make_nonblocking>("socket_make_nonblocking"),
};

}  // namespace

void define_socket(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  Module& basic = define_class(cx, object, "BasicSocket"_sym, cx.builtin(Builtin::IO));
  define_methods(cx, basic, methods);
  add_method(cx, basic, "initialize"_sym, {});
  define_socket_constants(cx, define_class(cx, object, "Socket"_sym, basic));
  define_primitives(cx, primitives);
  define_name_lookup(cx);
}

}  // namespace carmine
