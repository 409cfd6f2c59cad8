# frozen_string_literal: true

class Dir
  # The working directory while a `chdir` block runs.
  module Visits
    def self.enter(target)
      check_thread
      Primitive.warn("conflicting chdir during another chdir block") if @thread
      Primitive.dir_enter(target)
    end

    def self.during(target)
      check_thread
      outer_thread = @thread
      origin = Primitive.is_a(target, Integer) ? Dir.new(".") : Dir.pwd
      Primitive.dir_enter(target)
      @thread = Thread.current
      begin
        yield
      ensure
        @thread = outer_thread
        Primitive.dir_enter(Primitive.is_a(origin, Dir) ? origin.fileno : origin)
        origin.close if Primitive.is_a(origin, Dir)
      end
    end

    def self.check_thread
      Primitive.raise RuntimeError, "conflicting chdir during another chdir block" if @thread && @thread != Thread.current
    end
  end
  private_constant :Visits

  class << self
    def open(path, encoding: nil)
      directory = new(path, encoding:)
      return directory unless block_given?

      begin
        yield directory
      ensure
        directory.close
      end
    end

    def entries(path, **) = Dir.open(path, **) { |directory| Primitive.dir_names(directory, true) }
    def children(path, **) = Dir.open(path, **) { |directory| Primitive.dir_names(directory, false) }

    def foreach(path, **, &)
      return to_enum(:foreach, path, **) unless block_given?

      Dir.entries(path, **).each(&)
      nil
    end

    def each_child(path, **, &)
      return to_enum(:each_child, path, **) unless block_given?

      Dir.children(path, **).each(&)
      nil
    end

    def empty?(path)
      Dir.open(path) { |directory| directory.first(3).all? { |name| name == "." || name == ".." } }
    rescue Errno::ENOTDIR
      false
    end

    def glob(pattern, default_flags = 0, flags: default_flags, base: nil, sort: true, &)
      paths = Primitive.dir_glob(pattern, flags, base, sort)
      return paths unless block_given?

      paths.each(&)
      nil
    end

    def [](*patterns, base: nil, sort: true) = Primitive.dir_glob(patterns.size == 1 ? patterns[0] : patterns, 0, base, sort)

    def chdir(path = ENV["HOME"] || ENV["LOGDIR"] || Primitive.raise(ArgumentError, "HOME/LOGDIR not set"))
      path = File.path(path)
      block_given? ? Visits.during(path) { yield path } : Visits.enter(path)
    end

    def fchdir(descriptor, &)
      descriptor = Primitive.to_int(descriptor)
      block_given? ? Visits.during(descriptor, &) : Visits.enter(descriptor)
    end
  end

  def each
    return to_enum(:each) unless block_given?

    rewind
    while (name = read)
      yield name
    end
    self
  end

  def each_child(&)
    return to_enum(:each_child) unless block_given?

    Primitive.dir_names(self, false).each(&)
    self
  end

  def children = Primitive.dir_names(self, false)
  def chdir(&) = Dir.fchdir(fileno, &)
  def inspect = "#<#{self.class}:#{path}>"
end
