# frozen_string_literal: true

# rubocop:disable Lint/MissingSuper -- BasicSocket has no `initialize`.
class TCPSocket < IPSocket
  # Tries a host's addresses in turn. With a head start, the next is tried beside one that is slow (RFC 8305).
  class Dialer
    HEAD_START = 0.25

    def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def initialize(host, port, local_host, local_port)
      @host = host
      @port = port
      @local_host = local_host
      @local_port = local_port
      @attempts = []
    end

    def resolve(timeout)
      @locals = Primitive.socket_resolve(@local_host, @local_port, nil, Socket::SOCK_STREAM) if @local_host || @local_port
      first, *others = Primitive.socket_resolve(@host, @port, nil, Socket::SOCK_STREAM, nil, nil, timeout).group_by { |entry| entry[1] }.values
      @remotes = others.empty? ? first : Array.new([first.size, others[0].size].max) { |i| [first[i], others[0][i]] }.flatten(1).compact
    end

    # `each_timeout` is for one attempt, and `deadline` for them all.
    def connect(overlaps, each_timeout, deadline)
      until @remotes.empty? && @attempts.empty?
        start(*@remotes.shift, each_timeout) unless @remotes.empty? || (@attempts.any? && !overlaps)
        next if @attempts.empty?

        limit = [deadline, @attempts[0][1], (Dialer.now + HEAD_START if overlaps && @remotes.any?)].compact.min
        winner = await(limit && [limit - Dialer.now, 0].max)
        return winner if winner

        give_up_late_attempts(deadline)
      end
      Primitive.raise IO::TimeoutError, "user specified timeout for #{@host}:#{@port}" unless @failure
      Primitive.socket_fail_for(*@failure)
    ensure
      @attempts.each { |socket, _| socket.close }
    end

    private

    def start(address, family, _type, _protocol, _name, timeout)
      local = @locals&.find { |entry| entry[1] == family }
      return @failure ||= [Errno::EHOSTUNREACH::Errno, "connect", @host, @port] if @locals && !local

      socket = Primitive.socket_open(Primitive.allocate(Socket), family, Socket::SOCK_STREAM, 0)
      @attempts << [socket, timeout && (Dialer.now + timeout)]
      error = local ? Primitive.socket_bind(socket, local[0]) : 0
      return drop(socket, [error, "bind", @local_host, @local_port]) if error != 0

      error = Primitive.socket_start_connecting(socket, address)
      drop(socket, [error, "connect", @host, @port]) if error != 0 && error != Errno::EINPROGRESS::Errno
    rescue Errno::EAFNOSUPPORT => e
      @failure ||= [e.errno, "socket", @host, @port]
    end

    def await(seconds)
      sockets = @attempts.map(&:first)
      ready = sockets.size == 1 ? sockets[0].wait_writable(seconds) : IO.select(nil, sockets, nil, seconds)&.dig(1, 0)
      return unless ready

      error = Primitive.socket_integer_option(ready, Socket::SO_ERROR)
      return drop(ready, [error, "connect", @host, @port]) if error != 0

      @attempts.delete(@attempts.assoc(ready))[0]
    end

    def give_up_late_attempts(deadline)
      now = Dialer.now
      @remotes.clear if deadline && now >= deadline
      @attempts.dup.each { |socket, limit| drop(socket, nil) if [limit, deadline].any? { |time| time && now >= time } }
    end

    def drop(socket, failure)
      @attempts.delete(@attempts.assoc(socket))
      @failure = failure
      socket.close
    end
  end
  private_constant :Dialer

  def self.gethostbyname(host)
    Primitive.socket_deprecate("TCPSocket.gethostbyname", "Addrinfo.getaddrinfo")
    Primitive.socket_host_entry(host) { |address| Primitive.socket_numeric_host(address) }
  end

  def initialize(host, port, local_host = nil, local_port = nil, resolv_timeout: nil, connect_timeout: nil, open_timeout: nil,
                 fast_fallback: Socket.tcp_fast_fallback)
    if open_timeout && (connect_timeout || resolv_timeout)
      Primitive.raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
    end
    deadline = open_timeout && (Dialer.now + open_timeout)
    dialer = Dialer.new(host, port, local_host, local_port)
    dialer.resolve(resolv_timeout || open_timeout)
    Primitive.socket_hand_over(dialer.connect(fast_fallback, connect_timeout, deadline), self)
    Primitive.socket_prepare(self)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    entries = Primitive.socket_resolve(host, port.nil? || port == "" ? 0 : port, nil, Socket::SOCK_STREAM, nil, Socket::AI_PASSIVE)
    Primitive.socket_try_each(entries, "bind", host, port) do |address, family|
      Primitive.socket_create(self, family, Socket::SOCK_STREAM, 0)
      Primitive.socket_set_option(self, Socket::SOL_SOCKET, Socket::SO_REUSEADDR, [1].pack("i"))
      Primitive.socket_bind(self, address).tap { |error| close if error != 0 }
    rescue Errno::EAFNOSUPPORT => e
      e.errno
    end
    Primitive.socket_set_up(self) { Primitive.socket_listen(self, Socket::SOMAXCONN) }
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.socket_accept(self, nil) { |descriptor, _| Primitive.socket_wrap(TCPSocket, descriptor) }
  def sysaccept = Primitive.socket_accept(self, nil) { |descriptor, _| descriptor }
  private def __accept_nonblock(exception) = Primitive.socket_accept(self, !!exception) { |descriptor, _| Primitive.socket_wrap(TCPSocket, descriptor) }
end
# rubocop:enable Lint/MissingSuper
