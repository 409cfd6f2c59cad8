# frozen_string_literal: true

# The files that ARGV names, or else standard input, read as one stream.
ARGF = Primitive.argf_class.class_eval do
  include Enumerable

  def initialize(*paths) = @files = Primitive.argf_helper.new(paths)
  def initialize_copy(other) = @files = Primitive.get_field(other, :files).dup
  def argv = @files.paths
  def file = @files.tap(&:advance).current
  def filename = @files.tap(&:advance).name
  alias path filename
  def to_io = file.to_io
  def to_s = +"ARGF"
  alias inspect to_s
  def lineno = @files.line_number

  def lineno=(number)
    $. = @files.line_number = Primitive.to_long(number)
  end

  def readline(...) = gets(...) || Primitive.raise(EOFError, "end of file reached")
  def getc = @files.first_found(&:getc)
  def getbyte = @files.first_found(&:getbyte)
  def readchar = getc || Primitive.raise(EOFError, "end of file reached")
  def readbyte = getbyte || Primitive.raise(EOFError, "end of file reached")
  def readlines(...) = to_enum(:each_line, ...).to_a
  alias to_a readlines

  def each_line(*arguments, **options)
    return to_enum(:each_line, *arguments, **options) unless block_given?

    last_line = $_
    while (line = Primitive.argf_next_line(*arguments, **options))
      $_ = last_line
      yield line
    end
    self
  end
  alias each each_line

  def each_byte(&) = block_given? ? @files.each_found(:getbyte, &) || self : to_enum(:each_byte)
  def each_char(&) = block_given? ? @files.each_found(:getc, &) || self : to_enum(:each_char)
  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)

  def read(length = nil, buffer = nil)
    length &&= Primitive.to_long(length)
    text = buffer && Primitive.to_str(buffer).clear
    while @files.advance
      part = @files.current.read(length)
      text = text ? text << part : part if part
      break if part && length && (length -= part.bytesize) == 0

      @files.finish
      break if argv.empty?
    end
    text
  end

  def readpartial(length, buffer = nil) = @files.read_some(buffer, true) { |io| io.readpartial(length, buffer) }

  def read_nonblock(length, buffer = nil, exception: true)
    @files.read_some(buffer, exception) { |io| io.read_nonblock(length, buffer, exception:) }
  end

  def eof? = @files.advance ? @files.current.eof? : Primitive.raise(IOError, "closed stream")
  alias eof eof?
  def fileno = @files.stream("no stream").fileno
  alias to_i fileno
  def pos = @files.stream("no stream to tell").pos
  alias tell pos
  def seek(...) = @files.stream("no stream to seek").seek(...)

  def pos=(position)
    @files.stream("no stream to set position").pos = position
  end

  def rewind
    io = @files.stream("no stream to rewind")
    self.lineno -= io.lineno
    io.rewind
  end

  def skip = @files.finish || self
  def closed? = file.closed?

  def close
    @files.advance
    @files.finish
    self.lineno = 0 if argv.empty?
    self
  end

  def binmode
    @files.is_binary = true
    self
  end
  def binmode? = @files.is_binary || false
  def external_encoding = @files.encodings&.first || Encoding.default_external
  def internal_encoding = @files.encodings ? @files.encodings.last : Encoding.default_internal

  def set_encoding(...)
    io = @files.stream("no stream to set encoding").set_encoding(...)
    @files.encodings = [io.external_encoding, io.internal_encoding]
    self
  end

  def inplace_mode = @files.backup_suffix

  def inplace_mode=(suffix)
    @files.backup_suffix = suffix ? File.path(suffix).freeze : nil
  end

  def to_write_io = @files.replacement || Primitive.raise(IOError, "not opened for writing")
  def write(...) = to_write_io.write(...)

  allocate
end

class IO
  # Where an ARGF has got to in its files.
  class Concatenation
    def initialize(paths)
      @paths = paths
      @line_number = 0
      @name = +"-"
    end

    def paths = @paths
    def name = @name
    def current = @current || $stdin
    def replacement = @replacement
    def line_number = @line_number
    def is_binary = @is_binary
    def encodings = @encodings
    def backup_suffix = @backup_suffix

    def line_number=(number)
      @line_number = number
    end

    def is_binary=(truth)
      @is_binary = truth
      current.binmode if @is_reading
    end

    def encodings=(pair)
      @encodings = pair
    end

    def backup_suffix=(suffix)
      @backup_suffix = suffix
    end

    # Returns whether there is a stream to read.
    def advance
      return true if @is_reading && (@current || @paths.empty? || @has_opened)
      return false if @paths.empty? && @has_opened

      opened = @paths.empty?
      opened = open_next until opened || @paths.empty?
      return false unless opened

      Primitive.warn("Can't do inplace edit for stdio") if @backup_suffix && !@current

      current.binmode if @is_binary
      current.set_encoding(*@encodings) if @encodings
      @is_reading = true
    end

    def finish
      @current.close if @is_reading && @current
      @is_reading = false
      nil
    end

    def stream(complaint) = advance ? current : Primitive.raise(ArgumentError, complaint)

    def first_found
      while advance
        found = yield current
        return found if found

        finish
        return unless @has_opened
      end
    end

    def each_found(method)
      while (found = first_found(&method))
        yield found
      end
    end

    def read_some(buffer, raises)
      Primitive.to_str(buffer).clear if buffer
      begin
        part = advance && yield(current)
        return part if part
      rescue EOFError
        # The next file may have more.
      end
      finish
      return buffer || +"" unless @paths.empty?

      Primitive.raise EOFError, "end of file reached" if raises
    end

    private

    # Output goes to a file's replacement until the next one opens, so a program may read all before it writes.
    # Returns false for a file that is skipped.
    def open_next
      finish_replacing if @replacement
      @has_opened = true
      @name = File.path(@paths.shift)
      if @backup_suffix && @name != "-" && File.exist?(@name) && !File.file?(@name)
        Primitive.warn("Can't do inplace edit for #{@name}: not a regular file, skipping file")
        return false
      end
      @current = @name == "-" ? nil : File.new(@name)
      start_replacing if @current && @backup_suffix
      true
    end

    def start_replacing
      @replacement = Primitive.in_place_open(@name, @backup_suffix)
      @usual_output = $stdout
      $stdout = @replacement
    end

    def finish_replacing
      $stdout = @usual_output
      draft = @replacement
      @replacement = nil
      Primitive.in_place_complete(draft)
    end
  end
  private_constant :Concatenation
end

Primitive.set_field(ARGF, :files, Primitive.argf_helper.new(ARGV))

module Kernel
  module_function

  def readline(...) = $_ = ARGF.readline(...)
  def readlines(...) = ARGF.readlines(...)
end
