# frozen_string_literal: true

it "keeps a copy apart from the long string whose bytes it shares" do
  original = "ab" * 200
  copy = original.dup
  tail = original[100..]
  original.setbyte(-1, 33)
  tail << "?"
  [original[-2..], copy[-2..], tail[-3..]].should == ["a!", "ab", "ab?"]
end

it "appends and inserts itself across the move to a larger buffer" do
  text = +"é1"
  8.times { text << text }
  text.should == "é1" * 256
  text.insert(1, text).should == "é#{"é1" * 256}1#{"é1" * 255}"
  (+"ab").then { |pair| pair.concat(pair, pair) }.should == "ababab"
end

it "notices each change in validity" do
  text = +"\xC3"
  text.valid_encoding?.should == false
  (text << "\xA9").valid_encoding?.should == true
  text.ascii_only?.should == false
  text[0] = "e"
  text.ascii_only?.should == true
  text.setbyte(0, 0xff)
  text.valid_encoding?.should == false
end

it "takes the encoding of the side that is not ASCII" do
  ("a".b + "é").encoding.should == Encoding::UTF_8
  (+"a" << "\xff".b).encoding.should == Encoding::BINARY
  (String.new(encoding: "US-ASCII") << 200).encoding.should == Encoding::BINARY
  -> { "é" + "\xff".b }.should_raise Encoding::CompatibilityError, "incompatible character encodings: UTF-8 and BINARY (ASCII-8BIT)"
end

it "refuses to change a frozen string, even when nothing would change" do
  %i[strip! upcase! chomp! squeeze! clear reverse! succ!].each { |name| -> { "".public_send(name) }.should_raise FrozenError }
end

it "refuses impossible sizes" do
  -> { "abcdefgh" * (2**61) }.should_raise ArgumentError
  -> { "x".center((2**63) - 1, "ab") }.should_raise ArgumentError
  "abc"[1, 2**62].should == "bc"
end

it "finds text only at the start of a character" do
  katakana = "ソ".encode("Shift_JIS")
  katakana.b.should.include? "\\"
  [katakana.index("\\"), katakana.rindex("\\"), katakana.end_with?("\\")].should == [nil, nil, false]
  "é".start_with?("\xC3").should == false
  -> { "é".byteindex("a", 1) }.should_raise IndexError, "offset 1 does not land on character boundary"
end

it "slices and assigns by pattern" do
  text = +"größe: 42"
  text[/(?<value>\d+)/, :value].should == "42"
  text[/\d/] = "1"
  text.slice!(/ö./).should == "öß"
  text.should == "gre: 12"
end

it "trims line endings, blanks and selected characters" do
  ["a\r\n".chomp, "a\r".chomp, "a\n\r\n".chomp(""), "a\r\n".chop, "aé".chop].should == %w[a a a a a]
  "\0 a b\t\0".strip.should == "a b"
  "--é-b_".strip("_\\-").should == "é-b"
  "a\r\n".encode("UTF-16LE").chomp.should == "a".encode("UTF-16LE")
end

it "pads by characters" do
  ["é".center(6, "äb"), "é".ljust(3), "é".rjust(2, "0")].should == ["äbéäbä", "é  ", "0é"]
end

it "translates ranges, negations and escapes" do
  "héllo".tr("a-yé", "b-zè").should == "ièmmp"
  "héllo".tr("^l", "*").should == "**ll*"
  "aabbcc".tr_s("ab", "x").should == "xcc"
  "a\\b-".delete("\\b\\-").should == "a\\"
  -> { "\xffa".squeeze }.should_raise ArgumentError, "invalid byte sequence in UTF-8"
  "añña  b".squeeze("^ ").should == "aña  b"
  ("ab\n" * 1000).count("\n").should == 1000
  -> { "a".count("z-a") }.should_raise ArgumentError, 'invalid range "z-a" in string transliteration'
end

it "maps case by Unicode's full rules" do
  ["straße".upcase, "ǆemal".capitalize, "ÀbÇ".swapcase, "Straße".downcase(:fold)].should == %w[STRASSE ǅemal àBç strasse]
  ["ıi".upcase(:turkic), "éa".upcase(:ascii)].should == %w[Iİ éA]
  "éÿ".encode("ISO-8859-1").upcase.encode("UTF-8").should == "Éÿ"
  ["ÄB".casecmp?("äb"), "ÄB".casecmp("äb")].should == [true, -1]
end

it "counts on like an odometer" do
  %w[az Zz a9 1.9 1.z -9 <<z>> ***].map(&:succ).should == %w[ba AAa b0 2.0 1.aa -10 <<aa>> **+]
  "\xff".b.succ.should == "\x01\x00".b
  "08".upto("11").to_a.should == %w[08 09 10 11]
  "9".upto("11", true).to_a.should == %w[9 10]
  "y".upto("ab").to_a.should == []
end

