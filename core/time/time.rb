# frozen_string_literal: true

class Time
  # What a time zone object is asked to convert: like a Time in UTC, to the second.
  class Reading
    def initialize(seconds) = @time = Time.at(seconds).utc
    def year = @time.year
    def mon = @time.mon
    def mday = @time.mday
    def hour = @time.hour
    def min = @time.min
    def sec = @time.sec
    def wday = @time.wday
    def yday = @time.yday
    def to_i = @time.to_i
    def to_f = @time.to_f
    def to_r = @time.to_r
    def to_a = @time.to_a
    def to_s = @time.to_s
    def to_time = @time.dup
    def zone = @time.zone
    def subsec = 0
    def utc? = true
    def isdst = false
    def +(other) = Reading.new(to_i + other)
    def -(other) = Reading.new(to_i - other)
    alias month mon
    alias day mday
    alias tv_sec to_i
    alias inspect to_s
    alias usec subsec
    alias nsec subsec
    alias tv_usec subsec
    alias tv_nsec subsec
    alias utc_offset subsec
    alias gmt_offset subsec
    alias gmtoff subsec
    alias gmt? utc?
    alias dst? isdst
  end

  module ZoneProtocol
    def self.offset(zone, conversion, seconds)
      Primitive.raise TypeError, "can't convert #{zone.class} into an exact number" unless Primitive.responds_to(zone, conversion)

      converted = zone.__send__(conversion, Reading.new(seconds))
      conversion == :local_to_utc ? seconds - converted.to_i : wall_seconds(converted) - seconds
    end

    def self.wall_seconds(time)
      return time if Primitive.is_a(time, Integer)

      Time.utc(time.year, time.mon, time.mday, time.hour, time.min, time.sec).to_i
    end

    def self.summer?(zone, seconds) = Primitive.responds_to(zone, :dst?) && zone.dst?(Reading.new(seconds))

    def self.abbreviation(time)
      zone = time.zone
      return zone.abbr(Reading.new(time.to_i)) if Primitive.responds_to(zone, :abbr)
      return zone.strftime("%Z", Reading.new(time.to_i)) if Primitive.responds_to(zone, :strftime)

      zone.name if Primitive.responds_to(zone, :name)
    end
  end

  module Rounding
    def self.round(time, digits, direction)
      digits = digits.nil? ? 0 : Primitive.to_int(digits)
      Primitive.raise ArgumentError, "negative ndigits given" if digits < 0
      time + (time.subsec.public_send(direction, digits) - time.subsec)
    end
  end
  private_constant :Reading, :ZoneProtocol, :Rounding

  def round(digits = nil) = Rounding.round(self, digits, :round)
  def floor(digits = nil) = Rounding.round(self, digits, :floor)
  def ceil(digits = nil) = Rounding.round(self, digits, :ceil)
  def to_a = [sec, min, hour, day, month, year, wday, yday, isdst, zone]

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.is_a(keys, Array)
      Primitive.raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)"
    end
    all = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? all.merge(mon:).slice(*keys) : all
  end
end
