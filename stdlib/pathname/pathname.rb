# frozen_string_literal: true

# Part of the core, but set up on first use. The library's pathname.rb adds `find`, `rmtree` and `mktmpdir`.
class Pathname
  VERSION = "0.4.0"
  SEPARATOR_PAT = %r{/}

  class << self
    def getwd = new(Dir.getwd)
    alias pwd getwd

    def glob(*arguments, **options)
      paths = Dir.glob(*arguments, **options).map { |path| new(path) }
      return paths unless block_given?

      paths.each { |path| yield path }
      nil
    end
  end

  protected def path = Primitive.pathname_text

  def hash = Primitive.pathname_text.hash
  def inspect = "#<Pathname:#{Primitive.pathname_text}>"

  def freeze
    Primitive.pathname_text.freeze
    super
  end

  def sub(*arguments, &) = self.class.new(Primitive.pathname_text.sub(*arguments, &))

  def sub_ext(replacement)
    text = Primitive.pathname_text
    extension = File.extname(text)
    self.class.new((extension.empty? ? text : text[0, text.rindex(extension)]) + replacement)
  end

  def cleanpath(consider_symlink = false) = self.class.new(Primitive.pathname_clean(consider_symlink))
  def parent = self + ".."

  def +(other)
    other = Pathname.new(other) unless Primitive.is_a(other, Pathname)
    Pathname.new(Primitive.pathname_append(Primitive.pathname_text, other.to_s))
  end
  alias / +

  # From the right, so that nothing before an absolute part is looked at.
  def join(*parts)
    return self if parts.empty?

    joined = nil
    parts.reverse_each do |part|
      part = Pathname.new(part) unless Primitive.is_a(part, Pathname)
      joined = joined ? part + joined : part
      return joined if joined.absolute?
    end
    self + joined
  end

  def relative_path_from(base_directory)
    base_directory = Pathname.new(base_directory) unless Primitive.is_a(base_directory, Pathname)
    Pathname.new(Primitive.pathname_route(base_directory))
  end

  def each_filename
    return to_enum(:each_filename) unless block_given?

    Primitive.pathname_names.each { |name| yield name }
    nil
  end

  def ascend
    return to_enum(:ascend) unless block_given?

    yield self
    Primitive.pathname_ancestors.reverse_each { |text| yield self.class.new(text) }
    nil
  end

  def descend
    return to_enum(:descend) unless block_given?

    Primitive.pathname_ancestors.each { |text| yield self.class.new(text) }
    yield self
    nil
  end

  # What a folder holds.

  def entries = Dir.entries(Primitive.pathname_text).map { |name| self.class.new(name) }
  def each_child(with_directory = true, &) = children(with_directory).each(&)
  def opendir(&) = Dir.open(Primitive.pathname_text, &)
  def mkdir(...) = Dir.mkdir(Primitive.pathname_text, ...)
  def rmdir = Dir.rmdir(Primitive.pathname_text)
  def empty? = File.directory?(Primitive.pathname_text) ? Dir.empty?(Primitive.pathname_text) : File.empty?(Primitive.pathname_text)

  def children(with_directory = true)
    folder = Primitive.pathname_text
    Dir.children(folder).map { |name| self.class.new(with_directory && folder != "." ? File.join(folder, name) : name) }
  end

  def each_entry
    return to_enum(:each_entry) unless block_given?

    Dir.foreach(Primitive.pathname_text) { |name| yield self.class.new(name) }
  end

  def glob(*arguments, **options)
    paths = Dir.glob(*arguments, **options, base: self).map { |path| self + path }
    return paths unless block_given?

    paths.each { |path| yield path }
    nil
  end

  def mkpath(mode: nil)
    folders = Primitive.pathname_ancestors << Primitive.pathname_text
    folders.drop((folders.rindex { |folder| File.directory?(folder) } || -1) + 1).each do |folder|
      Dir.mkdir(folder, mode || 0o777)
      File.chmod(mode, folder) if mode
    rescue SystemCallError => e
      Primitive.raise e unless File.directory?(folder) # Another process may have made it meanwhile.
    end
    self
  end

  def mountpoint?
    own = lstat
    outer = parent.lstat
    own.dev != outer.dev || own.ino == outer.ino
  rescue Errno::ENOENT
    false
  end

  def unlink
    Dir.unlink(Primitive.pathname_text)
  rescue Errno::ENOTDIR
    File.unlink(Primitive.pathname_text)
  end
  alias delete unlink

  # What File does with a path.

  def each_line(...) = File.foreach(Primitive.pathname_text, ...)
  def open(...) = File.open(Primitive.pathname_text, ...)
  def read(...) = File.read(Primitive.pathname_text, ...)
  def binread(...) = File.binread(Primitive.pathname_text, ...)
  def readlines(...) = File.readlines(Primitive.pathname_text, ...)
  def write(...) = File.write(Primitive.pathname_text, ...)
  def binwrite(...) = File.binwrite(Primitive.pathname_text, ...)
  def sysopen(...) = File.sysopen(Primitive.pathname_text, ...)
  def basename(...) = self.class.new(File.basename(Primitive.pathname_text, ...))
  def expand_path(...) = self.class.new(File.expand_path(Primitive.pathname_text, ...))
  def realpath(...) = self.class.new(File.realpath(Primitive.pathname_text, ...))
  def realdirpath(...) = self.class.new(File.realdirpath(Primitive.pathname_text, ...))
  def dirname = self.class.new(File.dirname(Primitive.pathname_text))
  def readlink = self.class.new(File.readlink(Primitive.pathname_text))
  def split = File.split(Primitive.pathname_text).map { |part| self.class.new(part) }
  def fnmatch(pattern, ...) = File.fnmatch(pattern, Primitive.pathname_text, ...)
  def fnmatch?(pattern, ...) = File.fnmatch?(pattern, Primitive.pathname_text, ...)
  def make_link(old) = File.link(old, Primitive.pathname_text)
  def make_symlink(old) = File.symlink(old, Primitive.pathname_text)
  def rename(to) = File.rename(Primitive.pathname_text, to)
  def truncate(length) = File.truncate(Primitive.pathname_text, length)
  def chmod(mode) = File.chmod(mode, Primitive.pathname_text)
  def lchmod(mode) = File.lchmod(mode, Primitive.pathname_text)
  def chown(owner, group) = File.chown(owner, group, Primitive.pathname_text)
  def lchown(owner, group) = File.lchown(owner, group, Primitive.pathname_text)
  def utime(atime, mtime) = File.utime(atime, mtime, Primitive.pathname_text)
  def lutime(atime, mtime) = File.lutime(atime, mtime, Primitive.pathname_text)
  def extname = File.extname(Primitive.pathname_text)
  def stat = File.stat(Primitive.pathname_text)
  def lstat = File.lstat(Primitive.pathname_text)
  def ftype = File.ftype(Primitive.pathname_text)
  def atime = File.atime(Primitive.pathname_text)
  def birthtime = File.birthtime(Primitive.pathname_text)
  def ctime = File.ctime(Primitive.pathname_text)
  def mtime = File.mtime(Primitive.pathname_text)
  def size = File.size(Primitive.pathname_text)
  def size? = File.size?(Primitive.pathname_text)
  def zero? = File.zero?(Primitive.pathname_text)
  def exist? = File.exist?(Primitive.pathname_text)
  def file? = File.file?(Primitive.pathname_text)
  def directory? = File.directory?(Primitive.pathname_text)
  def symlink? = File.symlink?(Primitive.pathname_text)
  def pipe? = File.pipe?(Primitive.pathname_text)
  def socket? = File.socket?(Primitive.pathname_text)
  def blockdev? = File.blockdev?(Primitive.pathname_text)
  def chardev? = File.chardev?(Primitive.pathname_text)
  def owned? = File.owned?(Primitive.pathname_text)
  def grpowned? = File.grpowned?(Primitive.pathname_text)
  def setuid? = File.setuid?(Primitive.pathname_text)
  def setgid? = File.setgid?(Primitive.pathname_text)
  def sticky? = File.sticky?(Primitive.pathname_text)
  def readable? = File.readable?(Primitive.pathname_text)
  def readable_real? = File.readable_real?(Primitive.pathname_text)
  def world_readable? = File.world_readable?(Primitive.pathname_text)
  def writable? = File.writable?(Primitive.pathname_text)
  def writable_real? = File.writable_real?(Primitive.pathname_text)
  def world_writable? = File.world_writable?(Primitive.pathname_text)
  def executable? = File.executable?(Primitive.pathname_text)
  def executable_real? = File.executable_real?(Primitive.pathname_text)
end
