# frozen_string_literal: true

it "ignores case outside ASCII, in letters, ranges and properties" do
  "жук ЖУК Жук жак".scan(/жУк/i).should == %w[жук ЖУК Жук]
  "σςΣs".scan(/Σ/i).should == %w[σ ς Σ]
  "Ёж ЕЖ".scan(/[а-я]+/i).should == %w[ж ЕЖ]
  "éÉ1".scan(/[^é]/i).should == %w[1]
  "éÉ1".scan(/\p{Lu}/i).should == %w[é É]
  ["\u212a", "ſ"].map { |letter| [letter.match?(/[a-z]/i), letter.match?(/[\w]/i)] }.should == [[true, false]] * 2
end

it "negates a property outside brackets after it has gained its other cases" do
  "aBé1".scan(/\P{Upper}/i).should == %w[1]
  "aBé1".scan(/\p{^Lower}/i).should == %w[1]
  "aB1".scan(/[\P{Upper}]/i).should == %w[a B 1]
end

it "matches one character with the several that it folds to" do
  %w[straße STRASSE STRAẞE strase].map { |word| word.match?(/\Astraße\z/i) }.should == [true, true, true, false]
  %w[ofﬁcé oﬀicé oﬃcé oﬂcé].map { |word| word.match?(/\Aofficé\z/i) }.should == [true, true, true, false]
  ["éss".match?(/é[ßx]\z/i), "éßß".match?(/\Aéß+\z/i), "éssSS".match?(/\Aéß+\z/i)].should == [true, true, true]
  "éss".match?(/é\p{Alpha}\z/i).should == true
end

it "ignores case in a back-reference and a look-behind" do
  ["éÉ".match?(/(.)\1/i), "жЖ".match?(/(.)\1/i), "éè".match?(/(.)\1/i)].should == [true, true, false]
  "ЖуЖУ".gsub(/(?<=[[:alpha:]])у/i, "-").should == "Ж-Ж-"
end

it "finds any seeded word in its other cases" do
  random = Random.new(1)
  letters = "abksÉжЯΣωǅ".chars
  200.times do
    word = Array.new(random.rand(1..5)) { letters.sample(random:) }.join
    [word.upcase, word.downcase].each { |text| "· #{text}".index(Regexp.new(word, Regexp::IGNORECASE)).should == 2 }
  end
end

it "takes the same clusters with \\X as `grapheme_clusters` does" do
  text = "a\u0301\r\n🇯🇵🇯क्षि👩‍👩‍👧각"
  text.scan(/\X/).should == text.grapheme_clusters
end
