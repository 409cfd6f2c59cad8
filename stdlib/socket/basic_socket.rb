# frozen_string_literal: true

# The library's socket.rb calls the methods whose names start with two underscores.
class BasicSocket
  Primitive.set_field(self, :skips_lookup, true)

  Primitive.adopt def socket_prepare(socket)
    Primitive.set_field(socket, :skips_lookup, Primitive.get_field(BasicSocket, :skips_lookup))
    socket
  end

  Primitive.adopt def socket_create(socket, family, type, protocol) = Primitive.socket_prepare(Primitive.socket_open(socket, family, type, protocol))
  Primitive.adopt def socket_wrap(klass, descriptor) = Primitive.socket_prepare(Primitive.socket_attach(Primitive.allocate(klass), descriptor))
  Primitive.adopt def socket_own_family(socket) = Primitive.socket_family_of(Primitive.socket_own_address(socket))
  Primitive.adopt def socket_integer_option(socket, name) = Primitive.socket_get_option(socket, Socket::SOL_SOCKET, name).unpack1("i")

  Primitive.adopt def socket_addrinfo(socket, address)
    Primitive.addrinfo_create(address, Primitive.socket_family_of(address), Primitive.socket_integer_option(socket, Socket::SO_TYPE), 0)
  end

  Primitive.adopt def socket_pair(klass, family, type, protocol)
    ends = Primitive.socket_open_pair(Primitive.allocate(klass), Primitive.allocate(klass), Primitive.socket_family(family),
                                      Primitive.socket_type(type), protocol || 0)
    ends.each { |socket| Primitive.socket_prepare(socket) }
    return ends unless block_given?

    begin
      yield ends
    ensure
      ends.each(&:close)
    end
  end

  # Closes the socket unless the block finishes.
  Primitive.adopt def socket_set_up(socket)
    yield
    finished = true
  ensure
    socket.close unless finished
  end

  # Gives the error number, or zero. A UNIX socket whose server is busy cannot be polled for that.
  Primitive.adopt def socket_connect(socket, address)
    while (error = Primitive.socket_start_connecting(socket, address)) == Errno::EAGAIN::Errno && Primitive.socket_family_of(address) == Socket::AF_UNIX
      sleep 0.005
    end
    return error unless error == Errno::EINPROGRESS::Errno || error == Errno::EINTR::Errno

    Primitive.raise IO::TimeoutError, "Connect timed out!" unless socket.wait(IO::WRITABLE, nil)
    Primitive.socket_integer_option(socket, Socket::SO_ERROR)
  end

  # `exception` is nil for a call that waits. Yields the descriptor and the peer's address.
  Primitive.adopt def socket_accept(socket, exception)
    until (connection = Primitive.socket_try_accept(socket))
      return Primitive.socket_would_block(IO::READABLE, exception, "accept(2) would block") unless exception.nil?

      Primitive.socket_wait(socket, IO::READABLE)
    end
    yield connection[0], connection[1]
  end

  # Gives the number of bytes, or else yields the error number.
  Primitive.adopt def socket_send(socket, bytes, flags, address, controls)
    while (count = Primitive.socket_try_send(socket, bytes, flags, address, controls)) == -Errno::EAGAIN::Errno
      Primitive.socket_wait(socket, IO::WRITABLE)
    end
    count < 0 ? yield(-count) : count
  end

  # Yields `[bytes, address, flags, controls]`, unless the stream has ended.
  Primitive.adopt def socket_receive(socket, call, length, flags, control_length, buffer, exception)
    flags = flags.nil? ? 0 : Primitive.to_long(flags)
    until (message = Primitive.socket_try_receive(socket, call, length, flags, control_length, buffer))
      return Primitive.socket_would_block(IO::READABLE, exception, "#{call}(2) would block") unless exception.nil?

      Primitive.socket_fail(Errno::EAGAIN::Errno, "#{call}(2)") if flags & Socket::MSG_ERRQUEUE != 0
      Primitive.socket_wait(socket, IO::READABLE)
    end
    yield message unless message[0].empty? && Primitive.socket_integer_option(socket, Socket::SO_TYPE) != Socket::SOCK_DGRAM
  end

  # Yields the sender's address, for the block to present.
  Primitive.adopt def socket_receive_from(length, flags, buffer, exception)
    Primitive.socket_receive(self, :recvfrom, length, flags, 0, buffer, exception) { |message| [message[0], yield(message[1])] }
  end

  Primitive.adopt def socket_to_controls(controls)
    family = Primitive.socket_own_family(self) unless controls.empty?
    controls.map do |control|
      parts = Primitive.try_to_ary(control) || [control.level, control.type, control.data]
      Primitive.raise ArgumentError, "an element of controls should be 3-elements array" if parts.size != 3
      level = Primitive.socket_level(family, parts[0])
      [level, Primitive.socket_option(family, level, parts[1], true), Primitive.to_str(parts[2])]
    end
  end

  # Descriptors that came with a message are open already, so those that nobody asked for are closed.
  Primitive.adopt def socket_from_control(level, type, data, keeps_rights)
    control = Socket::AncillaryData.new(Primitive.socket_own_family(self), level, type, data)
    return control unless level == Socket::SOL_SOCKET && type == Socket::SCM_RIGHTS

    streams = data.unpack("i*").map { |descriptor| IO.for_fd(descriptor) }
    return control.tap { streams.each(&:close) } unless keeps_rights

    streams.map! { |io| io.stat.socket? ? Primitive.socket_wrap(Socket, io.tap { io.autoclose = false }.fileno) : io }
    Primitive.set_field(control, :rights, streams.freeze)
    control
  end

  # Without a length, there is room for all that the system can have buffered.
  Primitive.adopt def socket_receive_message(length, flags, control_length, keeps_rights, exception)
    length ||= [Primitive.socket_integer_option(self, Socket::SO_RCVBUF), 65_536].max
    Primitive.socket_receive(self, :recvmsg, length, flags, control_length || 16_384, nil, exception) do |message|
      bytes, address, result_flags, controls = message
      [bytes, Primitive.socket_addrinfo(self, address), result_flags,
       *controls.map { |control| Primitive.socket_from_control(*control, keeps_rights) }]
    end
  end

  class << self
    def for_fd(descriptor) = Primitive.socket_wrap(self, descriptor)
    def do_not_reverse_lookup = Primitive.get_field(BasicSocket, :skips_lookup)

    def do_not_reverse_lookup=(state)
      Primitive.set_field(BasicSocket, :skips_lookup, !!state)
    end
  end

  def do_not_reverse_lookup = @skips_lookup

  def do_not_reverse_lookup=(state)
    @skips_lookup = !!state
  end

  def getsockname = Primitive.socket_own_address(self)
  def getpeername = Primitive.socket_peer_address(self)
  def local_address = Primitive.socket_addrinfo(self, Primitive.socket_own_address(self))
  def remote_address = Primitive.socket_addrinfo(self, Primitive.socket_peer_address(self))

  def getpeereid
    Primitive.raise ArgumentError, "Only Unix domain sockets are supported" if Primitive.socket_own_family(self) != Socket::AF_UNIX
    Primitive.socket_get_option(self, Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("x4II")
  end

  def shutdown(how = nil)
    how = how.nil? ? Socket::SHUT_RDWR : Primitive.socket_number(how, "shutdown argument", "SHUT_")
    Primitive.raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(Socket::SHUT_RD, Socket::SHUT_RDWR)
    Primitive.socket_shutdown(self, how)
  end

  def getsockopt(level, name)
    family = Primitive.socket_own_family(self)
    level = Primitive.socket_level(family, level)
    name = Primitive.socket_option(family, level, name, false)
    Socket::Option.new(family, level, name, Primitive.socket_get_option(self, level, name))
  end

  def setsockopt(*arguments)
    if arguments.size == 1
      option = arguments[0]
      Primitive.raise TypeError, "wrong number of arguments (given 1, expected 3)" unless Primitive.is_a(option, Socket::Option)
      arguments = [option.level, option.optname, option.data]
    end
    Primitive.check_arity(arguments.size, 3, 3)
    level, name, value = arguments
    family = Primitive.socket_own_family(self) unless Primitive.is_a(level, Integer) && Primitive.is_a(name, Integer)
    level = Primitive.socket_level(family, level)
    value = value ? 1 : 0 if value == true || value == false
    Primitive.socket_set_option(self, level, Primitive.socket_option(family, level, name, false), Primitive.is_a(value, Integer) ? [value].pack("i") : value)
  end

  def send(message, flags, destination = nil)
    address = destination && Primitive.socket_bytes_of(destination)
    Primitive.socket_send(self, Primitive.to_str(message), flags, address, nil) { |error| Primitive.socket_fail(error, address ? "sendto(2)" : "send(2)") }
  end

  def recv(length, flags = nil, buffer = nil) = Primitive.socket_receive(self, :recvfrom, length, flags, 0, buffer, nil) { |message| message[0] }

  private

  def __recv_nonblock(length, flags, buffer, exception)
    Primitive.socket_make_nonblocking(self)
    Primitive.socket_receive(self, :recvfrom, length, flags, 0, buffer, !!exception) { |message| message[0] }
  end

  def __recvmsg(length, flags, control_length, keeps_rights) = Primitive.socket_receive_message(length, flags, control_length, keeps_rights, nil)

  def __recvmsg_nonblock(length, flags, control_length, keeps_rights, exception)
    Primitive.socket_receive_message(length, flags, control_length, keeps_rights, !!exception)
  end

  def __sendmsg(message, flags, destination, controls)
    Primitive.socket_send(self, Primitive.to_str(message), flags || 0, destination && Primitive.socket_bytes_of(destination),
                          Primitive.socket_to_controls(controls)) { |error| Primitive.socket_fail(error, "sendmsg(2)") }
  end

  def __sendmsg_nonblock(message, flags, destination, controls, exception)
    count = Primitive.socket_try_send(self, message, flags || 0, destination && Primitive.socket_bytes_of(destination), Primitive.socket_to_controls(controls))
    return Primitive.socket_would_block(IO::WRITABLE, exception, "sendmsg(2) would block") if count == -Errno::EAGAIN::Errno

    count < 0 ? Primitive.socket_fail(-count, "sendmsg(2)") : count
  end

  def __read_nonblock(length, buffer, exception) = Primitive.io_read_nonblock(length, buffer, exception)
  def __write_nonblock(text, exception) = Primitive.io_write_nonblock(text, exception)
end
