# frozen_string_literal: true

class Socket
  # What `getsockopt` gives and `setsockopt` takes.
  class Option
    Primitive.adopt def option_check(name, level, number, family = @family)
      Primitive.raise TypeError, "#{name} socket option expected" unless @level == level && @number == number && @family == family
    end

    # Nil if the data is not as the option's should be.
    Primitive.adopt def option_describe_data
      size = @data.bytesize
      case (@number if @level == SOL_SOCKET)
      when SO_LINGER then @data.unpack("ii").then { |state, seconds| "#{%w[off on][state] || "on(#{state})"} #{seconds}sec" } if size == 8
      when SO_RCVTIMEO, SO_SNDTIMEO then format("%d.%06dsec", *@data.unpack("q2")) if size == 16
      when SO_PEERCRED then format("pid=%d euid=%d egid=%d (ucred)", *@data.unpack("iII")) if size == 12
      when SO_TYPE then Primitive.socket_name("SOCK_", int) || int if size == 4
      when SO_ERROR then "#{SystemCallError.new(nil, int).message} (#{int})" if size == 4
      else int if size == 4 && Primitive.socket_naming(@family, @level, false)
      end
    end

    class << self
      def int(family, level, name, number) = new(family, level, name, [Primitive.to_long(number)].pack("i"))
      def byte(family, level, name, number) = new(family, level, name, [Primitive.to_long(number)].pack("C"))
      def bool(family, level, name, state) = int(family, level, name, state ? 1 : 0)
      def ipv4_multicast_loop(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_LOOP, number)
      def ipv4_multicast_ttl(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_TTL, number)

      def linger(state, seconds)
        state = state ? 1 : 0 unless Primitive.is_a(state, Integer)
        new(AF_UNSPEC, SOL_SOCKET, SO_LINGER, [state, Primitive.to_long(seconds)].pack("ii"))
      end
    end

    def initialize(family, level, name, data)
      @family = Primitive.socket_family(family)
      @level = Primitive.socket_level(@family, level)
      @number = Primitive.socket_option(@family, @level, name, false)
      @data = Primitive.to_str(data)
    end

    def family = @family
    def level = @level
    def optname = @number
    def data = @data
    alias to_s data

    def unpack(format) = @data.unpack(format)
    def int = Primitive.socket_unpack_exactly(@data, "i", 4, "int")
    def byte = Primitive.socket_unpack_exactly(@data, "C", 1, "char")
    def bool = (@data.bytesize == 1 ? byte : int) != 0
    def ipv4_multicast_loop = Primitive.option_check(:ipv4_multicast_loop, IPPROTO_IP, IP_MULTICAST_LOOP, AF_INET) || int
    def ipv4_multicast_ttl = Primitive.option_check(:ipv4_multicast_ttl, IPPROTO_IP, IP_MULTICAST_TTL, AF_INET) || int
    def inspect = "#<#{self.class}: #{Primitive.socket_describe(@family, @level, @number, false)} #{Primitive.option_describe_data || @data.dump}>"

    def linger
      Primitive.option_check(:linger, SOL_SOCKET, SO_LINGER)
      state, seconds = Primitive.socket_unpack_exactly(@data, "a8", 8, "struct linger").unpack("ii")
      [state.between?(0, 1) ? state == 1 : state, seconds]
    end
  end
end
