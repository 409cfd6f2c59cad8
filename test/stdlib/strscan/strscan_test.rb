# frozen_string_literal: true

require "strscan"

it "anchors at the cursor, or at the start when the anchor is fixed" do
  [[false, "b", nil], [true, nil, "b"]].each do |fixed_anchor, anchored, behind|
    scanner = StringScanner.new("ab", fixed_anchor:)
    scanner.getch
    [scanner.check(/\Ab/), scanner.check(/(?<=a)b/)].should == [anchored, behind]
  end
end

it "reports the groups and surroundings of a search" do
  scanner = StringScanner.new("é: key=42;")
  scanner.scan_until(/(?<name>[a-z]+)=(?<value>\d+)(?<unit>px)?/).should == "é: key=42"
  [scanner.pre_match, scanner.matched, scanner.post_match].should == ["é: ", "key=42", ";"]
  scanner.named_captures.should == { "name" => "key", "value" => "42", "unit" => nil }
  [scanner[-2], scanner[4], scanner.pos, scanner.charpos].should == ["42", nil, 10, 9]
  scanner.values_at(:name, 2).should == %w[key 42]
  scanner.unscan.pos.should == 0
  -> { scanner.unscan }.should_raise StringScanner::Error
end

it "keeps any number of groups" do
  scanner = StringScanner.new("x" * 40)
  scanner.skip(Regexp.new("(x)" * 40)).should == 40
  scanner.dup.captures.should == ["x"] * 40
end

it "scans integers" do
  scanner = StringScanner.new("-0x1f 0x #{'9' * 30}")
  scanner.scan_integer(base: 16).should == -31
  scanner.skip(" ")
  scanner.scan_integer(base: 16).should == 0
  scanner.scan_integer.should == nil
  scanner.skip_until(" ")
  scanner.scan_integer.should == (10**30) - 1
end

it "stays inside a string that shrinks" do
  scanner = StringScanner.new(+"abcd")
  scanner.scan(/abc/)
  scanner.string.replace("a")
  [scanner.matched, scanner.rest, scanner.post_match, scanner.peek(1), scanner.scan(//)].should == ["a", "", nil, "", nil]
end

it "goes on from the middle of a character" do
  scanner = StringScanner.new("€é")
  scanner.get_byte.should == "\xE2"
  scanner.skip_until(/é/).should == 4
end

it "shows where it is" do
  scanner = StringScanner.new("abc déf ghijkl")
  scanner.pos = 9
  scanner.inspect.should == '#<StringScanner 9/15 "...d\xC3\xA9f " @ "ghijk...">'
end

it "cuts random text into the tokens that String#scan finds" do
  random = Random.new(7)
  token = /\d+|[a-zé]+|\s+|./m
  50.times do
    text = Array.new(random.rand(60)) { "ab é1\n2€".chars.sample(random:) }.join
    scanner = StringScanner.new(text)
    Enumerator.produce { scanner.scan(token) }.take_while(&:itself).should == text.scan(token)
  end
end

it "raises when it was never initialised" do
  scanner = StringScanner.allocate
  %i[terminate reset pos rest getch eos? matched unscan].each { |name| -> { scanner.public_send(name) }.should_raise ArgumentError }
end
