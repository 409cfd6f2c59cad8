# frozen_string_literal: true

class Socket
  Primitive.set_field(self, :falls_back_fast, ["", "0"].include?(ENV.fetch("RUBY_TCP_NO_FAST_FALLBACK", "")))

  Primitive.adopt def socket_check(error, call, address)
    error == 0 ? 0 : Primitive.socket_fail(error, "#{call}(2) for #{Addrinfo.new(address).inspect_sockaddr}")
  end

  Primitive.adopt def socket_accept_with_address(exception)
    Primitive.socket_accept(self, exception) do |descriptor, address|
      socket = Primitive.socket_wrap(Socket, descriptor)
      [socket, Primitive.socket_addrinfo(socket, address)]
    end
  end

  Primitive.adopt def socket_checked_bytes(address, name, *families)
    bytes = Primitive.socket_bytes_of(address)
    Primitive.raise ArgumentError, "too short sockaddr" if bytes.bytesize < 2
    Primitive.raise ArgumentError, "not an #{name} sockaddr" unless families.include?(Primitive.socket_family_of(bytes))
    bytes
  end

  # Of `[family, port, host]`, or of what `IPSocket#addr` gives.
  Primitive.adopt def socket_address_from_parts(parts, flags)
    Primitive.raise ArgumentError, "array size should be 3 or 4, #{parts.size} given" if parts.size < 3
    type = flags & NI_DGRAM == 0 ? SOCK_STREAM : SOCK_DGRAM
    Primitive.socket_resolve(parts[3] || parts[2], parts[1], parts[0], type, nil, parts[3] && AI_NUMERICHOST)[0][0]
  end

  class << self
    def pair(family, type = :STREAM, protocol = nil, &) = Primitive.socket_pair(self, family, type, protocol, &)
    alias socketpair pair

    def tcp_fast_fallback = Primitive.get_field(Socket, :falls_back_fast)

    def tcp_fast_fallback=(state)
      Primitive.set_field(Socket, :falls_back_fast, !!state)
    end

    def sockaddr_in(port, host) = Primitive.socket_resolve(host, port)[0][0]
    def sockaddr_un(path) = Primitive.socket_pack_unix(path)
    alias pack_sockaddr_in sockaddr_in
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      bytes = Primitive.socket_checked_bytes(address, "AF_INET/AF_INET6", AF_INET, AF_INET6)
      host = Primitive.socket_numeric_host(bytes)
      [Primitive.socket_port(bytes), host]
    end

    def unpack_sockaddr_un(address) = Primitive.socket_unix_path(Primitive.socket_checked_bytes(address, "AF_UNIX", AF_UNIX))

    def gethostname = Primitive.socket_host_name

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      looks_up_names = Primitive.socket_looks_up_names(reverse_lookup, !BasicSocket.do_not_reverse_lookup)
      Primitive.socket_resolve(host, service, family, type, protocol, flags).map do |address, *numbers, canonical_name|
        parts = Primitive.socket_address_parts(address, looks_up_names)
        parts[2] = canonical_name if canonical_name
        parts + numbers
      end
    end

    def getnameinfo(address, flags = nil)
      flags = flags.nil? ? 0 : Primitive.to_long(flags)
      bytes = Primitive.is_a(address, Addrinfo) ? address.to_sockaddr : Primitive.try_to_str(address)
      parts = bytes ? nil : Primitive.try_to_ary(address) || Primitive.raise(TypeError, "expecting String or Array")
      Primitive.socket_find_names(bytes || Primitive.socket_address_from_parts(parts, flags), flags)
    end

    def gethostbyname(host)
      Primitive.socket_deprecate("Socket.gethostbyname", "Addrinfo.getaddrinfo")
      Primitive.socket_host_entry(host) { |address| Primitive.socket_raw_host(address) }
    end

    def gethostbyaddr(address, family = nil)
      Primitive.socket_deprecate("Socket.gethostbyaddr", "Addrinfo#getnameinfo")
      address = Primitive.to_str(address)
      family = Primitive.socket_family(family || (address.bytesize == 16 ? AF_INET6 : AF_INET))
      name, *aliases = Primitive.socket_find_host_names(address, family) || Primitive.raise(SocketError, "host not found")
      [name, aliases, family, address.b]
    end

    def getservbyname(name, protocol = nil)
      name = Primitive.to_str(name)
      Primitive.socket_find_service(name, protocol ||= "tcp")&.last || Integer(name, exception: false) or
        Primitive.raise SocketError, "no such service #{name}/#{protocol}"
    end

    def getservbyport(port, protocol = nil)
      port = Primitive.to_long(port)
      Primitive.raise RangeError, "integer #{port} too #{port < 0 ? 'small' : 'big'} to convert into `int16_t'" unless port.between?(0, 0xffff)
      Primitive.socket_find_service(port, protocol ||= "tcp")&.first or Primitive.raise SocketError, "no such service for port #{port}/#{protocol}"
    end

    def getifaddrs = Primitive.socket_interfaces.map { |entry| Primitive.allocate(Ifaddr).tap { |interface| Primitive.set_field(interface, :entry, entry) } }
    def ip_address_list = getifaddrs.filter_map { |interface| interface.addr if interface.addr&.ip? && interface.flags & IFF_UP != 0 }
  end

  def initialize(family, type = :STREAM, protocol = nil)
    Primitive.socket_create(self, Primitive.socket_family(family), Primitive.socket_type(type), protocol || 0)
  end

  def bind(address) = Primitive.socket_check(Primitive.socket_bind(self, address = Primitive.socket_bytes_of(address)), "bind", address)
  def connect(address) = Primitive.socket_check(Primitive.socket_connect(self, address = Primitive.socket_bytes_of(address)), "connect", address)
  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def accept = Primitive.socket_accept_with_address(nil)
  def sysaccept = Primitive.socket_accept(self, nil) { |descriptor, address| [descriptor, Primitive.socket_addrinfo(self, address)] }
  def recvfrom(length, flags = nil, buffer = nil) = Primitive.socket_receive_from(length, flags, buffer, nil) { |address| Primitive.socket_addrinfo(self, address) }

  private

  def __accept_nonblock(exception) = Primitive.socket_accept_with_address(!!exception)

  def __recvfrom_nonblock(length, flags, buffer, exception)
    Primitive.socket_receive_from(length, flags, buffer, !!exception) { |address| Primitive.socket_addrinfo(self, address) }
  end

  def __connect_nonblock(address, exception)
    address = Primitive.socket_bytes_of(address)
    Primitive.socket_make_nonblocking(self)
    error = Primitive.socket_start_connecting(self, address)
    return exception ? Primitive.raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable if error == Errno::EINPROGRESS::Errno

    error == Errno::EISCONN::Errno && !exception ? 0 : Primitive.socket_check(error, "connect", address)
  end

  # One address of a network interface.
  class Ifaddr
    Primitive.adopt def ifaddr_addrinfo(address) = address && Primitive.addrinfo_create(address, Primitive.socket_family_of(address), 0, 0)

    singleton_class.undef_method :new

    def name = @entry[0].dup
    def ifindex = @entry[1]
    def flags = @entry[2]
    def addr = Primitive.ifaddr_addrinfo(@entry[3])
    def netmask = Primitive.ifaddr_addrinfo(@entry[4])
    def broadaddr = (Primitive.ifaddr_addrinfo(@entry[5]) if flags & IFF_BROADCAST != 0)
    def dstaddr = (Primitive.ifaddr_addrinfo(@entry[5]) if flags & IFF_POINTOPOINT != 0)

    def inspect
      named, unnamed = Array.new(flags.bit_length) { |bit| flags & (1 << bit) }.reject(&:zero?).partition { |bit| Primitive.socket_name("IFF_", bit) }
      states = [*named.map { |bit| Primitive.socket_name("IFF_", bit).delete_prefix("IFF_") }, *(format("0x%x", unnamed.sum) if unnamed.any?)]
      addresses = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr, "dstaddr=" => dstaddr }.compact
      "#<#{[self.class, name, *(states.join(',') if states.any?), *addresses.map { |label, address| label + address.inspect_sockaddr }].join(' ')}>"
    end
  end
end
