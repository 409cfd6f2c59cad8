# frozen_string_literal: true

require_relative "../../support/library"
require "date"

it "names every day in each notation, across any reform" do
  random = Random.new(9)
  [Date::ITALY, Date::ENGLAND, Date::JULIAN, Date::GREGORIAN].each do |reform|
    days = [*2_299_100..2_299_300, *2_361_200..2_361_240] + Array.new(100) { random.rand(-(10**9)..(10**9)) }
    days.each do |number|
      date = Date.jd(number, reform)
      [Date.new(date.year, date.mon, date.mday, reform), Date.ordinal(date.year, date.yday, reform),
       Date.commercial(date.cwyear, date.cweek, date.cwday, reform)].map(&:jd).should == [number] * 3
    end
  end
end

it "skips the days that the reform took" do
  (Date.new(1582, 10, 4) + 1).to_s.should == "1582-10-15"
  (Date.new(1582, 9, 10) >> 1).to_s.should == "1582-10-04"
  Date.new(1582, 10, 15).strftime("%j %U %V %a").should == "278 39 40 Fri"
  Date.new(1500, 2, -1).strftime("%F %-j %^b|%6e").should == "1500-02-29 60 FEB|    29"
  -> { Date.new(1582, 10, 10) }.should_raise Date::Error, "invalid date"
end

it "agrees with Time" do
  random = Random.new(10)
  100.times do
    time = Time.at(random.rand(-(10**10)..(10**10)), random.rand(1000), :millisecond, in: random.rand(-48..48) * 900)
    moment = time.to_datetime
    moment.strftime("%c %L %:z %j %G-%V %s").should == time.strftime("%c %L %:z %j %G-%V %s")
    [moment.to_time, DateTime.iso8601(moment.iso8601(3)), Marshal.load(Marshal.dump(moment))].should == [time, moment, moment]
    DateTime.strptime(moment.strftime("%Q %z"), "%Q %z").iso8601(3).should == moment.iso8601(3)
  end
end

it "calculates exactly" do
  moment = DateTime.new(2024, 1, 31, 23, 30, 0.5r, "+09:00")
  [(moment >> 1).to_s, (moment + (1/48r)).to_s].should == ["2024-02-29T23:30:00+09:00", "2024-02-01T00:00:00+09:00"]
  ((moment + (1/7r)) - moment).should == 1/7r
  { moment => 1 }[moment.new_offset(0)].should == 1
  Date.new(2024, 1, 5).step(Date.new(2024, 1, 1), -2).map(&:day).should == [5, 3, 1]
end

it "guesses at the common ways to write a date" do
  ["2001-02-03", "3rd Feb 2001", "February 3, 2001", "Sat, 03-Feb-01", "20010203", "2001/2/3", "3.2.2001", "2001-W05-6", "2001034",
   "H13.02.03"].each { |text| Date.parse(text).should == Date.new(2001, 2, 3) }
  DateTime.parse("Feb 3 2001 4:05 pm Mountain Daylight Time").to_s.should == "2001-02-03T16:05:00-06:00"
  Date._parse("20010203T040506,5-0330").values_at(:sec, :sec_fraction, :offset).should == [6, 1/2r, -12_600]
  -> { Date.parse("soon") }.should_raise Date::Error
  -> { Date.parse("1" * 129) }.should_raise ArgumentError, /exceeds the limit 128/
end

it "reads each standard format that it writes" do
  moment = DateTime.new(2019, 5, 1, 4, 5, 6)
  %i[iso8601 rfc3339 xmlschema rfc2822 httpdate jisx0301].each { |name| DateTime.public_send(name, moment.public_send(name)).should == moment }
end

it "scans by a format" do
  Date._strptime("69 1pm x", "%y %I%p").should == { year: 1969, hour: 13, leftover: " x" }
  Date.strptime("20240229", "%Y%m%d").should == Date.new(2024, 2, 29)
  Date.strptime("2024 09 0", "%Y %U %w").should == Date.new(2024, 3, 3)
  Date._strptime("13", "%m").should == nil
end

it "is not held up by letters that fold to two" do
  Date._parse("1pm #{'ß' * 60}7".encode("ISO-8859-1")).should == { hour: 13 }
end
