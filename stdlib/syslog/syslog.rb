# frozen_string_literal: true

module Syslog
  VERSION = "0.3.0"

  module Macros
    def self.included(target) = target.extend(self)
    def LOG_MASK(priority) = 1 << Primitive.to_long(priority)
    def LOG_UPTO(priority) = (2 << Primitive.to_long(priority)) - 1
  end

  module Constants
    include Option
    include Facility
    include Level
    include Macros

    def self.included(target) = target.extend(Macros)
  end
  include Constants
  extend Macros

  # A process has one log, whoever includes this module.
  STATE = Struct.new(:ident, :options, :facility, :mask).new
  private_constant :STATE

  Primitive.adopt def syslog_log(priority, arguments)
    Primitive.raise RuntimeError, "must open syslog before write" unless Syslog.opened?
    Primitive.syslog_write(priority, Kernel.format(*arguments))
    self
  end

  Primitive.adopt def syslog_log_at(priority, arguments)
    Primitive.raise ArgumentError, "no log message supplied" if arguments.empty?
    Primitive.syslog_log(priority, arguments)
  end

  def self.inspect
    "<##{name}: opened=#{opened?}#{", ident=\"#{STATE.ident}\", options=#{STATE.options}, facility=#{STATE.facility}, mask=#{STATE.mask}" if opened?}>"
  end

  module_function

  def open(ident = nil, options = nil, facility = nil)
    Primitive.raise RuntimeError, "syslog already open" if opened?
    settings = [Primitive.to_str(ident || $0).dup, Primitive.to_long(options || (LOG_PID | LOG_CONS)), Primitive.to_long(facility || LOG_USER)]
    Primitive.syslog_open(*settings)
    STATE.ident, STATE.options, STATE.facility = settings
    STATE.mask = Primitive.syslog_set_mask(0)
    begin
      yield self if block_given?
    ensure
      close if block_given?
    end
    self
  end

  def open!(...)
    close
    Syslog.open(...)
  end
  alias reopen open!
  module_function :reopen

  def close
    Primitive.raise RuntimeError, "syslog not opened" unless opened?
    Primitive.syslog_close
    STATE.ident = STATE.options = STATE.facility = STATE.mask = nil
  end

  def opened? = !STATE.ident.nil?
  def ident = STATE.ident.dup
  def options = STATE.options
  def facility = STATE.facility
  def mask = STATE.mask
  def instance = Syslog

  def mask=(mask)
    Primitive.raise RuntimeError, "must open syslog before setting log mask" unless opened?
    Primitive.syslog_set_mask(STATE.mask = Primitive.to_long(mask))
  end

  def log(priority, format, *arguments)
    Primitive.raise TypeError, "type mismatch: #{priority.class} given" unless Primitive.is_a(priority, Integer)
    Primitive.syslog_log(priority, [format, *arguments])
  end

  def emerg(*arguments) = Primitive.syslog_log_at(LOG_EMERG, arguments)
  def alert(*arguments) = Primitive.syslog_log_at(LOG_ALERT, arguments)
  def crit(*arguments) = Primitive.syslog_log_at(LOG_CRIT, arguments)
  def err(*arguments) = Primitive.syslog_log_at(LOG_ERR, arguments)
  def warning(*arguments) = Primitive.syslog_log_at(LOG_WARNING, arguments)
  def notice(*arguments) = Primitive.syslog_log_at(LOG_NOTICE, arguments)
  def info(*arguments) = Primitive.syslog_log_at(LOG_INFO, arguments)
  def debug(*arguments) = Primitive.syslog_log_at(LOG_DEBUG, arguments)
end
