# frozen_string_literal: true

class IO
  module WaitReadable; end
  module WaitWritable; end
  class EAGAINWaitReadable < Errno::EAGAIN; include WaitReadable; end
  class EAGAINWaitWritable < Errno::EAGAIN; include WaitWritable; end
  class EINPROGRESSWaitReadable < Errno::EINPROGRESS; include WaitReadable; end
  class EINPROGRESSWaitWritable < Errno::EINPROGRESS; include WaitWritable; end
  class TimeoutError < IOError; end
  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  module Support
    def self.close(io)
      io.close unless Primitive.responds_to(io, :closed?) && io.closed?
    rescue IOError => e
      Primitive.raise e unless e.message == "closed stream"
    end

    # As the methods that take a path, such as `IO.read`, open it.
    def self.open(path, mode, options)
      path = File.path(path)
      file = if options[:open_args]
               arguments = Primitive.to_ary(options[:open_args])
               Primitive.is_a(arguments[-1], Hash) ? File.new(path, *arguments[0...-1], **arguments[-1]) : File.new(path, *arguments)
             else
               File.new(path, options[:mode] ? nil : mode, **options)
             end
      begin
        yield file
      ensure
        file.close
      end
    end

    def self.write(path, text, offset, options, is_binary)
      Support.open(path, File::WRONLY | File::CREAT | (offset ? 0 : File::TRUNC), options) do |file|
        file.binmode if is_binary
        file.seek(offset) if offset
        file.write(text)
      end
    end

    # Yields something that has `method`, opening it first if it is a path.
    def self.as_stream(object, mode, *methods, &)
      return yield object if Primitive.is_a(object, IO)
      # A filter such as GzipReader has `to_io` too, but that would pass it by.
      return yield object if !Primitive.responds_to(object, :to_path) && methods.any? { |name| Primitive.responds_to(object, name) }
      return yield object.to_io if Primitive.responds_to(object, :to_io)

      Support.open(object, mode, {}, &)
    end

    def self.copy(source, destination, length, offset)
      reading = Primitive.responds_to(source, :readpartial) ? :readpartial : :read
      buffer = String.new
      copied = 0
      while length.nil? || copied < length
        size = length && length - copied < 65_536 ? length - copied : 65_536
        begin
          break unless offset ? source.pread(size, offset + copied, buffer) : source.__send__(reading, size, buffer)
        rescue EOFError
          break
        end
        copied += buffer.bytesize
        Primitive.is_a(destination, IO) ? Primitive.io_write_bytes(destination, buffer) : destination.write(buffer)
      end
      copied
    end
  end
  private_constant :Support

  class << self
    def open(*arguments, **options)
      io = new(*arguments, **options)
      return io unless block_given?

      begin
        yield io
      ensure
        Support.close(io)
      end
    end

    def read(path, length = nil, offset = nil, **options)
      offset &&= Primitive.to_long(offset)
      Primitive.raise ArgumentError, "negative offset #{offset} given" if offset && offset < 0
      Support.open(path, nil, options) do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      Support.open(path, "rb", {}) do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def write(path, text, offset = nil, **options) = Support.write(path, text, offset, options, false)
    def binwrite(path, text, offset = nil, **options) = Support.write(path, text, offset, options, true)

    def readlines(path, *arguments, chomp: false, **options)
      Support.open(path, nil, options) { |file| file.readlines(*arguments, chomp:) }
    end

    def foreach(path, *arguments, chomp: false, **options)
      return to_enum(:foreach, path, *arguments, chomp:, **options) unless block_given?

      Support.open(path, nil, options) do |file|
        reader = Primitive.io_line_reader(file, arguments, chomp, :foreach)
        while ($_ = Primitive.io_next_line(file, reader))
          yield $_
        end
      end
      nil
    end

    def pipe(external = nil, internal = nil, **options)
      reader, writer = ends = Primitive.io_pipe(self)
      ends.each(&:binmode) if options[:binmode]
      reader.set_encoding(external, internal, **options) if external || !options[:binmode]
      return ends unless block_given?

      begin
        yield reader, writer
      ensure
        Support.close(reader)
        Support.close(writer)
      end
    end

    def copy_stream(source, destination, length = nil, offset = nil)
      length &&= Primitive.to_long(length)
      offset &&= Primitive.to_long(offset)
      Support.as_stream(source, "rb", :readpartial, :read) do |from|
        Primitive.raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !Primitive.is_a(from, IO)
        from.read(0) if Primitive.is_a(from, IO)
        Support.as_stream(destination, "wb", :write) do |to|
          Primitive.io_write_bytes(to, "") if Primitive.is_a(to, IO)
          Support.copy(from, to, length, offset)
        end
      end
    end
  end

  def each_line(*arguments, chomp: false, **)
    return to_enum(:each_line, *arguments, chomp:) unless block_given?

    reader = Primitive.io_line_reader(self, arguments, chomp, :each_line)
    while (line = Primitive.io_next_line(self, reader))
      yield line
    end
    self
  end
  alias each each_line

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = Primitive.io_next_byte(self))
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = Primitive.io_next_character(self))
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    while (character = Primitive.io_next_character(self))
      yield character.ord
    end
    self
  end
end

module Kernel
  module_function

  def Pathname(path) = Primitive.identical(Primitive.class_of(path), Pathname) ? path : Pathname.new(path)

  def open(target, *arguments, **options, &)
    return File.open(File.path(target), *arguments, **options, &) unless Primitive.responds_to(target, :to_open)

    io = target.to_open(*arguments, **options)
    return io unless block_given?

    begin
      yield io
    ensure
      io.close if Primitive.responds_to(io, :close)
    end
  end
end
