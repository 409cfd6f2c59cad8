# frozen_string_literal: true

module Etc
  VERSION = "1.4.6"
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  # The C library keeps one position in each database.
  class Database
    def initialize(name, *functions)
      @name = name
      @open, @read, @close = functions
    end

    def each
      Primitive.raise RuntimeError, "parallel #{@name} iteration" if @is_open

      begin
        @is_open = true
        Etc.public_send(@open)
        while (entry = Etc.public_send(@read))
          yield entry
        end
      ensure
        @is_open = false
        Etc.public_send(@close)
      end
    end
  end
  USERS = Database.new("passwd", :setpwent, :getpwent, :endpwent)
  GROUPS = Database.new("group", :setgrent, :getgrent, :endgrent)
  private_constant :Database, :USERS, :GROUPS

  class << Passwd
    include Enumerable
    def each(&) = block_given? ? USERS.each(&) || self : to_enum(:each)
  end

  class << Group
    include Enumerable
    def each(&) = block_given? ? GROUPS.each(&) || self : to_enum(:each)
  end

  module_function

  def passwd(&) = block_given? ? USERS.each(&) : Etc.getpwent
  def group(&) = block_given? ? GROUPS.each(&) : Etc.getgrent
  def sysconfdir = (RbConfig::CONFIG["sysconfdir"] || "/etc").dup
  def systmpdir = +"/tmp"
end
