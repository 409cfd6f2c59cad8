# frozen_string_literal: true

# `Date._parse`: finds a weekday, a time and a date anywhere in a text. Each step cuts what it has read out of the text.
class Date
  Primitive.adopt def date_cut(text, pattern)
    match = pattern.match(text)
    text.replace("#{match.pre_match} #{match.post_match}") if match
    match
  end

  Primitive.adopt def date_guess_time(text, parts)
    match = Primitive.date_cut(text, /(?<!\d) (?<hour>\d+)
      (?: \s*:\s*(?<min>\d+) (?: \s*:\s*(?<sec>\d+)(?:[,.](?<fraction>\d*))? (?:\s*s\b)? )?
        | \s*h\b(?:\s*(?<min>\d+)m\b(?:\s*(?<sec>\d+)s\b)?)? | h(?<min>\d+)m(?:(?<sec>\d+)s)?\b | (?=\s*[ap](?:m\b|\.m\.)) )
      (?: \s*(?<meridian>[ap])(?:m\b|\.m\.) )?
      (?: \s*(?<zone> (?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)? | [[:alpha:].\s]+(?:standard|daylight)\stime\b | [[:alpha:]]+(?:\sdst)?\b ) )?/xi)
    return unless match

    hour, minute, second, fraction, meridian, zone = match.values_at(:hour, :min, :sec, :fraction, :meridian, :zone)
    parts[:zone] = zone if zone
    parts[:hour] = meridian ? (hour.to_i % 12) + (meridian.casecmp?("p") ? 12 : 0) : hour.to_i
    parts[:min] = minute.to_i if minute
    parts[:sec] = second.to_i if second
    parts[:sec_fraction] = Primitive.date_fraction(fraction) if fraction && !fraction.empty?
  end

  # Three fields in their likeliest order, though one that can only be a year is taken for it.
  Primitive.adopt def date_assign(parts, year, month, day)
    year, month, day = day, year, month if year && month && !day
    year, day = day, nil if !year && day && (day.size > 2 || day.start_with?("'"))
    year, day = day, year[/\d+/] if year&.match?(/\d\D/)
    year, month, day = month, day, year if month && (month.size > 2 || month.start_with?("'"))
    year, day = day, year if day && (day.size > 2 || day.start_with?("'"))
    if year
      year = year.delete_prefix("'")
      parts[:year] = year.to_i
      parts[:has_century] = true unless year.match?(/\A\d\d?(?!\d)/)
    end
    parts[:mon] = month[/\d+/].to_i if month
    parts[:mday] = day[/\d+/].to_i if day
    true
  end

  Primitive.adopt def date_guess_with_month_name(text, parts)
    month = "(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    era = "(?<era>c(?:e|\\.e\\.)|b(?:ce|\\.c\\.e\\.)|a(?:d|\\.d\\.)|b(?:c|\\.c\\.))"
    match = Primitive.date_cut(text, /(?<day>'?(?<!\d)\d+)[^-\d\s]*\s* #{month}[^-\d\s']*
                                      (?: \s*(?:\b#{era}(?![a-z]))? \s*(?<year>'?-?\d+(?:(?:st|nd|rd|th)\b)?) )?/xio) ||
            Primitive.date_cut(text, /\b#{month}[^-\d\s']*\s* (?<day>'?\d+)[^-\d\s']* (?: \s*+,?\s*+#{era}?\s*(?<year>'?-?\d+) )?/xio)
    return unless match

    parts[:is_before_era] = true if match[:era]&.start_with?("b", "B")
    Primitive.date_assign(parts, match[:year], Primitive.date_month_number(match[:month]).to_s, match[:day])
  end

  Primitive.adopt def date_guess_separated(text, parts)
    if (match = Primitive.date_cut(text, /('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/))
      Primitive.date_assign(parts, match[1], match[2], match[3])
    elsif (match = Primitive.date_cut(text, /\b([mtshr])(\d+)\.(\d+)\.(\d+)/i))
      parts.update(year: Primitive.date_era_year_zero(match[1]) + match[2].to_i, mon: match[3].to_i, mday: match[4].to_i)
    elsif (match = Primitive.date_cut(text, /(?<day>'?-?(?<!\d)\d+)-(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[^-.]*-(?<year>'?-?\d+)/i) ||
                   Primitive.date_cut(text, /\b(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[^-.]*-(?<day>'?-?\d+)(?:-(?<year>'?-?\d+))?/i))
      Primitive.date_assign(parts, match[:year], Primitive.date_month_number(match[:month]).to_s, match[:day])
    elsif (match = Primitive.date_cut(text, %r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) ||
                   Primitive.date_cut(text, /('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/))
      Primitive.date_assign(parts, match[1], match[2], match[3])
    end
  end

  # ISO 8601's week dates, ordinal dates and dates without a year, and then a year, month or day alone.
  Primitive.adopt def date_guess_partial(text, parts)
    match = Primitive.date_cut(text, /\b(?<cwyear>\d\d|\d{4})?-?w(?<cweek>\d\d)(?:-?(?<cwday>\d))?\b/i) ||
            Primitive.date_cut(text, /-w-(?<cwday>\d)\b/i) ||
            Primitive.date_cut(text, /--(?<mon>\d\d)?-(?<mday>\d\d)\b/) ||
            Primitive.date_cut(text, /--(?<mon>\d\d)(?<mday>\d\d)?\b/) ||
            (!text.match?(/[,.](?:\d\d|\d{4})-\d{3}\b/) && Primitive.date_cut(text, /\b(?<year>\d\d|\d{4})-(?<yday>\d{3})\b/)) ||
            (!text.match?(/\d-\d{3}\b/) && Primitive.date_cut(text, /\B-(?<yday>\d{3})\b/)) ||
            Primitive.date_cut(text, /'(?<year>\d+)\b/) ||
            Primitive.date_cut(text, /\b(?<mon>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\S*/i) ||
            Primitive.date_cut(text, /(?<!\d)(?<mday>\d+)(?:st|nd|rd|th)\b/i)
    match&.named_captures(symbolize_names: true)&.each do |name, found|
      parts[name] = found.match?(/\d/) ? found.to_i : Primitive.date_month_number(found) if found
    end
  end

  # Takes two digits for each name, from the right, and all that remain for the last.
  Primitive.adopt def date_split_from_right(digits, names, parts)
    number = digits.to_i
    names.first((digits.size + 1) / 2).each_with_index do |name, index|
      number, parts[name] = index == names.size - 1 ? [0, number] : number.divmod(100)
    end
  end

  Primitive.adopt def date_split_day_digits(digits, parts)
    fields = { 2 => "mday 2", 3 => "yday 3", 4 => "mon 2 mday 2", 5 => "year 2 yday 3", 6 => "year 2 mon 2 mday 2", 7 => "year 4 yday 3",
               8 => "year 4 mon 2 mday 2", 10 => "year 2 mon 2 mday 2 hour 2 min 2", 12 => "year 4 mon 2 mday 2 hour 2 min 2",
               14 => "year 4 mon 2 mday 2 hour 2 min 2 sec 2" }[digits.size] or return
    digits = digits.dup
    fields.split.each_slice(2) { |name, size| parts[name.to_sym] = digits.slice!(0, size.to_i).to_i }
    parts[:has_century] = true if fields.start_with?("year 4 mon")
  end

  # Digits with nothing between them. A fraction shows that the last of them are seconds.
  Primitive.adopt def date_guess_compact(text, parts)
    match = Primitive.date_cut(text, /('?-?)(?<!\d)(\d{2,14}) (?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)? (?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d+[^\]]*\]))?/xi)
    sign, digits, clock, fraction, zone = match&.captures
    return unless digits

    if fraction && !clock
      Primitive.date_split_from_right(digits, %i[sec min hour mday mon year], parts)
      parts[:has_century] = true if digits.size == 14
    elsif sign.start_with?("'") && digits.size == 4
      parts.update(year: digits[0, 2].to_i, mon: digits[2, 2].to_i)
    else
      Primitive.date_split_day_digits(digits, parts)
    end
    parts[:year] = -parts[:year] if sign.end_with?("-") && parts[:year]
    if clock&.size&.even?
      names = %i[hour min sec]
      Primitive.date_split_from_right(clock, (fraction ? names : names.first(clock.size / 2)).reverse, parts)
    end
    parts[:sec_fraction] = Primitive.date_fraction(fraction) if fraction && !fraction.empty?
    Primitive.date_assign_zone(zone, parts) if zone
  end

  # It may be bracketed, as "[+9:JST]".
  Primitive.adopt def date_assign_zone(zone, parts)
    return parts[:zone] = zone unless zone.start_with?("[")

    offset, name = zone[1...-1].split(":", 2)
    parts[:zone] = name || offset
    parts[:offset] = Primitive.date_zone_offset(offset.match?(/\A\d/) ? "+#{offset}" : offset)
  end

  # A number that is left over is the hour or the day, whichever is missing.
  Primitive.adopt def date_guess_leftover(text, parts)
    number = text[/\A\s*(\d\d?)\s*\z/, 1]&.to_i or return
    if parts[:hour]
      parts[:mday] ||= number if number.between?(1, 31)
    elsif parts[:mday] && number <= 24
      parts[:hour] = number
    end
  end

  Primitive.adopt def date_guess(given, completes_year)
    parts = Primitive.date_read_usual(given)
    return parts if parts

    Primitive.raise(ArgumentError, "string should have ASCII compatible encoding") unless given.encoding.ascii_compatible?

    text = given.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
    parts = {}
    weekday = Primitive.date_cut(text, %r{\b(sun|mon|tue|wed|thu|fri|sat)[^-/\d\s]*}i)
    parts[:wday] = Primitive.date_weekday_number(weekday[1]) if weekday
    Primitive.date_guess_time(text, parts)
    Primitive.date_guess_with_month_name(text, parts) || Primitive.date_guess_separated(text, parts) ||
      Primitive.date_guess_partial(text, parts) || Primitive.date_guess_compact(text, parts)
    is_before_era = parts.delete(:is_before_era) | Primitive.date_cut(text, /\b(?:bce?\b|b\.c\.(?:e\.)?)/i)
    Primitive.date_guess_leftover(text, parts)
    completes_year = false if parts.delete(:has_century)
    %i[cwyear year].each do |name|
      year = parts[name] or next
      year = 1 - year if is_before_era
      parts[name] = completes_year && year.between?(0, 99) ? Primitive.date_full_year(year) : year
    end
    parts[:offset] ||= Primitive.date_zone_offset(parts[:zone]) if parts[:zone]
    parts
  end
end
