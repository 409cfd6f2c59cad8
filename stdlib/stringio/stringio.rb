# frozen_string_literal: true

class StringIO
  VERSION = "3.2.0"
  MAX_LENGTH = (1 << 63) - 1
  SEEK_SET = IO::SEEK_SET
  SEEK_CUR = IO::SEEK_CUR
  SEEK_END = IO::SEEK_END

  def self.open(*arguments, **options)
    io = new(*arguments, **options)
    return io unless block_given?

    begin
      yield io
    ensure
      io.string = nil
      io.close
    end
  end

  def each_line(*arguments, chomp: false, **)
    return to_enum(:each_line, *arguments, chomp:) unless block_given?

    reader = Primitive.string_io_line_reader(self, arguments, chomp, :each_line)
    while (line = Primitive.string_io_next_line(self, reader))
      yield line
    end
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    reader = Primitive.string_io_line_reader(self, arguments, chomp, :readlines)
    lines = []
    while (line = Primitive.string_io_next_line(self, reader))
      lines << line
    end
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)
  def readline(...) = gets(...) || Primitive.raise(EOFError, "end of file reached")
  def readchar = getc || Primitive.raise(EOFError, "end of file reached")
  def readbyte = getbyte || Primitive.raise(EOFError, "end of file reached")
  def sysread(*arguments) = read(*arguments) || Primitive.raise(EOFError, "end of file reached")
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (Primitive.raise(EOFError, "end of file reached") if exception)
  end

  define_method(:putc, instance_method(:putc))
  def syswrite(text) = write(text)
  def write_nonblock(text, **) = write(text)
  def fcntl(*) = Primitive.raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  def flush = self
  def fsync = 0
  def sync = true
  def tty? = false
  alias isatty tty?
  def pid = nil
  def fileno = nil
  def internal_encoding = nil
  def inspect = Primitive.default_to_s(self)

  def sync=(value)
    value
  end
end