it "quotes what could not be read back" do
  "\#{a} #b \e\0\x7f\xff".inspect.should == '"\#{a} #b \e\u0000\u007F\xFF"'
  "é\u{1f600}".dump.should == '"\u00E9\u{1F600}"'
  "あ".encode("EUC-JP").inspect.should == '"\x{A4A2}"'
  %i[a? a= []= @a $1 $-w @1 a?b 9 =].map(&:inspect).should == %w[:a? :a= :[]= :@a :$1 :$-w :"@1" :"a?b" :"9" :"="]
end

it "cuts lines, paragraphs and grapheme clusters" do
  "a\r\nb\n\nc".lines(chomp: true).should == ["a", "b", "", "c"]
  "a\nb\n\n\nc".lines("").should == ["a\nb\n\n", "c"]
  clusters = ["e\u0301", "\r\n", "🇯🇵", "🇫🇷", "👩\u200d💻", "\u1112\u1161\u11ab", "\u0915\u094d\u0937"]
  clusters.join.grapheme_clusters.should == clusters
end

it "walks through a snapshot while the block empties the string" do
  text = "é\n" * 100
  seen = []
  text.each_line { |line| seen << line and text.clear }
  seen.should == ["é\n"] * 100
end

it "scrubs each broken sequence once" do
  "a\xE3\x81b\xFF\xFF".scrub("?").should == "a?b??"
  "\xE3\x81".scrub { |bytes| bytes.unpack1("H*") }.should == "e381"
end

it "reads numbers" do
  ["12abc".to_i, "z".to_i(36), "0x1f".hex, "0b11".oct, "1_0.5e1".to_f].should == [12, 35, 31, 3, 105.0]
end

it "replaces each character of a long string in turn" do
  text = "aé漢" * 100
  text.size.times { |i| text[i] = i.even? ? "ж" : "z" }
  text.should == "жz" * 150
  text.size.times { |i| text[i] = "a" }
  [text.ascii_only?, text.size].should == [true, 300]
end

it "compares long strings without regard to case" do
  random = Random.new(1)
  300.times do
    left = Array.new(random.rand(20)) { "@AZ[`az{é"[random.rand(9)] }.join
    right = left.swapcase(:ascii) + ["", "A"].sample(random:)
    right[random.rand(right.size)] = "Z" if random.rand(2).zero? && !right.empty?
    left.casecmp(right).should == (left.downcase(:ascii) <=> right.downcase(:ascii))
  end
end

it "warns once when a Symbol's string is changed" do
  warnings = []
  Warning.define_singleton_method(:warn) { |message, **| warnings << message }
  verbose, deprecated, $VERBOSE, Warning[:deprecated] = $VERBOSE, Warning[:deprecated], false, true
  text = :word.to_s
  (+text).equal?(text).should == false
  (text << "s" << "!").should == "words!"
  warnings.map { |message| message[/string returned.*/] }.should == ["string returned by :word.to_s will be frozen in the future"]
ensure
  $VERBOSE, Warning[:deprecated] = verbose, deprecated
  Warning.singleton_class.remove_method(:warn)
end

it "lists the built-in symbols and those made since" do
  made = "made #{self}".to_sym
  ([:each, made] - Symbol.all_symbols).should == []
end

it "squeezes one byte wherever its runs lie" do
  random = Random.new(2)
  100.times do |size|
    text = Array.new(size) { "abcdefé  "[random.rand(9)] }.join
    text.squeeze(" ").should == text.gsub(/ +/, " ")
  end
end

it "edits a long copy and leaves the original alone" do
  original = "0123456789" * 30
  original.dup.insert(2, "xy").should == "01xy#{original[2..]}"
  original.dup.tap { |copy| copy[5, 290] = "é" }.should == "01234é56789"
  original.should == "0123456789" * 30
end

it "changes ASCII's case in place, and says whether it did" do
  %i[upcase! downcase! capitalize! swapcase!].product(["", "1", "Ab", "ab", "AB", "aB" * 200]) do |name, text|
    expected = text.send(name.to_s.chop)
    copy = text.dup
    [copy.send(name), copy].should == [(expected unless expected == text), expected]
  end
  ("é" * 300).upcase.should == "É" * 300
  ("ßa" * 300).encode("ISO-8859-1").upcase.should == "SSA" * 300
end

it "translates in place when a listed character becomes itself" do
  [(+"abc").tr!("a-b", "a-b"), (+"abc").tr!("x-z", "a"), (+"abc").tr!("^a-c", "x"), (+"abc").tr!("^a", "x")].should == ["abc", nil, nil, "axx"]
end

it "pads and repeats long text" do
  text = "é#{'a' * 300}"
  [text.center(304), text.rjust(303, "0"), text * 3].should == [" #{text}  ", "00#{text}", text + text + text]
  "é\u0085\u0378À\n".inspect.should == '"é\u0085\u0378À\n"'
end
