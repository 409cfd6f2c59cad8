# frozen_string_literal: true

class IO
  # @size bytes of @storage, from @start. A slice of memory that another buffer owns has that one as its @source.
  class Buffer
    include Comparable

    class LockedError < RuntimeError; end
    class AllocationError < RuntimeError; end
    class AccessError < RuntimeError; end
    class InvalidatedError < RuntimeError; end
    class MaskError < ArgumentError; end

    EXTERNAL = 1
    INTERNAL = 2
    MAPPED = 4
    SHARED = 8
    LOCKED = 32
    PRIVATE = 64
    READONLY = 128
    LITTLE_ENDIAN = 4
    BIG_ENDIAN = 8
    HOST_ENDIAN = [1].pack("S") == [1].pack("S<") ? LITTLE_ENDIAN : BIG_ENDIAN
    NETWORK_ENDIAN = BIG_ENDIAN
    PAGE_SIZE = Primitive.buffer_page_size
    DEFAULT_SIZE = 16 * PAGE_SIZE

    FILE = 16
    FLAG_NAMES = { EXTERNAL:, INTERNAL:, MAPPED:, FILE:, SHARED:, LOCKED:, READONLY:, PRIVATE: }.freeze
    # Each type's size, and its directive for `pack`.
    TYPES = {
      U8: [1, "C"], S8: [1, "c"], u16: [2, "S<"], U16: [2, "S>"], s16: [2, "s<"], S16: [2, "s>"],
      u32: [4, "L<"], U32: [4, "L>"], s32: [4, "l<"], S32: [4, "l>"], u64: [8, "Q<"], U64: [8, "Q>"],
      s64: [8, "q<"], S64: [8, "q>"], f32: [4, "e"], F32: [4, "g"], f64: [8, "E"], F64: [8, "G"]
    }.freeze

    module Checks
      def self.count(value, name)
        Primitive.raise TypeError, "not an Integer" unless Primitive.is_a(value, Integer)
        Primitive.raise ArgumentError, "#{name} can't be negative!" if value < 0
        value
      end

      def self.type(name) = TYPES.fetch(name) { Primitive.raise ArgumentError, "Invalid type name!" }

      # Returns the length, which is all the rest if it is nil.
      def self.range(size, offset, length)
        count(offset, "Offset")
        Primitive.raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > size
        length = count(length || size - offset, "Length")
        Primitive.raise ArgumentError, "Specified offset+length is bigger than the buffer size!" if offset + length > size
        length
      end

      def self.mapped_size(file_size, size, offset)
        Primitive.raise ArgumentError, "Invalid negative or zero file size!" if file_size <= 0
        Primitive.raise ArgumentError, "Size can't be zero!" if size && count(size, "Size") == 0
        Primitive.raise ArgumentError, "Size can't be larger than file size!" if size && size > file_size
        Primitive.raise ArgumentError, "Offset too large!" if count(offset, "Offset") + (size || 1) > file_size
        size || file_size - offset
      end
    end
    private_constant :FILE, :FLAG_NAMES, :TYPES, :Checks

    class << self
      def for(string)
        string = Primitive.to_str(string)
        return allocate.__send__(:adopt, string.dup.freeze, 0, string.bytesize, EXTERNAL | READONLY) unless block_given?

        buffer = allocate.__send__(:adopt, string, 0, string.bytesize, EXTERNAL | (string.frozen? ? READONLY : 0))
        begin
          Primitive.buffer_with_locked(string) { yield buffer }
        ensure
          buffer.free
        end
      end

      def string(length)
        length = Primitive.to_long(length)
        Primitive.raise ArgumentError, "negative string size (or size too big)" if length < 0
        Primitive.raise LocalJumpError, "no block given" unless block_given?
        ("\0".b * length).tap { |text| self.for(text) { |buffer| yield buffer } }
      end

      def map(file, size = nil, offset = 0, flags = 0)
        offset = Primitive.to_long(offset)
        size = Checks.mapped_size(file.size, size, offset)
        is_shared = flags.nobits?(PRIVATE)
        storage = Primitive.buffer_map(size, is_shared, flags.nobits?(READONLY), file, offset)
        allocate.__send__(:adopt, storage, 0, size, MAPPED | FILE | (flags & READONLY) | (is_shared ? EXTERNAL | SHARED : PRIVATE))
      end

      def size_of(types) = Primitive.is_a(types, Array) ? types.sum { |type| size_of(type) } : Checks.type(types)[0]
    end

    def initialize(size = DEFAULT_SIZE, flags = Checks.count(size, "Size") < PAGE_SIZE ? INTERNAL : MAPPED)
      Checks.count(flags, "Flags")
      adopt(nil, 0, 0, 0)
      return if Checks.count(size, "Size") == 0

      Primitive.raise AllocationError, "Could not allocate buffer!" if flags.nobits?(INTERNAL | MAPPED)
      adopt(flags.anybits?(INTERNAL) ? "\0".b * size : Primitive.buffer_map(size, flags.anybits?(SHARED), true), 0, size, flags)
    end

    def initialize_copy(other)
      initialize(other.size)
      copy(other)
    end

    def size = @size || 0
    def null? = @storage.nil?
    def empty? = size == 0
    def external? = flag?(EXTERNAL)
    def internal? = flag?(INTERNAL)
    def mapped? = flag?(MAPPED)
    def shared? = flag?(SHARED)
    def locked? = flag?(LOCKED)
    def private? = flag?(PRIVATE)
    def readonly? = flag?(READONLY)
    def valid? = @source.nil? || (Primitive.get_field(@source, :storage).equal?(@storage) && @start + @size <= @source.size)
    def <=>(other) = (size <=> other.size).nonzero? || get_string <=> other.get_string

    def locked
      Primitive.raise LockedError, "Buffer already locked!" if locked?
      begin
        @flags |= LOCKED
        yield self
      ensure
        @flags &= ~LOCKED
      end
    end

    def free
      Primitive.raise LockedError, "Buffer is locked!" if locked?
      Primitive.buffer_release(@storage) unless @source
      adopt(nil, 0, 0, 0)
    end

    def transfer
      Primitive.raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?
      self.class.allocate.__send__(:adopt, @storage, @start, @size, @flags, @source).tap { adopt(nil, 0, 0, 0) }
    end

    def slice(offset = 0, length = nil)
      length = Checks.range(size, offset, length)
      source = @source || (self if flag?(INTERNAL | MAPPED))
      self.class.allocate.__send__(:adopt, @storage, @start + offset, length, @flags & READONLY, source)
    end

    def resize(new_size)
      Checks.count(new_size, "Size")
      Primitive.raise LockedError, "Cannot resize locked buffer!" if locked?
      Primitive.raise AccessError, "Cannot resize external buffer!" if external?
      kept = get_string(0, [size, new_size].min)
      return adopt(@storage.replace(kept.ljust(new_size, "\0")), 0, new_size, @flags) if internal? && new_size > 0

      flags = mapped? ? [@flags] : []
      free
      initialize(new_size, *flags)
      Primitive.buffer_set(@storage, 0, kept) unless null?
      self
    end

    def get_string(offset = 0, length = nil, encoding = Encoding::BINARY)
      Primitive.buffer_get(readable, (@start || 0) + offset, Checks.range(size, offset, length)).force_encoding(encoding)
    end

    def set_string(string, offset = 0, length = nil, source_offset = 0)
      string = Primitive.to_str(string)
      storage = writable
      length = Checks.range(size, offset, length || string.bytesize - source_offset)
      Primitive.raise ArgumentError, "Specified source offset+length is bigger than the buffer size!" if Checks.count(source_offset, "Offset") + length > string.bytesize
      Primitive.buffer_set(storage, @start + offset, string.byteslice(source_offset, length))
      length
    end

    def copy(source, offset = 0, length = nil, source_offset = 0) = set_string(source.get_string(source_offset, length), offset)

    def clear(byte, offset = 0, length = nil)
      set_string([byte].pack("C") * Checks.range(size, offset, length), offset)
      self
    end

    def get_value(type, offset) = get_string(offset, extent(type, offset)).unpack1(TYPES[type][1])

    def set_value(type, offset, value)
      extent(type, offset)
      offset + set_string([value].pack(TYPES[type][1]), offset)
    end

    def get_values(types, offset) = types.map { |type| get_value(type, offset).tap { offset += TYPES[type][0] } }

    def set_values(types, offset, values)
      Primitive.raise ArgumentError, "Argument buffer_types and values should have equal length!" if types.size != values.size
      types.zip(values).inject(offset) { |position, (type, value)| set_value(type, position, value) }
    end

    def each(type, offset = 0, count = nil)
      return to_enum(:each, type, offset, count) unless block_given?

      width = Buffer.size_of(type)
      (count || (size - offset) / width).times { |index| yield offset + index * width, get_value(type, offset + index * width) }
      self
    end

    def values(type, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

    def each_byte(offset = 0, count = nil)
      block_given? ? each(:U8, offset, count) { |_, byte| yield byte } : to_enum(:each_byte, offset, count)
    end

    def and!(mask) = combine(:&, mask)
    def or!(mask) = combine(:|, mask)
    def xor!(mask) = combine(:^, mask)
    def not! = xor!(Buffer.for("\xff"))
    def &(other) = dup.and!(other)
    def |(other) = dup.or!(other)
    def ^(other) = dup.xor!(other)
    def ~ = dup.not!

    # These four move at least `length` bytes, and as many more as one system call does.
    def read(io, length = nil, offset = 0) = fill(io, nil, length, offset)
    def pread(io, from, length = nil, offset = 0) = fill(io, Primitive.to_long(from), length, offset)
    def write(io, length = nil, offset = 0) = drain(io, nil, length, offset)
    def pwrite(io, from, length = nil, offset = 0) = drain(io, Primitive.to_long(from), length, offset)

    def to_s
      words = FLAG_NAMES.select { |_, flag| flag?(flag) }.keys
      words.unshift(:NULL) if null?
      words << :STRING if external? && !mapped?
      words << :SLICE if !null? && !flag?(INTERNAL | MAPPED)
      words << :INVALID unless valid?
      ["#<#{self.class} #{format("0x%016x", null? ? 0 : Primitive.buffer_address(@storage) + @start)}+#{size}", *words].join(" ") << ">"
    end

    def hexdump(offset = 0, length = nil, width = 16)
      return if null? || !valid?

      Primitive.raise ArgumentError, "Width must be at least 1!" if Checks.count(width, "Width") < 1
      bytes = get_string.byteslice(offset, length || size) || ""
      0.step(bytes.size - 1, width).map do |start|
        row = bytes[start, width]
        format("0x%08x: %-*s%s", offset + start, width * 3, row.unpack1("H*").scan(/../).join(" "), row.tr("^ -~", "."))
      end.join("\n")
    end

    def inspect
      return to_s if null? || !valid?

      "#{self}\n#{hexdump(0, 512)}#{"\n(and #{size - 512} more bytes not printed)" if size > 512}"
    end

    private

    def adopt(storage, start, size, flags, source = nil)
      @storage = storage
      @start = start
      @size = size
      @flags = flags
      @source = source
      self
    end

    def flag?(flag) = (@flags || 0).anybits?(flag)
    def readable = valid? ? @storage || +"" : Primitive.raise(InvalidatedError, "Buffer has been invalidated!")
    def writable = readonly? || frozen? ? Primitive.raise(AccessError, "Buffer is not writable!") : readable

    def extent(type, offset)
      width = Buffer.size_of(type)
      return width if Checks.count(offset, "Offset") + width <= size

      Primitive.raise ArgumentError, "Type extends beyond end of buffer (offset=#{offset} > size=#{size})!"
    end

    def combine(operation, mask)
      Primitive.raise TypeError, "wrong argument type #{Primitive.type_name(mask)} (expected IO::Buffer)" unless Primitive.is_a(mask, Buffer)
      Primitive.raise MaskError, "Zero-length mask given!" if mask.empty?
      Primitive.buffer_combine(writable, @start, size, operation, mask.get_string)
      self
    end

    def fill(io, from, length, offset)
      length = Checks.range(size, offset, length)
      writable
      done = 0
      while Primitive.is_a(bytes = Primitive.buffer_read(io, size - offset - done, from && (from + done)), String)
        done += set_string(bytes, offset + done)
        return done if done >= length || bytes.empty?
      end
      bytes
    end

    def drain(io, from, length, offset)
      length = Checks.range(size, offset, length)
      done = 0
      while (count = Primitive.buffer_write(io, get_string(offset + done), from && (from + done))) >= 0
        return done if (done += count) >= length || count == 0
      end
      count
    end
  end
end
