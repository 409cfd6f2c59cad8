# frozen_string_literal: true

# The formats that standards lay down. Each group of a pattern is named for the part that it holds.
class Date
  Primitive.adopt def date_parts_of(match, pivot = 69)
    return unless match

    parts = {}
    match.named_captures(symbolize_names: true).each do |name, text|
      next unless text

      case name
      when :zone then parts.update(zone: text, offset: Primitive.date_zone_offset(text))
      when :sec_fraction then parts[name] = Primitive.date_fraction(text)
      when :month_name then parts[:mon] = Primitive.date_month_number(text)
      when :day_name then parts[:wday] = Primitive.date_weekday_number(text)
      when :year, :cwyear then parts[name] = text.size < 4 ? Primitive.date_full_year(text.to_i, pivot) : text.to_i
      else parts[name] = text.to_i
      end
    end
    parts
  end

  # The commonest forms by far, which every reader of ISO 8601 takes alike.
  Primitive.adopt def date_read_usual(text)
    return unless text.ascii_only? && text.match?(/\A\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d))?\z/)
    return Primitive.date_scan(text, "%F") if text.bytesize == 10

    Primitive.date_scan(text, text.include?(".") ? "%FT%T.%N%z" : "%FT%T%z")
  end

  Primitive.adopt def date_read_iso8601(text)
    Primitive.date_read_usual(text) || Primitive.date_parts_of(
      /\A\s*(?: (?:(?<year>[-+]?\d{2,})-(?<mon>\d\d)|--(?<mon>\d\d))(?:-(?<mday>\d\d))? | ---(?<mday>\d\d)
              | (?<year>[-+]?\d{2,})?-(?<yday>\d{3}) | (?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d) | -w-(?<cwday>\d) )
       (?: t(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)? (?<zone>z|[-+]\d+(?::?\d\d)?)? )? \s*\z/xi.match(text) ||
      /\A\s*(?: (?:(?<year>\d{4}|\d\d)|--)(?<mon>\d\d)(?<mday>\d\d) | ---(?<mday>\d\d) | (?<year>\d{4}|\d\d)(?<yday>\d{3})
              | (?:(?<cwyear>\d{4}|\d\d)|-)w(?<cweek>\d\d)(?<cwday>\d) | -w-(?<cwday>\d) )
       (?: t?(?<hour>\d\d)(?<min>\d\d)(?:(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)? (?<zone>z|[-+]\d+(?::?\d\d)?)? )? \s*\z/xi.match(text) ||
      /\A\s* (?<hour>\d\d) (?: :(?<min>\d\d)(?::(?<sec>\d\d))? | (?<min>\d\d)(?<sec>\d\d)? ) (?:(?<=\d{6}|:\d\d:\d\d)[,.](?<sec_fraction>\d+))?
       (?<zone>z|[-+]\d+(?::?\d\d)?)? \s*\z/xi.match(text)
    )
  end

  Primitive.adopt def date_read_rfc3339(text)
    Primitive.date_parts_of(/\A\s* (?<year>-?\d{4})-(?<mon>\d\d)-(?<mday>\d\d) [t\s]
                             (?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)(?:\.(?<sec_fraction>\d+))? (?<zone>z|[-+]\d\d:\d\d) \s*\z/xi.match(text))
  end

  Primitive.adopt def date_read_xmlschema(text)
    Primitive.date_parts_of(/\A\s* (?: --(?<mon>\d\d)(?:-(?<mday>\d\d))? | ---(?<mday>\d\d)
                                     | (?: (?<year>-?\d{4,})(?:-(?<mon>\d\d)(?:-(?<mday>\d\d))?)? (?:t(?=\d\d:)|(?!\d)) | (?=\d\d:) )
                                       (?: (?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)(?:\.(?<sec_fraction>\d+))? )? )
                             (?<zone>z|[-+]\d\d:\d\d)? \s*\z/xi.match(text))
  end

  Primitive.adopt def date_read_rfc2822(text)
    Primitive.date_parts_of(/\A\s* (?:(?<day_name>sun|mon|tue|wed|thu|fri|sat)\s*,\s+)?
                             (?<mday>\d\d?) \s+ (?<month_name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) \s+ (?<year>-?\d{2,}) \s+
                             (?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d))? \s* (?<zone>[-+]\d{4}|[a-z]+\b) \s*\z/xi.match(text), 50)
  end

  Primitive.adopt def date_read_httpdate(text)
    usual = text.match?(/\A\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\z/) && Primitive.date_scan(text, "%a, %d %b %Y %T %Z")
    return usual if usual

    month = "(?<month_name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    clock = "(?<hour>\\d\\d):(?<min>\\d\\d):(?<sec>\\d\\d)"
    Primitive.date_parts_of(/\A\s* (?<day_name>sun|mon|tue|wed|thu|fri|sat)
                             (?: \s*,\s+ (?<mday>\d\d)\s+#{month}\s+(?<year>-?\d{4}) \s+#{clock}\s+ (?<zone>gmt)
                               | (?:s|nes|rs|ur)?day \s*,\s+ (?<mday>\d\d)\s*-\s*#{month}\s*-\s*(?<year>\d\d) \s+#{clock}\s+ (?<zone>gmt)
                               | \s+#{month}\s+(?<mday>\d\d?) \s+#{clock}\s+ (?<year>\d{4}) ) \s*\z/xio.match(text))
  end

  Primitive.adopt def date_read_jisx0301(text)
    match = /\A\s* [mtshr]? (?<year>\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)
             (?: t (?: (?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+)?)?)? (?<zone>z|[-+]\d\d(?::?\d\d)?)? )? )? \s*\z/xi.match(text)
    return Primitive.date_read_iso8601(text) unless match

    Primitive.date_parts_of(match).update(year: Primitive.date_era_year_zero(text[/\A\s*\K[a-z]/i] || "h") + match[:year].to_i)
  end
end
