# frozen_string_literal: true

def finds(source, text) = Regexp.new(source).match(text).to_a

it "keeps \\w, \\d and \\s within ASCII, but not \\b or the brackets" do
  [finds('\w+', "été"), finds('(?u)\w+', "été"), finds("[[:alpha:]]+", "été"), finds("(?a)[[:alpha:]]+", "été")].should ==
    [["t"], ["été"], ["été"], ["t"]]
  [finds('\bt', "été"), finds('(?a)\bt', "été"), finds("[[:punct:]]+", "a$+¿")].should == [[], ["t"], ["$+¿"]]
end

it "knows the properties of recent characters" do
  [finds('\p{Kawi}', "\u{11f04}"), finds('\p{Emoji}', "\u{1fae9}"), finds('\p{Age=15.0}', "\u{1fae9}")].map(&:size).should == [1, 1, 0]
  ["\u200d".match?(/[[:word:]]/), "α".match?(/\p{ g_REEK }/), "α".match?(/\P{^Greek}/)].should == [true] * 3
end

it "folds case beyond ASCII, but not into \\W" do
  ["STRASSE".match?(/straße/i), "ß".match?(/ss/i), "É".match?(/[é]/i), "\u212a".match?(/k/i)].should == [true] * 4
  ["ké".match?(/[\W]é/i), "K".match?(/[^k]/i), "\u212a".match?(/[\w-]/i)].should == [false] * 3
end

it "reads every kind of escape" do
  finds('\x41\101\u0041\u{41 42}\cA\C-b\e\xC3\xA9\y', "AAAAB\x01\x02\eéy").size.should == 1
  finds('(a)\11', "a\t").should == ["a\t", "a"]
end

it "reads sets with ranges, nesting and intersections" do
  [finds("[a-f&&[^aeiou]]+", "abcde"), finds("[^[^a]b]", "ba"), finds("[-a]+", "x-a"), finds('[\b]', "b\b")].should ==
    [["bcd"], ["a"], ["-a"], ["\b"]]
end

it "tells intervals from text" do
  [finds("a{,2}", "aaa"), finds("a{2}?b", "b"), finds("a{1,2}?", "aa"), finds("a{x}", "a{x}"), finds("a++a", "aaa")].should ==
    [["aa"], ["b"], ["a"], ["a{x}"], []]
end

it "applies an option up to the end of its group" do
  [finds("a(?i)b|c", "aC"), finds("(?i:a)b", "AB"), finds("(?x) a +  # note\n b", "aab")].should == [["aC"], [], ["aab"]]
end

it "numbers only named groups once there is one" do
  finds("(a)(?<x>b)(?<x>c)?", "ab").should == ["ab", "b", nil]
end

it "refers back to groups, calls them and tests them" do
  finds('(?<q>["\'])\w*\k<q>', %q("a' 'b')).first.should == "'b'"
  finds('(?<nest>\((?:[^()]|\g<nest>)*\))', "x#{"(" * 30}#{")" * 30}").first.size.should == 60
  finds('(?<byte>\d+){0}\g<byte>\.\g<byte>', "1.22").should == ["1.22", "22"]
  [finds('(<)?a(?(1)>|!)', "<a!").first, finds('(a)(b)\k<-2>', "aba").first].should == %w[a! aba]
end

it "has look-arounds, \\K, \\R, \\X and the absent operator" do
  [finds("(?<=é|bc)x(?!y)", "éxybcx"), finds('a\Kb', "ab"), finds('\R', "\r\n"), finds('\X', "e\u0301x")].should ==
    [["x"], ["b"], ["\r\n"], ["e\u0301"]]
  [finds("(?~ab)", "ccab"), finds('/\*(?~\*/)\*/', "/* a */ b */")].should == [["cca"], ["/* a */"]]
end

it "says what is wrong with a pattern" do
  {
    "(" => "end pattern with unmatched parenthesis", "a)" => "unmatched close parenthesis", "[a" => "premature end of char-class",
    "[z-a]" => "empty range in char class", "+" => "target of repeat operator is not specified", '\2' => "invalid backref number/name",
    "(?<=a*)" => "invalid pattern in look-behind", '\p{Nope}' => "invalid character property name {Nope}",
    '\u{d800}' => "invalid Unicode range", '\xff' => "invalid multibyte escape", '(?<a>\g<a>)' => "never ending recursion"
  }.each { |source, reason| -> { Regexp.new(source) }.should_raise RegexpError, "#{reason}: /#{source}/" }
  -> { Regexp.new(("(" * 20_000) + (")" * 20_000)) }.should_raise RegexpError
end

it "does not warn of a repeat around an interpolated one" do
  warnings = []
  Warning.define_singleton_method(:warn) { |message, **| warnings << message }
  verbose, $VERBOSE = $VERBOSE, true
  Regexp.new("#{/[a-c]+/}?d").match("abd")[0].should == "abd"
  warnings.should == []
ensure
  $VERBOSE = verbose
  Warning.singleton_class.remove_method(:warn)
end

it "shows all that follows a group name with a parenthesis in it" do
  -> { Regexp.new("(?<a)(?>b)") }.should_raise RegexpError, "invalid group name <a)(?>b)>: /(?<a)(?>b)/"
end
