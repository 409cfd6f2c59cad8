# frozen_string_literal: true

it "lays out integers" do
  format("%5d|%-5d|%05d|%+.3d|% d", 42, 42, -42, 7, 7).should == "   42|42   |-0042|+007| 7"
  format("%#x %#o %#b %X", 255, 8, 5, 2**70).should == "0xff 010 0b101 400000000000000000"
end

it "shows negative numbers in two's complement unless a sign is asked for" do
  format("%x %#010x %b %o %+x", -255, -1, -5, -8, -255).should == "..f01 0x..ffffff ..1011 ..70 -ff"
end

it "lays out floats" do
  format("%.2f %e %g %#g %08.2f", 2.675, 12_345.678, 1e-5, 1.5, -1.5).should == "2.68 1.234568e+04 1e-05 1.50000 -0001.50"
  format("%05f %+f %a %.0a", Float::INFINITY, Float::NAN, 0.5, 1.5).should == "  Inf +NaN 0x1p-1 0x1p+1"
end

it "rounds what looks like a tie to even" do
  format("%.2f %.2f %.1f %.0f %.2e", 5.015, 5.025, 0.35, 2.5, 1.115).should == "5.02 5.02 0.4 2 1.12e+00"
end

it "loses no digit of an Integer or a Rational" do
  format("%.1f %.20f", (10**25) + 1, Rational(2, 3)).should == "10000000000000000000000001.0 0.66666666666666666667"
end

it "measures text in characters" do
  format("%4s|%-3.2s|%c%c|%p", "é", "あいう", 0x3042, "éa", nil).should == "   é|あい |あé|nil"
end

it "finds arguments by position, star and name" do
  format("%2$s %1$s", 1, 2).should == "2 1"
  format("%*d|%.*f", -3, 1, 1, 0.25).should == "1  |0.2"
  ("%<count>03d %{name}" % { count: 7, name: :a }).should == "007 a"
  -> { format("%{other}", name: 1) }.should_raise(KeyError, "key{other} not found").key.should == :other
end

it "explains a malformed pattern" do
  { "%" => /incomplete/, "%y" => /malformed/, "%d %d" => /too few/, "%1$d %d" => /mixed/, "%99999999999d" => /width too big/ }
    .each { |pattern, message| -> { format(pattern, 1) }.should_raise ArgumentError, message }
end

it "packs numbers in either byte order" do
  packed = [1, 2, -2, 1.5].pack("nVs>g")
  packed.should == "\0\1\2\0\0\0\xff\xfe\x3f\xc0\0\0".b
  packed.unpack("nVs>gC").should == [1, 2, -2, 1.5, nil]
  packed.unpack1("C", offset: 6).should == 255
end

it "packs text, and picks the encoding by the directives" do
  %w[ab cd ef].pack("a3A3Z*").should == "ab\0cd ef\0"
  "ab\0cd ef\0".unpack("Z*A3@0a").should == %w[ab cd a]
  [[0xe9].pack("U"), ["a"].pack("m"), [1].pack("C")].map(&:encoding).should == [Encoding::UTF_8, Encoding::US_ASCII, Encoding::BINARY]
  [65].pack("C", buffer: +"é").should == "éA"
end

it "rejects what it cannot pack or unpack" do
  -> { [].pack("C") }.should_raise ArgumentError, "too few arguments"
  -> { [1].pack("y") }.should_raise ArgumentError, "unknown pack directive 'y' in 'y'"
  -> { "YR==".unpack("m0") }.should_raise ArgumentError, "invalid base64"
  -> { "a".unpack("x2") }.should_raise ArgumentError, "x outside of string"
  -> { "12345678".unpack("p") }.should_raise ArgumentError, "no associated pointer"
end

it "starts a subnormal number with a 1 in hexadecimal" do
  format("%a %.1a %.0a", 5e-324, 3e-320, 1.9).should == "0x1p-1074 0x1.8p-1062 0x1p+1"
end

it "takes a field's encoding from all of its text, and refuses a code that is no character" do
  format("%c", "a\xff".b).encoding.should == Encoding::BINARY
  -> { format("é%.1s", "a\xff".b) }.should_raise Encoding::CompatibilityError
  -> { format("%c", 0x110000) }.should_raise ArgumentError, "invalid character"
end

it "packs to UTF-8 only if there is nothing but text" do
  [[233].pack("U"), [233, 1].pack("UC"), [233, "a"].pack("Um")].map { |text| text.encoding.name }.should == %w[UTF-8 ASCII-8BIT UTF-8]
end

it "unpacks damaged text as far as it goes" do
  "a=zzb".unpack("Ma*").should == %w[a=zzb zzb]
  "\x01\xff".unpack("w*a*").should == [1, ""]
  "0g".unpack("u").should == ["\0"]
end

it "pads a precision beyond a Float's digits with zeros" do
  format("%.2000f", 0.5).should == "0.5#{'0' * 1999}"
  format("%.1100f", 2.0**-1000).should.end_with?("625#{'0' * 100}")
  format("%.2000f", -3).should == "-3.#{'0' * 2000}"
  format("%.2000E", 1.5).should == "1.5#{'0' * 1999}E+00"
  format("%#.2000g|%.2000g", 1.5, 1.5).should == "1.5#{'0' * 1998}|1.5"
  format("%.2000a", 1.5).should == "0x1.8#{'0' * 1999}p+0"
  format("%02010.2000e", 1.5).size.should == 2010 if RUBY_ENGINE == "carmine" # CRuby miscounts here.
end
