# frozen_string_literal: true

it "prints as something that means the same" do
  [%r{a/b}mi.inspect, /a/x.to_s, /(?i:a)/.to_s, /(?i:a)(b)/.to_s, Regexp.new("\0").inspect].should ==
    ['/a\/b/mi', "(?x-mi:a)", "(?i-mx:a)", "(?-mix:(?i:a)(b))", '/\x00/']
end

it "matches any text that it has escaped" do
  random = Random.new(1)
  300.times do
    text = Array.new(6) { random.rand(128).chr }.join
    Regexp.new("\\A#{Regexp.escape(text)}\\z", Regexp::EXTENDED).should.match? text
  end
end

it "is tied to an encoding only by what it contains" do
  [/a/, /é/, /\u00e9/, /\p{L}/, /\xff/n, /a/e].map { |regexp| [regexp.encoding.name, regexp.fixed_encoding?] }.should ==
    [["US-ASCII", false], ["UTF-8", true], ["UTF-8", true], ["UTF-8", true], ["ASCII-8BIT", true], ["EUC-JP", true]]
end

it "joins alternatives" do
  [Regexp.union("a.", /b/i), Regexp.union([]), Regexp.union(:+)].should == [/a\.|(?i-mx:b)/, /(?!)/, /\+/]
end

it "tells of the last match through variables of the calling method" do
  "a-b-c" =~ /(x)?(b)(y)?/
  [$`, $&, $', $+, $1, $2].should == ["a-", "b", "-c", "b", nil, "b"]
  "z".match?(/z/)
  Regexp.last_match(0).should == "b"
  "z" =~ /y/
  $~.should == nil
end

it "assigns named groups to local variables" do
  /(?<year>\d{4})(?<month>-\d\d)?/ =~ "in 1995"
  [year, month].should == ["1995", nil]
end

it "keeps a match as it was when the string changes" do
  text = +"één twee"
  match = /(?<word>t\w+)(?<rest>!)?/.match(text)
  text.clear
  [match[:word], match[-2], match.offset(:word), match.byteoffset(1), match.pre_match].should == ["twee", "twee", [4, 8], [6, 10], "één "]
  [match.named_captures, match.values_at(0, :rest, 9), match.dup].should == [{ "word" => "twee", "rest" => nil }, ["twee", nil, nil], match]
  match.inspect.should == '#<MatchData "twee" word:"twee" rest:nil>'
  -> { match[:other] }.should_raise IndexError, "undefined group name reference: other"
end

it "still matches in a second encoding after many other patterns were made" do
  pattern = Regexp.new('(?<word>\w+)-(a|a)*$')
  pattern.match("x-aa")[:word].should == "x"
  300.times { |i| Regexp.new("other#{i}") }
  ["é y-a", "é y-a".encode("ISO-8859-1")].map { |text| pattern.match(text)[:word].b }.should == %w[y y]
  pattern.match?("x-#{'a' * 100}b").should == false
end

it "keeps the bytes of a binary pattern in its text" do
  Regexp.new("\xff".b).to_s.should == "(?-mix:\xff)".b
end

it "refuses an empty option group and an unknown bracket" do
  -> { Regexp.new("a(?)") }.should_raise RegexpError, /undefined group option/
  -> { Regexp.new("[[:é:]]") }.should_raise RegexpError, /invalid POSIX bracket type/
end

it "takes its encoding from an interpolated part that escapes a byte outside ASCII" do
  lead = /[\xC2-\xDF]/n
  /[\x80-\xBF]#{lead}/n.encoding.should == Encoding::BINARY
  /#{lead}+/.encoding.should == Encoding::BINARY
  /#{'a'.b}\xC2\xA0/.encoding.should == Encoding::UTF_8
  -> { /é#{lead}/ }.should_raise(RegexpError)
end

it "ignores the case of Greek and Cyrillic in the Japanese encodings" do
  %w[EUC-JP Windows-31J].product(%w[σя [α-ω][ж-я]]) do |encoding, source|
    Regexp.new(source.encode(encoding), "i").match?("ΣЯ".encode(encoding)).should == true
  end
end

it "names a group that has no end, and a last backslash before any other fault" do
  -> { Regexp.new("\\k<a}") }.should_raise(RegexpError, "invalid group name <a}>: /\\k<a}/")
  -> { Regexp.new("*\\") }.should_raise(RegexpError, "too short escape sequence: /*\\/")
end

it "refuses to substitute for part of a character" do
  -> { "é".sub("\xC3", "") }.should_raise(RegexpError)
end

it "takes half-width katakana for word characters in Shift_JIS" do
  "ﾃ".encode("Windows-31J").match?(Regexp.new("\\b[[:word:]]".encode("Windows-31J"))).should == true
end
