# frozen_string_literal: true

ATOMS = ["a", "b", "é", ".", '\w', '\W', "[ab]", "[^a]", "[[:alpha:]]", '\n'].freeze
ANCHORS = ["^", "$", '\b', '\z', "(?<=a)", "(?<!b)"].freeze
REPEATS = ["*", "+", "?", "*?", "+?", "{1,2}", "*+"].freeze

def random_pattern(random, depth = 3)
  part = -> { random_pattern(random, depth - 1) }
  case random.rand(depth.zero? ? 2 : 8)
  when 0 then ATOMS.sample(random:)
  when 1 then ATOMS.sample(random:) + REPEATS.sample(random:)
  when 2 then ANCHORS.sample(random:) + part.call
  when 3 then "(#{part.call}|#{part.call})"
  when 4 then "(?:#{ATOMS.sample(random:)}#{part.call})#{REPEATS.sample(random:)}"
  when 5 then "(?#{%w[= ! > i:].sample(random:)}#{part.call})"
  else part.call + part.call
  end
end

def random_text(random) = Array.new(random.rand(8)) { ["a", "b", "A", " ", "\n", "é"].sample(random:) }.join
def offsets(match) = match && Array.new(match.size) { |group| match.offset(group) }

it "matches alike in every encoding" do
  random = Random.new(1)
  600.times do |round|
    source = random_pattern(random)
    encoding = %w[UTF-16LE UTF-16BE UTF-32BE ISO-8859-1 Windows-1252 CESU-8][round % 6]
    usual = Regexp.new(source)
    other = Regexp.new(source.encode(encoding))
    4.times do
      text = random_text(random)
      [source, text, offsets(usual.match(text))].should == [source, text, offsets(other.match(text.encode(encoding)))]
    end
  end
end

# `(?~…)` sends a pattern to Oniguruma.
it "matches alike in both matchers" do
  random = Random.new(3)
  600.times do
    source = random_pattern(random)
    own = Regexp.new(source)
    other = Regexp.new("(?:#{source})(?:(?!)(?~a))?")
    4.times do
      text = random_text(random)
      [source, text, offsets(own.match(text))].should == [source, text, offsets(other.match(text))]
    end
  end
end

it "never takes the last byte of a character for a character" do
  text = "表ソa\\".encode("Windows-31J") # Both of the first two end in the byte of a backslash.
  [text.index(/\\/), text.index(/(?<=\\)./), text[/.*(?=[^a]\z)/].size, text.index(/[\\a]+/)].should == [3, nil, 3, 2]
  "aé".encode("EUC-JP").index(Regexp.new("(?<=é)$".encode("EUC-JP"))).should == 2
  "\u0a00\u0100\n\u0a0a".encode("UTF-16LE").index(Regexp.new("$".encode("UTF-16LE"))).should == 2
end

it "knows the letters of code pages" do
  { "Windows-1252" => "œÉ", "Windows-1250" => "łŽ", "Windows-1253" => "λΩ", "KOI8-U" => "їЖ", "ISO-8859-13" => "šĀ" }.each do |encoding, word|
    text = "-#{word}-".encode(encoding)
    text[/[[:lower:]][[:upper:]]/].should == word.encode(encoding)
    text.index(Regexp.new(word[1].swapcase.encode(encoding), "i")).should == 2
  end
  "STRASSE".encode("ISO-8859-1").should.match? Regexp.new("straße".encode("ISO-8859-1"), "i")
end

it "does not try every way to match nothing before a back-reference" do
  pattern = Regexp.new('((k?.?+){2}|(\1{1,2}|\w|s{,2}){1,3}?a*+([^z]*))+?[^\w]k', "i")
  pattern.match("eabsz").should == nil
  next unless RUBY_ENGINE == "carmine"

  /\A(a|aa)*(?:\1b|c)/.match("#{'a' * 200}!").should == nil
  /\A(?:(?:a|aa)*!|(a|aa)*\1b)/.match("#{'a' * 200}b").offset(1).should == [198, 199]
end

# The first branch fails in so many ways that the search starts to memoise.
it "matches alike once it memoises" do
  random = Random.new(2)
  200.times do
    source = random_pattern(random)
    text = ("-" * 18) + random_text(random)
    [source, text, offsets(Regexp.new("(?:-|-)+\\d|#{source}").match(text))].should == [source, text, offsets(Regexp.new(source).match(text))]
  end
end

it "finishes patterns that plain backtracking never would" do
  text = "#{"a" * 50_000}!"
  [/^(a*)*$/, /^(a|aa)+$/, /(?:a?a?)+\d/, /^a*b?a*b?a*$/, /^(?:(?=a*)a)*$/].each do |pattern|
    [Regexp.linear_time?(pattern), pattern.match?(text)].should == [true, false]
  end
  Regexp.linear_time?(/(a)\1/).should == false
end

it "stops a search whose time is up" do
  ['^(a*)*(a*)*(a*)*\1\2\3$', '^(?<n>a+\g<n>?a|a)*$'].each do |source|
    -> { Regexp.new(source, timeout: 0.01).match?("#{"a" * 200}!") }.should_raise Regexp::TimeoutError, "regexp match timeout"
  end
end

it "lets another thread interrupt a search" do
  searcher = Thread.new { /^(a*)*(a*)*(a*)*\1\2\3$/.match?("#{"a" * 200}!") }
  sleep 0.01
  searcher.kill.join.should.equal? searcher
end

it "searches backwards, with \\G where the search began" do
  ["abcabc".rindex(/abc/, 3), "été été".rindex(/t\G/, 2), "aaa".rpartition(/a+/)].should == [3, 1, ["aa", "a", ""]]
end

it "respects the characters of other encodings" do
  "表a".encode("Shift_JIS").match?(/\\/).should == false
  Regexp.new("é".encode("ISO-8859-1"), "i").match?("É".encode("ISO-8859-1")).should == true
  "é".b.scan(/./n).size.should == 2
  -> { "\xff".match?(/a/) }.should_raise ArgumentError
  -> { "é".encode("ISO-8859-1").match?(/é/) }.should_raise Encoding::CompatibilityError
end

it "does not move an empty group in a pass that matches nothing" do
  [/(?:(a*)*b)+/.match("bb").offset(1), /(?:(a|)*b)+/.match("bab").offset(1)].should == [[0, 0], [2, 2]]
end

it "brings no ASCII letter into a set by way of \\W" do
  "Éék\u212a".scan(/[\W&&[:upper:]]/i).should == ["É", "é", "\u212a"]
end

it "finds no malformed separator" do
  ["ー".partition("\xE3"), "ー".rpartition("\xE3")].should == [["ー", "", ""], ["", "", "ー"]]
end

it "stops a search that has many choices and no loop" do
  { "#{'(?:a|a)' * 40}b(?~c)" => "#{'a' * 41}cb", "#{'(?~' * 30}ab#{')' * 30}x" => "#{'a' * 50}x",
    "(?<=#{'(?:a|a)' * 40}b)(?~c)" => "#{'a' * 41}cb" }.each do |source, text|
    -> { Regexp.new(source, timeout: 0.01).match?(text) }.should_raise Regexp::TimeoutError
  end
end
