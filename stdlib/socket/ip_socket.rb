# frozen_string_literal: true

class IPSocket < BasicSocket
  Primitive.adopt def socket_parts(address, wish) = Primitive.socket_address_parts(address, Primitive.socket_looks_up_names(wish, !@skips_lookup))
  Primitive.adopt def socket_fail_for(error, call, host, port) = Primitive.socket_fail(error, "#{call}(2) for #{host.inspect} port #{port}")

  # Yields each address until the block gives no error number.
  Primitive.adopt def socket_try_each(entries, call, host, port)
    error = 0
    entries.each { |entry| return 0 if (error = yield entry[0], entry[1]) == 0 }
    Primitive.socket_fail_for(error, call, host, port)
  end

  undef_method :getpeereid

  def self.getaddress(host) = Primitive.socket_numeric_host(Primitive.socket_resolve(host, nil, nil, Socket::SOCK_STREAM)[0][0])

  def addr(reverse_lookup = nil) = Primitive.socket_parts(Primitive.socket_own_address(self), reverse_lookup)
  def peeraddr(reverse_lookup = nil) = Primitive.socket_parts(Primitive.socket_peer_address(self), reverse_lookup)

  def recvfrom(length, flags = nil, buffer = nil)
    Primitive.socket_receive_from(length, flags, buffer, nil) { |address| Primitive.socket_parts(address, nil) unless address.empty? }
  end

  def inspect
    family, port, _, number = Primitive.socket_address_parts(Primitive.socket_own_address(self), false)
    "#{super.chop}, #{family}, #{number}, #{port}>"
  rescue IOError, SystemCallError, SocketError
    super
  end
end
