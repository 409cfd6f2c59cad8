# frozen_string_literal: true

# The rules are given in full, so that no zone files are needed.
def in_central_europe
  previous = ENV.fetch("TZ", nil)
  ENV["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
  yield
ensure
  ENV["TZ"] = previous
end

it "rebuilds any moment from its fields" do
  random = Random.new(1)
  500.times do
    time = Time.at(random.rand(-(10**random.rand(1..22))..(10**22)), in: random.rand(-86_399..86_399))
    Time.new(time.year, time.month, time.day, time.hour, time.min, time.sec, time.utc_offset).to_i.should == time.to_i
    (time + 86_400).wday.should == (time.wday + 1) % 7
  end
end

it "keeps fractions exactly" do
  (Time.at(0) + Rational(1, 3) + Rational(2, 3)).to_r.should == 1r
  Time.at(0.1).subsec.should == 0.1.to_r
  Time.at(-0.5).utc.inspect.should == "1969-12-31 23:59:59.5 UTC"
  Time.at(Rational(2, 3)).round(2).subsec.should == Rational(67, 100)
end

it "follows the local zone through its changes" do
  in_central_europe do
    Time.local(2024, 3, 31, 2, 30).to_s.should == "2024-03-31 03:30:00 +0200"
    twice = Time.local(2024, 10, 27, 2, 30) - 3600
    [twice.zone, (twice + 3600).zone, (twice + 3600).hour].should == ["CEST", "CET", 2]
  end
end

it "formats with flags and widths" do
  time = Time.new(2021, 1, 3, 4, 5, Rational(61, 10), "-03:30")
  time.strftime("%G-W%V-%u %j %U %W|%-d %_m %^a %#p %8B|%3N %12N|%z %:z %::z|%F %r %Q").should ==
    "2020-W53-7 003 01 00|3  1 SUN am  January|100 100000000000|-0330 -03:30 -03:30:00|2021-01-03 04:05:06 AM %Q"
end

it "parses what it inspects" do
  time = Time.new(12_345, 6, 7, 8, 9, Rational(21, 2), "+05:45")
  Time.new(time.inspect).then { |parsed| [parsed, parsed.utc_offset] }.should == [time, time.utc_offset]
  -> { Time.new("2020-01-02 03:04") }.should_raise ArgumentError, "missing sec part: 03:04"
  -> { Time.utc(2020, 13) }.should_raise ArgumentError, "mon out of range"
end

it "asks a time zone object for its offset" do
  zone = Object.new
  def zone.utc_to_local(time) = time + 7200
  def zone.local_to_utc(time) = time - 7200
  Time.new(1970, 1, 1, 2, 0, 0, zone).to_i.should == 0
  (Time.at(0, in: zone) + 60).then { |time| [time.hour, time.zone] }.should == [2, zone]
end

it "survives Marshal" do
  [Time.at(1, 123_456_789.5r, :nsec, in: "+01:00"), Time.utc(70_000), Time.utc(-5, 2, 3)].each do |time|
    Marshal.load(Marshal.dump(time)).inspect.should == time.inspect
  end
  Marshal.dump(Time.utc(1800)).should == "\x04\bIu:\tTime\x0F \x00\x00\xC0\x00\x00\x00\x00\x06d\x06:\tzoneI\"\bUTC\x06:\x06EF".b
end

it "reads its fields anew once its zone has changed" do
  time = Time.utc(2020, 12, 31, 23)
  [time.year, time.localtime("+05:30").year, time.xmlschema, time.xmlschema.encoding].should ==
    [2020, 2021, "2021-01-01T04:30:00+05:30", Encoding::US_ASCII]
end
