# frozen_string_literal: true

# Each parser gives a Hash of the parts that it found. This makes dates of such parts.
class Date
  Primitive.adopt def date_checked_text(text, limit)
    text = Primitive.to_str(text)
    Primitive.raise(ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}") if limit && text.bytesize > limit
    text
  end

  Primitive.adopt def date_full_year(year, pivot = 69) = year + (year >= pivot ? 1900 : 2000)
  Primitive.adopt def date_fraction(digits) = Rational(digits.to_i, 10**digits.size)
  Primitive.adopt def date_month_number(name) = ("janfebmaraprmayjunjulaugsepoctnovdec".index(name.downcase) / 3) + 1
  Primitive.adopt def date_weekday_number(name) = "sunmontuewedthufrisat".index(name.downcase) / 3

  Primitive.adopt def date_split_seconds(parts)
    days, seconds = (parts.delete(:seconds) + (parts[:offset] || 0)).divmod(86_400)
    seconds, fraction = seconds.divmod(1)
    parts.update(jd: 2_440_588 + days, hour: seconds / 3600, min: seconds / 60 % 60, sec: seconds % 60, sec_fraction: fraction)
  end

  # Of the notation that has the most parts, those before the first given one are today's, and the others the earliest.
  Primitive.adopt def date_complete(parts, has_time)
    notations = [%i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday],
                 %i[cwyear cweek wday], %i[year wnum0 cwday], %i[year wnum1 cwday]]
    notation = notations.max_by { |names| names.count { |name| parts.key?(name) } }
    first_given = notation.index { |name| parts.key?(name) }
    today = Date.today
    return has_time && (parts[:hour] || parts[:min] || parts[:sec]) && parts[:jd] = today.jd unless first_given
    return parts[:jd] = today.jd - today.wday + parts[:wday] if notation == [:wday]

    notation.each_with_index do |name, index|
      parts[name] ||= case name
                      when :wnum0, :wnum1 then index < first_given ? today.strftime(name == :wnum0 ? "%U" : "%W").to_i : 0
                      when :wday then notation[1] == :wnum0 ? 0 : 1
                      else index < first_given ? today.public_send(name) : 1
                      end
    end
  end

  Primitive.adopt def date_from_parts(parts, start)
    Primitive.raise(Error, "invalid date") unless parts
    has_time = self <= DateTime
    if parts[:seconds]
      Primitive.date_split_seconds(parts)
    elsif !(parts[:mday] && parts[:mon] && parts[:year])
      Primitive.date_complete(parts, has_time)
    end
    Primitive.date_from_whole_parts(parts, start, has_time)
  end

  Primitive.adopt def date_standard_parts(text, limit) = text.nil? ? {} : yield(Primitive.date_checked_text(text, limit)) || {}

  class << self
    def _strptime(text, format = "%F") = Primitive.date_scan(text, format)
    def _parse(text, completes_year = true, limit: 128) = Primitive.date_guess(Primitive.date_checked_text(text, limit), completes_year)
    def _iso8601(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_iso8601(checked) }
    def _rfc3339(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_rfc3339(checked) }
    def _xmlschema(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_xmlschema(checked) }
    def _rfc2822(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_rfc2822(checked) }
    def _httpdate(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_httpdate(checked) }
    def _jisx0301(text, limit: 128) = Primitive.date_standard_parts(text, limit) { |checked| Primitive.date_read_jisx0301(checked) }
    alias _rfc822 _rfc2822

    def strptime(text = "-4712-01-01", format = "%F", start = ITALY) = Primitive.date_from_parts(Primitive.date_scan(text, format), start)

    def parse(text = "-4712-01-01", completes_year = true, start = ITALY, limit: 128)
      Primitive.date_from_parts(Primitive.date_guess(Primitive.date_checked_text(text, limit), completes_year), start)
    end

    def iso8601(text = "-4712-01-01", start = ITALY, limit: 128) = Primitive.date_from_parts(_iso8601(text, limit:), start)
    def rfc3339(text = "-4712-01-01T00:00:00Z", start = ITALY, limit: 128) = Primitive.date_from_parts(_rfc3339(text, limit:), start)
    def xmlschema(text = "-4712-01-01", start = ITALY, limit: 128) = Primitive.date_from_parts(_xmlschema(text, limit:), start)
    def rfc2822(text = "1 Jan -4712 00:00 +0000", start = ITALY, limit: 128) = Primitive.date_from_parts(_rfc2822(text, limit:), start)
    def httpdate(text = "Mon, 01 Jan -4712 00:00:00 GMT", start = ITALY, limit: 128) = Primitive.date_from_parts(_httpdate(text, limit:), start)
    def jisx0301(text = "-4712-01-01", start = ITALY, limit: 128) = Primitive.date_from_parts(_jisx0301(text, limit:), start)
    alias rfc822 rfc2822
  end
end

class DateTime
  # Its own copies, so that a program can replace Date's and DateTime's separately.
  %i[parse iso8601 rfc3339 xmlschema rfc2822 rfc822 httpdate jisx0301].each do |name|
    define_singleton_method(name, Date.singleton_class.instance_method(name))
  end

  def self._strptime(text, format = "%FT%T%z") = Primitive.date_scan(text, format)

  def self.strptime(text = "-4712-01-01T00:00:00Z", format = "%FT%T%z", start = ITALY)
    Primitive.date_from_parts(Primitive.date_scan(text, format), start)
  end
end
