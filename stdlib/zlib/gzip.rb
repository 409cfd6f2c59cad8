# frozen_string_literal: true

module Zlib
  class GzipFile
    class Error
      def input = @input
      def inspect = @input ? "#{super.chop}, input=#{@input.inspect}>" : super
    end

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    Primitive.adopt def gzip_open(path, mode, arguments, options, &block)
      io = File.open(path, mode)
      file = nil
      begin
        file = new(io, *arguments, **options)
        block ? yield(file) : file
      ensure
        begin
          file.close if block && file && !file.closed?
        ensure
          io.close if block || !file
        end
      end
    end

    Primitive.adopt def gzip_inherit_path(io)
      return unless io.respond_to?(:path)

      path = io.path
      define_singleton_method(:path) { path }
    rescue IOError
      nil # A temporary file may have no path.
    end

    Primitive.adopt def gzip_read_piece(io)
      io.respond_to?(:readpartial) ? io.readpartial(2048) : io.read(2048)
    rescue EOFError
      nil
    end
  end

  class GzipWriter
    def self.open(path, *arguments, **options, &) = Primitive.gzip_open(path, "wb", arguments, options, &)
  end

  class GzipReader
    def self.open(path, *arguments, **options, &) = Primitive.gzip_open(path, "rb", arguments, options, &)

    def self.zcat(io, options = {}, &block)
      text = nil
      while true
        member = new(io, **options)
        if block
          member.each(&block)
        else
          text ? text << member.read : text = member.read
        end
        member.read
        unused = member.unused
        member.finish
        io.pos -= unused.bytesize if unused
        return text if io.eof?
      end
    end

    def each(*arguments, chomp: false, **)
      return to_enum(:each, *arguments, chomp:) unless block_given?

      reader = Primitive.gzip_line_reader(arguments, chomp, :each_line)
      while (line = Primitive.gzip_next_line(reader))
        yield line
      end
      self
    end
    alias each_line each

    def readlines(*arguments, chomp: false, **)
      reader = Primitive.gzip_line_reader(arguments, chomp, :readlines)
      lines = []
      while (line = Primitive.gzip_next_line(reader))
        lines << line
      end
      lines
    end

    def each_byte
      return to_enum(:each_byte) unless block_given?

      while (byte = getbyte)
        yield byte
      end
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      while (character = getc)
        yield character
      end
    end

    def readline(...) = gets(...) || Primitive.raise(EOFError, "end of file reached")
    def readchar = getc || Primitive.raise(EOFError, "end of file reached")
    def readbyte = getbyte || Primitive.raise(EOFError, "end of file reached")
  end
end
