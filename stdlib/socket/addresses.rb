# frozen_string_literal: true

# What all the classes ask of addresses and of the names of constants.
class SocketError < StandardError; end

class Socket
  class ResolutionError < SocketError
    def error_code = @error_code
  end

  NUMBERS = Constants.constants.to_h { |name| [name.name, Constants.const_get(name)] }.freeze
  UNIX_PATH_MAX = 108
  # By protocol level: the prefix of its options, and how errors name it.
  LEVELS = { IPPROTO_IP => %w[IP_ IP], IPPROTO_IPV6 => %w[IPV6_ IPv6], IPPROTO_TCP => %w[TCP_ TCP], IPPROTO_UDP => %w[UDP_ UDP] }.freeze
  OLDER_NAMES = %w[AF_LOCAL PF_LOCAL AF_ROUTE PF_ROUTE IPPROTO_HOPOPTS SO_GET_FILTER].freeze
  private_constant :NUMBERS, :UNIX_PATH_MAX, :LEVELS, :OLDER_NAMES

  # A number, or the name of a constant with or without one of the prefixes.
  Primitive.adopt def socket_number(value, kind, *prefixes)
    return value if Primitive.is_a(value, Integer)

    name = Primitive.is_a(value, Symbol) ? value.name : Primitive.try_to_str(value)
    return Primitive.to_long(value) unless name

    prefixes.each do |prefix|
      number = NUMBERS[name.start_with?(prefix) ? name : prefix + name]
      return number if number
    end
    Primitive.raise SocketError, "unknown #{kind}: #{name}"
  end

  Primitive.adopt def socket_family(value) = Primitive.socket_number(value, "socket domain", "AF_", "PF_")
  Primitive.adopt def socket_type(value) = Primitive.socket_number(value, "socket type", "SOCK_")
  Primitive.adopt def socket_is_ip(family) = family == AF_INET || family == AF_INET6

  Primitive.adopt def socket_level(family, level)
    return SOL_SOCKET if [:SOCKET, :SOL_SOCKET, "SOCKET", "SOL_SOCKET"].include?(level)

    Primitive.socket_number(level, "protocol level", *(%w[IPPROTO_ SOL_] if Primitive.socket_is_ip(family)))
  end

  # Of an option, or with `is_control` of a control message. Nil where the level has no names.
  Primitive.adopt def socket_naming(family, level, is_control)
    return is_control ? ["SCM_", "UNIX"] : ["SO_", "socket"] if level == SOL_SOCKET

    LEVELS[level] if Primitive.socket_is_ip(family)
  end

  Primitive.adopt def socket_option(family, level, name, is_control)
    prefix, title = Primitive.socket_naming(family, level, is_control)
    return Primitive.to_long(name) unless prefix

    Primitive.socket_number(name, "#{title} #{is_control ? 'control message' : 'level option name'}", prefix)
  end

  # Nil if no constant with that prefix has the number.
  Primitive.adopt def socket_name(prefix, number)
    NUMBERS.each_pair do |name, value|
      next unless value == number && name.start_with?(prefix) && !OLDER_NAMES.include?(name)
      return name unless name.start_with?("IP_PMTUDISC_", "IP_DEFAULT_", "IP_MAX_")
    end
    nil
  end

  # As `inspect` shows an option or a control message: "INET TCP NODELAY".
  Primitive.adopt def socket_describe(family, level, number, is_control)
    prefix, = Primitive.socket_naming(family, level, is_control)
    level_name = level == SOL_SOCKET ? "SOCKET" : Primitive.socket_is_ip(family) && Primitive.socket_name("IPPROTO_", level)&.delete_prefix("IPPROTO_")
    [Primitive.socket_name("AF_", family)&.delete_prefix("AF_") || "family:#{family}",
     level_name || "#{'cmsg_' if is_control}level:#{level}",
     (prefix && Primitive.socket_name(prefix, number)&.delete_prefix(prefix)) || "#{is_control ? 'cmsg_type' : 'optname'}:#{number}"].join(" ")
  end

  Primitive.adopt def socket_unpack_exactly(data, format, size, type)
    return data.unpack1(format) if data.bytesize == size

    Primitive.raise TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{data.bytesize}"
  end

  Primitive.adopt def socket_family_of(address) = address.unpack1("S") || AF_UNSPEC
  Primitive.adopt def socket_bytes_of(address) = Primitive.is_a(address, Addrinfo) ? address.to_sockaddr : Primitive.to_str(address)
  Primitive.adopt def socket_numeric_host(address) = Primitive.socket_find_names(address, NI_NUMERICHOST | NI_NUMERICSERV)[0]
  Primitive.adopt def socket_port(address) = address.unpack1("x2n")
  Primitive.adopt def socket_raw_host(address) = Primitive.socket_family_of(address) == AF_INET ? address.byteslice(4, 4) : address.byteslice(8, 16)

  # An abstract address, which starts with a NUL, is as long as its name.
  Primitive.adopt def socket_pack_unix(path)
    path = Primitive.to_str(path)
    if path.bytesize > UNIX_PATH_MAX
      Primitive.raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{UNIX_PATH_MAX} bytes max)"
    end
    [AF_UNIX, path].pack(path.empty? || path.getbyte(0) == 0 ? "Sa*" : "Sa#{UNIX_PATH_MAX}")
  end

  Primitive.adopt def socket_unix_path(address) = address.unpack1(address.getbyte(2) == 0 ? "x2a*" : "x2Z*").then { |path| path.count("\0") == path.size ? path.clear : path }

  Primitive.adopt def socket_host_text(host)
    return [host].pack("N").bytes.join(".") if Primitive.is_a(host, Integer)

    case (host = Primitive.to_str(host))
    when "", "<any>" then "0.0.0.0"
    when "<broadcast>" then "255.255.255.255"
    else host
    end
  end

  # Each entry is `[address, family, type, protocol, canonical name]`.
  Primitive.adopt def socket_resolve(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout = nil)
    host = Primitive.socket_host_text(host) unless host.nil?
    service = Primitive.is_a(service, Integer) ? service.to_s : Primitive.to_str(service) unless service.nil?
    hints = [family.nil? ? 0 : Primitive.socket_family(family), type.nil? ? 0 : Primitive.socket_type(type), protocol || 0]
    flags = flags.nil? ? 0 : Primitive.to_long(flags)
    scheduler = Fiber.current_scheduler
    if host && flags & AI_NUMERICHOST == 0 && Primitive.responds_to(scheduler, :address_resolve)
      return Primitive.socket_resolve_by_scheduler(scheduler, host, service, hints, flags)
    end

    Primitive.socket_find_addresses(*hints, flags, timeout, host, service) or
      Primitive.raise IO::TimeoutError, "user specified timeout for #{host}:#{service}"
  end

  Primitive.adopt def socket_resolve_by_scheduler(scheduler, host, service, hints, flags)
    numerically = lambda do |number|
      Primitive.socket_find_addresses(*hints, flags | AI_NUMERICHOST, nil, number, service)
    rescue ResolutionError
      []
    end
    entries = numerically.call(host)
    entries = Array(scheduler.address_resolve(host)).flat_map(&numerically) if entries.empty?
    entries.empty? ? Primitive.socket_fail_lookup(EAI_NONAME) : entries
  end

  Primitive.adopt def socket_looks_up_names(wish, default)
    return default if wish.nil?
    return true if wish == true || wish == :hostname
    return false if wish == false || wish == :numeric

    Primitive.raise TypeError, "wrong argument type #{wish.class} (expected Symbol)" unless Primitive.is_a(wish, Symbol)
    Primitive.raise ArgumentError, "invalid reverse_lookup flag: #{wish.inspect}"
  end

  # `["AF_INET", port, name, number]`
  Primitive.adopt def socket_address_parts(address, looks_up_name)
    family = Primitive.socket_family_of(address)
    number = Primitive.socket_numeric_host(address)
    name = begin
      Primitive.socket_find_names(address, NI_NUMERICSERV)[0] if looks_up_name
    rescue ResolutionError
      nil
    end
    [family == AF_INET ? +"AF_INET" : +"AF_INET6", Primitive.socket_port(address), name || number.dup, number]
  end

  # `[name, aliases, family, addresses…]`, with each address as the block gives it.
  Primitive.adopt def socket_host_entry(host)
    entries = Primitive.socket_resolve(host, nil, nil, SOCK_STREAM, nil, AI_CANONNAME)
    family = entries[0][1]
    [entries[0][4] || Primitive.socket_host_text(host), [], family, *entries.filter_map { |entry| yield entry[0] if entry[1] == family }]
  end

  Primitive.adopt def socket_fail(number, detail) = Primitive.raise(SystemCallError.new(detail, number))

  Primitive.adopt def socket_deprecate(old, new)
    Primitive.warn("#{old} is deprecated; use #{new} instead.")
  end
end
