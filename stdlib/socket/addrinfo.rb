# frozen_string_literal: true

# A socket address, with the family, type and protocol of the socket that it is for.
class Addrinfo
  Primitive.adopt def addrinfo_fill(info, address, family, type, protocol, canonical_name = nil, given_name = nil)
    Primitive.set_field(info, :address, address.b.freeze)
    Primitive.set_field(info, :family, family)
    Primitive.set_field(info, :type, type)
    Primitive.set_field(info, :protocol, protocol)
    Primitive.set_field(info, :canonical_name, canonical_name&.freeze)
    Primitive.set_field(info, :given_name, given_name)
    info
  end

  Primitive.adopt def addrinfo_create(*parts) = Primitive.addrinfo_fill(Primitive.allocate(Addrinfo), *parts)
  Primitive.adopt def addrinfo_address = @address || Primitive.raise(TypeError, "uninitialized socket address")

  # The host and service as they were asked for, unless the address itself says as much.
  Primitive.adopt def addrinfo_given_name(host, service, address)
    host = nil if !Primitive.is_a(host, String) || host == Primitive.socket_numeric_host(address)
    service = nil unless Primitive.is_a(service, String) || (Primitive.is_a(service, Integer) && service != 0)
    service = nil if service.to_s == Primitive.socket_port(address).to_s
    "#{host}#{":#{service}" if service}".freeze if host || service
  end

  Primitive.adopt def addrinfo_resolve(host, service, *hints)
    entries = Primitive.socket_resolve(host, service, *hints)
    given_name = Primitive.addrinfo_given_name(host, service, entries[0][0])
    entries.map { |entry| Primitive.addrinfo_create(*entry, given_name) }
  end

  # Of `["AF_INET", port, name, number]` or `["AF_UNIX", path]`.
  Primitive.adopt def addrinfo_from_parts(parts, family, type, protocol)
    own_family = Primitive.socket_number(Primitive.to_str(parts[0]), "address family", "AF_", "PF_")
    if own_family == Socket::AF_UNIX
      return Primitive.addrinfo_fill(self, Primitive.socket_pack_unix(parts[1]), own_family, Socket::SOCK_STREAM, 0)
    end

    Primitive.raise SocketError, "unexpected address family" unless Primitive.socket_is_ip(own_family)
    port = Primitive.to_long(parts[1])
    name = parts[2] && Primitive.to_str(parts[2])
    family = own_family if family == Socket::PF_UNSPEC
    flags = Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV
    hints = type == Socket::SOCK_RAW ? [Socket::SOCK_DGRAM, 0] : [type == 0 ? Socket::SOCK_DGRAM : type, protocol] # A raw socket has no ports.
    address, = Primitive.socket_resolve(Primitive.to_str(parts[3]), port, family, *hints, flags)[0]
    Primitive.addrinfo_fill(self, address, family, type, protocol, nil, Primitive.addrinfo_given_name(name, port, address))
  end

  Primitive.adopt def addrinfo_ipv4_bytes = (@address.byteslice(4, 4).bytes if ipv4?)
  Primitive.adopt def addrinfo_ipv6_words = (@address.byteslice(8, 16).unpack("n8") if ipv6? && @address.bytesize >= 24)
  Primitive.adopt def addrinfo_ipv6_prefix(mask, wanted) = (words = Primitive.addrinfo_ipv6_words) ? words[0] & mask == wanted : false
  Primitive.adopt def addrinfo_check_ip = ip? || Primitive.raise(SocketError, "need IPv4 or IPv6 address")

  Primitive.adopt def addrinfo_describe_unix(path)
    return +"empty-path-AF_UNIX-sockaddr" if path.empty?
    return "UNIX:#{path.unpack1('H*').scan(/../).join(':')}" unless path.match?(/\A[!-~]+\z/n)

    path.start_with?("/") ? path : "UNIX #{path}"
  end

  Primitive.adopt def addrinfo_describe_packet(address)
    protocol, index, hardware, kind, size = address.unpack("x2niSCC")
    kind = %w[HOST BROADCAST MULTICAST OTHERHOST OUTGOING LOOPBACK][kind] || "pkttype=#{kind}"
    number = address.byteslice(12, size).bytes.map { |byte| format("%02x", byte) }.join(":")
    "PACKET[protocol=#{protocol} #{Primitive.socket_interface_name(index)} hatype=#{hardware} #{kind}#{" hwaddr=#{number}" if size > 0}]"
  end

  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      Primitive.addrinfo_resolve(host, service, family, type, protocol, flags, timeout)
    end

    def tcp(host, port) = Primitive.addrinfo_resolve(host, port, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = Primitive.addrinfo_resolve(host, port, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP)[0]

    def ip(host)
      address, family = Primitive.socket_resolve(host, nil, nil, Socket::SOCK_DGRAM)[0]
      Primitive.addrinfo_create(address, family, 0, 0, nil, Primitive.addrinfo_given_name(host, nil, address))
    end

    def unix(path, type = nil)
      Primitive.addrinfo_create(Primitive.socket_pack_unix(path), Socket::PF_UNIX, Primitive.socket_type(type || Socket::SOCK_STREAM), 0)
    end
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    Primitive.raise TypeError, "already initialized socket address" if @address
    family = family.nil? ? Socket::PF_UNSPEC : Primitive.socket_family(family)
    type = type.nil? ? 0 : Primitive.socket_type(type)
    protocol = protocol.nil? ? 0 : Primitive.to_long(protocol)
    parts = Primitive.try_to_ary(address)
    return Primitive.addrinfo_from_parts(parts, family, type, protocol) if parts

    Primitive.addrinfo_fill(self, Primitive.to_str(address), family, type, protocol)
  end

  def to_sockaddr = Primitive.addrinfo_address.dup
  alias to_s to_sockaddr

  def afamily = Primitive.socket_family_of(Primitive.addrinfo_address)
  def pfamily = Primitive.addrinfo_address && @family
  def socktype = Primitive.addrinfo_address && @type
  def protocol = Primitive.addrinfo_address && @protocol
  def canonname = Primitive.addrinfo_address && @canonical_name

  def ip? = Primitive.socket_is_ip(afamily)
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX

  def ip_address = Primitive.addrinfo_check_ip && Primitive.socket_numeric_host(@address)
  def ip_port = Primitive.addrinfo_check_ip && Primitive.socket_port(@address)
  def ip_unpack = [ip_address, ip_port]
  def unix_path = unix? ? Primitive.socket_unix_path(@address) : Primitive.raise(SocketError, "need AF_UNIX address")

  def getnameinfo(flags = nil)
    flags = (flags.nil? ? 0 : Primitive.to_long(flags)) | (socktype == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0)
    Primitive.socket_find_names(@address, flags)
  end

  def ipv4_loopback? = (Primitive.addrinfo_ipv4_bytes in [127, *])
  def ipv4_multicast? = (Primitive.addrinfo_ipv4_bytes in [224..239, *])
  def ipv4_private? = (Primitive.addrinfo_ipv4_bytes in [10, *] | [172, 16..31, *] | [192, 168, *])

  def ipv6_unspecified? = (Primitive.addrinfo_ipv6_words in [0, 0, 0, 0, 0, 0, 0, 0])
  def ipv6_loopback? = (Primitive.addrinfo_ipv6_words in [0, 0, 0, 0, 0, 0, 0, 1])
  def ipv6_v4mapped? = (Primitive.addrinfo_ipv6_words in [0, 0, 0, 0, 0, 0xffff, *])
  def ipv6_v4compat? = (Primitive.addrinfo_ipv6_words in [0, 0, 0, 0, 0, 0, *]) && !ipv6_unspecified? && !ipv6_loopback?
  def ipv6_linklocal? = Primitive.addrinfo_ipv6_prefix(0xffc0, 0xfe80)
  def ipv6_sitelocal? = Primitive.addrinfo_ipv6_prefix(0xffc0, 0xfec0)
  def ipv6_unique_local? = Primitive.addrinfo_ipv6_prefix(0xfe00, 0xfc00)
  def ipv6_multicast? = Primitive.addrinfo_ipv6_prefix(0xff00, 0xff00)
  def ipv6_mc_nodelocal? = Primitive.addrinfo_ipv6_prefix(0xff0f, 0xff01)
  def ipv6_mc_linklocal? = Primitive.addrinfo_ipv6_prefix(0xff0f, 0xff02)
  def ipv6_mc_sitelocal? = Primitive.addrinfo_ipv6_prefix(0xff0f, 0xff05)
  def ipv6_mc_orglocal? = Primitive.addrinfo_ipv6_prefix(0xff0f, 0xff08)
  def ipv6_mc_global? = Primitive.addrinfo_ipv6_prefix(0xff0f, 0xff0e)

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Primitive.addrinfo_create([Socket::AF_INET, @address.byteslice(20, 4)].pack("Sx2a4x8"), Socket::PF_INET, @type, @protocol)
  end

  def inspect_sockaddr
    size = Primitive.addrinfo_address.bytesize
    return size == 0 ? +"empty-sockaddr" : +"too-short-sockaddr" if size < 2
    return Primitive.addrinfo_describe_unix(unix_path) if unix?
    return Primitive.addrinfo_describe_packet(@address) if afamily == Socket::AF_PACKET && size >= 12
    return +"UNSPEC" if afamily == Socket::AF_UNSPEC

    name = Primitive.socket_name("AF_", afamily)
    return name ? "#{name} address format unknown" : "unknown address family #{afamily}" unless ip?
    return "too-short-#{name}-sockaddr #{size} bytes" if size < (ipv4? ? 16 : 28)
    return ip_address if ip_port == 0

    ipv4? ? "#{ip_address}:#{ip_port}" : "[#{ip_address}]:#{ip_port}"
  end

  def inspect
    words = [inspect_sockaddr]
    words << (Primitive.socket_name("PF_", @family) || "PF_(#{@family})") if @family != 0 && @family != afamily
    is_ip = Primitive.socket_is_ip(@family)
    if is_ip && @type == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(@protocol) then words << "TCP"
    elsif is_ip && @type == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(@protocol) then words << "UDP"
    else
      words << (Primitive.socket_name("SOCK_", @type) || "SOCK_#{@type}") if @type != 0
      protocol = is_ip && Primitive.socket_name("IPPROTO_", @protocol)&.delete_prefix("IPPROTO_")
      words << (protocol || "UNKNOWN_PROTOCOL(#{@protocol})") if @protocol != 0
    end
    "#<#{self.class}: #{[*words, *@canonical_name, *("(#{@given_name})" if @given_name)].join(' ')}>"
  end

  # By names, since the numbers differ between systems.
  def marshal_dump
    named = ->(prefix, number) { Primitive.socket_name(prefix, number) or Primitive.raise SocketError, "unknown #{prefix} number: #{number}" }
    [named.call("AF_", afamily), unix? ? unix_path : [ip_address, ip_port.to_s], named.call("PF_", @family),
     @type == 0 ? 0 : named.call("SOCK_", @type), @protocol == 0 ? 0 : named.call("IPPROTO_", @protocol), @canonical_name, @given_name]
  end

  def marshal_load(parts)
    Primitive.raise TypeError, "already initialized socket address" if @address
    parts = Primitive.to_ary(parts)
    Primitive.raise TypeError, "too few elements (#{parts.size} for 7)" if parts.size < 7
    own_family, place, family, type, protocol, canonical_name, given_name = parts
    is_unix = Primitive.socket_family(own_family) == Socket::AF_UNIX
    host, port = Primitive.to_ary(place) unless is_unix
    address = is_unix ? Primitive.socket_pack_unix(place) : Primitive.socket_resolve(host, port, own_family, nil, nil, Socket::AI_NUMERICHOST)[0][0]
    Primitive.addrinfo_fill(self, address, Primitive.socket_family(family), Primitive.socket_type(type),
                            Primitive.socket_number(protocol, "protocol", "IPPROTO_"), canonical_name, given_name)
  end
end
