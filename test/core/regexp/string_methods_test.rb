# frozen_string_literal: true

it "fills in a replacement's references" do
  "a-b".sub(/(-)(x)?/, '<\0\1\2\`\\\'\\\\\q>').should == 'a<--ab\\\\q>b'
  "ab".gsub(/(?<letter>.)/, '\k<letter>\1.').should == "a.b."
  "a.b".gsub(".", '\0\0').should == "a..b"
end

it "replaces from a Hash or a block" do
  "abc".gsub(/[ab]/, "a" => 1).should == "1c"
  "a1b2".gsub(/(\d)/) { $1.succ.tap { "x" =~ /x/ } }.should == "a2b3"
  $~.offset(0).should == [3, 4]
end

it "steps over a whole character after an empty match" do
  ["éa".gsub("", "-"), "baac".gsub(/a*/, "-"), "éa".scan(/x*/)].should == ["-é-a-", "-b--c-", ["", "", ""]]
end

it "changes a string in place only if something matches" do
  text = +"aa"
  [text.sub!(/x/, "y"), text.gsub!("a") { "b" }.equal?(text), text].should == [nil, true, "bb"]
  -> { text.gsub!(/b/) { text << "!" } }.should_raise RuntimeError, "string modified"
  -> { "a".sub!(/x/, "") }.should_raise FrozenError
end

it "takes on a replacement's encoding if it must" do
  "a-".b.gsub("-", "é").should == "aé"
  -> { "\xff-".b.gsub("-", "é") }.should_raise Encoding::CompatibilityError
end

it "scans for matches or for their groups" do
  pairs = []
  "a=1, b=".scan(/(\w)=(\d)?/) { |name, value| pairs << [name, value, $~.begin(0)] }
  pairs.should == [["a", "1", 0], ["b", nil, 5]]
end

it "splits on whitespace, text or a pattern" do
  [" a \n b\0c ".split, " a b ".split(" ", -1), "a,b,,".split(","), "a,b,c".split(",", 2), "".split(",", -1)].should ==
    [["a", "b\0c"], ["a", "b", ""], %w[a b], ["a", "b,c"], []]
  ["éab".split(""), "a b".split(/ */), "a1b".split(/(\d)(x)?/), ",a".split(/,/), "ab".split(//, -1)].should ==
    [%w[é a b], %w[a b], %w[a 1 b], ["", "a"], ["a", "b", ""]]
end

it "loses nothing when it splits or partitions" do
  random = Random.new(1)
  500.times do
    text = Array.new(random.rand(9)) { ["a", "b", "é", ","].sample(random:) }.join
    separator = [",", "a", "ab", "é,"].sample(random:)
    [text.split(separator, -1).join(separator), text.partition(separator).join, text.rpartition(/#{separator}/).join].should == [text] * 3
    text.split(/#{separator}/).should == text.split(separator)
    text.gsub(/#{separator}/, "-").should == text.split(separator, -1).join("-")
  end
end

it "matches Symbols as their names" do
  [:abc =~ /b/, :abc.match?("c$"), :abc.match(/(b)/) { |match| match[1] }, $1].should == [1, true, "b", "b"]
end
