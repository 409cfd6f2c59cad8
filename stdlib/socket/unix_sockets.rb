# frozen_string_literal: true

# rubocop:disable Lint/MissingSuper -- BasicSocket has no `initialize`.
class UNIXSocket < BasicSocket
  # Yields the address, and raises unless the block gives zero.
  Primitive.adopt def socket_open_unix(path)
    path = File.path(path) unless Primitive.is_a(path, String) && path.getbyte(0) == 0
    address = Primitive.socket_pack_unix(path)
    Primitive.socket_create(self, Socket::AF_UNIX, Socket::SOCK_STREAM, 0)
    Primitive.socket_set_up(self) do
      error = yield address
      Primitive.socket_fail(error, "connect(2) for #{path.getbyte(0) == 0 ? path.inspect : path}") if error != 0
    end
    path
  end

  Primitive.adopt def socket_unix_parts(address) = [+"AF_UNIX", address.bytesize > 2 ? Primitive.socket_unix_path(address) : "".b]

  class << self
    def pair(type = :STREAM, protocol = nil, &) = Primitive.socket_pair(self, Socket::AF_UNIX, type, protocol, &)
    alias socketpair pair
  end

  def initialize(path) = Primitive.socket_open_unix(path) { |address| Primitive.socket_connect(self, address) }

  def path = @path&.dup || addr[1]
  def addr = Primitive.socket_unix_parts(Primitive.socket_own_address(self))
  def peeraddr = Primitive.socket_unix_parts(Primitive.socket_peer_address(self))
  def recvfrom(length, flags = nil, buffer = nil) = Primitive.socket_receive_from(length, flags, buffer, nil) { |address| Primitive.socket_unix_parts(address) }

  def send_io(io)
    descriptor = Primitive.responds_to(io, :fileno) ? io.fileno : Primitive.try_to_int(io)
    Primitive.raise TypeError, "neither IO nor file descriptor" unless descriptor
    Primitive.socket_send(self, "\0", 0, nil, [[Socket::SOL_SOCKET, Socket::SCM_RIGHTS, [descriptor].pack("i")]]) do |error|
      Primitive.socket_fail(error, "sendmsg(2)")
    end
    nil
  end

  def recv_io(klass = IO, mode = nil)
    controls = Primitive.socket_receive(self, :recvmsg, 1, 0, 1024, nil, nil) { |message| message[3] } || []
    descriptors = controls.flat_map { |level, type, data| level == Socket::SOL_SOCKET && type == Socket::SCM_RIGHTS ? data.unpack("i*") : [] }
    if descriptors.size != 1
      descriptors.each { |descriptor| IO.for_fd(descriptor).close }
      Primitive.raise SocketError, "file descriptor was not passed (#{descriptors.size} came instead of 1)"
    end
    klass.nil? ? descriptors[0] : klass.for_fd(descriptors[0], *mode)
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    @path = Primitive.socket_open_unix(path) { |address| Primitive.socket_bind(self, address) }.dup
    Primitive.socket_set_up(self) { Primitive.socket_listen(self, Socket::SOMAXCONN) }
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.socket_accept(self, nil) { |descriptor, _| Primitive.socket_wrap(UNIXSocket, descriptor) }
  def sysaccept = Primitive.socket_accept(self, nil) { |descriptor, _| descriptor }
  private def __accept_nonblock(exception) = Primitive.socket_accept(self, !!exception) { |descriptor, _| Primitive.socket_wrap(UNIXSocket, descriptor) }
end
# rubocop:enable Lint/MissingSuper
