# frozen_string_literal: true

class File
  class Stat
    def <=>(other) = Primitive.is_a(other, Stat) ? mtime <=> other.mtime : nil

    def inspect
      "#<#{self.class} dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, uid=#{uid}, " \
        "gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, blocks=#{blocks}, " \
        "atime=#{atime.inspect}, mtime=#{mtime.inspect}, ctime=#{ctime.inspect}>"
    end
  end
end

module Kernel
  module_function

  def test(command, *files)
    command = Primitive.is_a(command, String) ? command[0] : (Primitive.to_int(command) & 0xff).chr
    question = {
      "b" => :blockdev?, "c" => :chardev?, "d" => :directory?, "e" => :exist?, "f" => :file?, "g" => :setgid?,
      "G" => :grpowned?, "k" => :sticky?, "l" => :symlink?, "o" => :owned?, "O" => :owned?, "p" => :pipe?,
      "r" => :readable?, "R" => :readable_real?, "s" => :size?, "S" => :socket?, "u" => :setuid?, "w" => :writable?,
      "W" => :writable_real?, "x" => :executable?, "X" => :executable_real?, "z" => :zero?, "A" => :atime,
      "M" => :mtime, "C" => :ctime, "-" => :identical?, "=" => :==, "<" => :<, ">" => :>
    }.fetch(command) { Primitive.raise ArgumentError, "unknown command '#{command}'" }
    count = "-=<>".include?(command) ? 3 : 2
    Primitive.check_arity(files.size + 1, count, count)
    return File.public_send(question, *files) unless "=<>".include?(command)

    files.all? { |file| File.exist?(file) } && File.mtime(files[0]).public_send(question, File.mtime(files[1]))
  end
end
