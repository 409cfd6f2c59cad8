# frozen_string_literal: true

class Socket
  # A control message, which `sendmsg` and `recvmsg` pass beside the data.
  class AncillaryData
    Primitive.adopt def control_is(level, type, size = @data.bytesize) = @level == level && @type == type && @data.bytesize == size
    Primitive.adopt def control_expected(name) = Primitive.raise(TypeError, "#{name} ancillary data expected")

    Primitive.adopt def control_raw_host(address, family, size, name)
      bytes = Primitive.socket_bytes_of(address)
      Primitive.raise ArgumentError, "addr size different to #{name} sockaddr" if bytes.bytesize != size
      Primitive.raise ArgumentError, "addr is not #{name} sockaddr" if Primitive.socket_family_of(bytes) != family
      Primitive.socket_raw_host(bytes)
    end

    # Nil if it has no form of its own.
    Primitive.adopt def control_describe_data
      if Primitive.control_is(SOL_SOCKET, SCM_RIGHTS) then @data.unpack("i*").join(" ")
      elsif Primitive.control_is(SOL_SOCKET, SCM_CREDENTIALS, 12) then format("pid=%d uid=%d gid=%d (ucred)", *@data.unpack("iII"))
      elsif Primitive.control_is(SOL_SOCKET, SCM_TIMESTAMP, 16) then timestamp.strftime("%F %T.%6N")
      elsif Primitive.control_is(SOL_SOCKET, SCM_TIMESTAMPNS, 16) then timestamp.strftime("%F %T.%9N")
      elsif Primitive.control_is(IPPROTO_IPV6, IPV6_HOPLIMIT, 4) then int
      elsif Primitive.control_is(IPPROTO_IPV6, IPV6_PKTINFO, 20) then "#{ipv6_pktinfo_addr.ip_address} #{Primitive.socket_interface_name(ipv6_pktinfo_ifindex)}"
      elsif Primitive.control_is(IPPROTO_IP, IP_PKTINFO, 12)
        address, index, local = ip_pktinfo
        "#{address.ip_address} #{Primitive.socket_interface_name(index)} spec_dst:#{local.ip_address}"
      end
    end

    class << self
      def int(family, level, type, number) = new(family, level, type, [Primitive.to_long(number)].pack("i"))

      def unix_rights(*streams)
        Primitive.raise TypeError, "IO expected" unless streams.all?(IO)
        control = new(AF_UNIX, SOL_SOCKET, SCM_RIGHTS, streams.map(&:fileno).pack("i*"))
        Primitive.set_field(control, :rights, streams.freeze)
        control
      end

      def ip_pktinfo(address, index, local = address)
        hosts = [local, address].map { |host| Primitive.control_raw_host(host, AF_INET, 16, "AF_INET") }
        new(AF_INET, IPPROTO_IP, IP_PKTINFO, [Primitive.to_long(index), *hosts].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, index)
        new(AF_INET6, IPPROTO_IPV6, IPV6_PKTINFO, [Primitive.control_raw_host(address, AF_INET6, 28, "AF_INET6"), Primitive.to_long(index)].pack("a16I"))
      end
    end

    def initialize(family, level, type, data)
      @family = Primitive.socket_family(family)
      @level = Primitive.socket_level(@family, level)
      @type = Primitive.socket_option(@family, @level, type, true)
      @data = Primitive.to_str(data)
    end

    def family = @family
    def level = @level
    def type = @type
    def data = @data
    def int = Primitive.socket_unpack_exactly(@data, "i", 4, "int")
    def unix_rights = Primitive.control_is(SOL_SOCKET, SCM_RIGHTS) ? @rights : Primitive.control_expected("SCM_RIGHTS")
    def inspect = "#<#{self.class}: #{Primitive.socket_describe(@family, @level, @type, true)} #{Primitive.control_describe_data || @data.dump}>"

    def cmsg_is?(level, type)
      level = Primitive.socket_level(@family, level)
      Primitive.control_is(level, Primitive.socket_option(@family, level, type, true))
    end

    def timestamp
      unit = { SCM_TIMESTAMP => :usec, SCM_TIMESTAMPNS => :nsec }[@type]
      unit && Primitive.control_is(SOL_SOCKET, @type, 16) ? Time.at(*@data.unpack("q2"), unit) : Primitive.control_expected("timestamp")
    end

    def ip_pktinfo
      Primitive.control_expected("IP_PKTINFO") unless Primitive.control_is(IPPROTO_IP, IP_PKTINFO, 12)
      index, *hosts = @data.unpack("Ia4a4")
      local, address = hosts.map { |host| Primitive.addrinfo_create([AF_INET, host].pack("Sx2a4x8"), PF_INET, 0, 0) }
      [address, index, local]
    end

    def ipv6_pktinfo
      Primitive.control_expected("IPV6_PKTINFO") unless Primitive.control_is(IPPROTO_IPV6, IPV6_PKTINFO, 20)
      host, index = @data.unpack("a16I")
      scope = host.unpack1("n") & 0xffc0 == 0xfe80 ? index : 0
      [Primitive.addrinfo_create([AF_INET6, host, scope].pack("Sx6a16I"), PF_INET6, 0, 0), index]
    end

    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]
  end
end
