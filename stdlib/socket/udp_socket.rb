# frozen_string_literal: true

# rubocop:disable Lint/MissingSuper -- BasicSocket has no `initialize`.
class UDPSocket < IPSocket
  Primitive.adopt def socket_try_datagram_addresses(call, host, port, &)
    Primitive.socket_try_each(Primitive.socket_resolve(host, port, Primitive.socket_own_family(self), Socket::SOCK_DGRAM), call, host, port, &)
  end

  def initialize(family = Socket::AF_INET) = Primitive.socket_create(self, Primitive.socket_family(family), Socket::SOCK_DGRAM, 0)
  def bind(host, port) = Primitive.socket_try_datagram_addresses("bind", host, port) { |address, _| Primitive.socket_bind(self, address) }
  def connect(host, port) = Primitive.socket_try_datagram_addresses("connect", host, port) { |address, _| Primitive.socket_connect(self, address) }

  def send(message, flags, *destination)
    return super if destination.size < 2

    Primitive.check_arity(destination.size + 2, 4, 4)
    message = Primitive.to_str(message)
    Primitive.socket_try_datagram_addresses("sendto", *destination) do |address, _|
      count = Primitive.socket_send(self, message, flags, address, nil) { |error| -error }
      count < 0 ? -count : (return count)
    end
  end

  private def __recvfrom_nonblock(length, flags, buffer, exception)
    Primitive.socket_receive_from(length, flags, buffer, !!exception) { |address| Primitive.socket_parts(address, nil) unless address.empty? }
  end
end
# rubocop:enable Lint/MissingSuper
