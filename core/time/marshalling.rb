# frozen_string_literal: true

# Marshal's form of a Time: two words of bit fields in UTC, with whatever does not fit as variables of the String.
class Time
  module Packing
    def self.pack(utc, is_utc)
      year = utc.year.clamp(1900, 1900 + 0xffff)
      date = 1 << 31 | (is_utc ? 1 << 30 : 0) | (year - 1900) << 14 | (utc.mon - 1) << 10 | utc.day << 5 | utc.hour
      bytes = [date, utc.min << 26 | utc.sec << 20 | utc.usec].pack("VV")
      return bytes if year == utc.year

      excess = (utc.year - year).abs.digits(256)
      bytes << [excess.size + 5, *excess].pack("C*") # As Marshal writes a small length.
    end

    def self.add_nanoseconds(bytes, nanoseconds)
      Primitive.set_field(bytes, :nano_num, nanoseconds.numerator)
      Primitive.set_field(bytes, :nano_den, nanoseconds.denominator)
      return if nanoseconds < 1

      Primitive.set_field(bytes, :submicro, [format("%03d", nanoseconds.floor)].pack("H*").delete_suffix("\0"))
    end

    def self.unpack(bytes)
      Primitive.raise TypeError, "marshaled time format differ" if bytes.bytesize < 8
      date, clock = bytes.unpack("VV")
      return Time.at(date, clock) if date[31] == 0

      excess = (bytes.byteslice(9..) || "").bytes.reverse.inject(0) { |sum, byte| sum << 8 | byte }
      year = Primitive.get_field(bytes, :year) || 1900 + date[14, 16] + (date[14, 16] == 0 ? -excess : excess)
      time = Time.utc(year, date[10, 4] + 1, date[5, 5], date[0, 5], clock[26, 6], clock[20, 6])
      time += (clock[0, 20] * 1000 + nanoseconds(bytes)).quo(1_000_000_000)
      date[30] == 1 ? time : time.localtime
    end

    def self.nanoseconds(bytes)
      numerator = Primitive.get_field(bytes, :nano_num)
      return Rational(numerator, Primitive.get_field(bytes, :nano_den)) if numerator

      Primitive.get_field(bytes, :submicro)&.then { |digits| digits.unpack1("H*").ljust(3, "0")[0, 3].to_i } || 0
    end

    def self.restore_zone(time, offset, name)
      found = name && Primitive.responds_to(time.class, :find_timezone) && time.class.find_timezone(name)
      return time.localtime(found) if found && !Primitive.is_a(found, String)

      time.localtime(offset) if Primitive.is_a(offset, Numeric) && offset.abs < 86_400
      Primitive.time_set_abbreviation(time, name) if Primitive.is_a(name, String)
    end
  end
  private_constant :Packing

  private def _dump(_depth = nil)
    bytes = Packing.pack(getutc, utc?)
    instance_variables.each { |name| Primitive.set_field(bytes, name, instance_variable_get(name)) }
    nanoseconds = subsec * 1_000_000_000 % 1000
    Packing.add_nanoseconds(bytes, nanoseconds) unless nanoseconds == 0
    Primitive.set_field(bytes, :offset, utc_offset) unless utc?
    Primitive.set_field(bytes, :zone, Primitive.is_a(zone, String) ? -zone : zone&.name)
    bytes
  end

  private_class_method def self._load(bytes)
    time = at(Packing.unpack(bytes))
    bytes.instance_variables.each { |name| Primitive.set_field(time, name, bytes.instance_variable_get(name)) }
    Packing.restore_zone(time, Primitive.get_field(bytes, :offset), Primitive.get_field(bytes, :zone)) unless time.utc?
    time
  end
end
