# frozen_string_literal: true

require_relative "../../support/library"
require "json"
require "stringio"

def random_text(random) = Array.new(random.rand(20)) { ["a", " ", "é", "😀", "\"", "\\", "/", "\n", "\0", "\u2028", "!", "#"].sample(random:) }.join

def random_document(random, depth = 4)
  case random.rand(depth > 0 ? 9 : 5)
  when 0 then [nil, true, false].sample(random:)
  when 1 then random.rand(10**random.rand(1..25)) * [1, -1].sample(random:)
  when 2 then (random.rand - 0.5) * (10.0**random.rand(-30..30))
  when 3 then random.rand(-99_999..99_999) / 100.0
  when 4 then random_text(random)
  when 5, 6 then Array.new(random.rand(5)) { random_document(random, depth - 1) }
  when 7 then %w[id name tags].to_h { |name| [name, random_document(random, depth - 1)] }
  else Array.new(random.rand(12)) { [random_text(random), random_document(random, depth - 1)] }.to_h
  end
end

it "parses what it generated, in every style" do
  random = Random.new(11)
  200.times do
    document = [random_document(random)]
    [JSON.generate(document), JSON.pretty_generate(document).gsub("\n", "\r\n"), JSON.generate(document, ascii_only: true),
     JSON.generate(document, script_safe: true)].each { |text| JSON.parse(text).should.eql? document }
  end
end

it "keeps apart objects that have the same names" do
  first, second = JSON.parse('[{"a": 1, "b": 2}, {"a": 3, "b": 4}]')
  second["c"] = 5
  [first, second].should == [{ "a" => 1, "b" => 2 }, { "a" => 3, "b" => 4, "c" => 5 }]
end

it "writes floats in their shortest form" do
  JSON.generate([0.1, -0.0, 100.0, 1e15, 1.5e-7, 1.234e-10, 12_345.678901]).should == "[0.1,-0.0,100.0,1e+15,0.00000015,1.234e-10,12345.678901]"
  -> { JSON.generate([Float::NAN]) }.should_raise JSON::GeneratorError, "NaN not allowed in JSON"
end

it "rejects every truncation, a byte order mark and deep nesting" do
  text = '{"a": [1.5e3, "x\u00e9\ud83d\ude00\n", null], /* note */ "b": {}}'
  text.size.times { |size| -> { JSON.parse(text[0, size]) }.should_raise JSON::ParserError }
  -> { JSON.parse("\uFEFF[]") }.should_raise JSON::ParserError, /unexpected character/
  -> { JSON.parse("[" * 200) }.should_raise JSON::NestingError, "nesting of 101 is too deep"
  -> { JSON.parse("[" * 5_000_000, max_nesting: false) }.should_raise SystemStackError
  -> { JSON.parse("[1 2]") }.should_raise(JSON::ParserError, "expected ',' or ']' after array value at line 1 column 4").column.should == 4
end

it "honours the parser's options" do
  JSON.parse('{"é": [1,],}', symbolize_names: true, allow_trailing_comma: true).should == { é: [1] }
  JSON.parse("[1.5]", decimal_class: Rational).should == [3/2r]
  JSON.parse('{"a": ["b"]}', freeze: true)["a"][0].should.frozen?
  JSON.parse("[1, [2]]", on_load: ->(value) { value.is_a?(Integer) ? -value : value }).should == [-1, [-2]]
  -> { JSON.parse('{"a": 1, "a": 2}', allow_duplicate_key: false) }.should_raise JSON::ParserError, /duplicate key "a"/
end

it "gives to_json the state at its depth" do
  custom = Class.new { def to_json(state) = { depth: state.depth }.to_json(state) }.new
  JSON.pretty_generate([custom]).should == %([\n  {\n    "depth": 1\n  }\n])
  JSON.dump({ 1 => :a }, StringIO.new).string.should == '{"1":"a"}'
end

it "converts or refuses what is no JSON in strict mode" do
  JSON::Coder.new { |value| value.to_f }.dump([1/2r]).should == "[0.5]"
  -> { JSON.generate([1/2r], strict: true) }.should_raise(JSON::GeneratorError).invalid_object.should == 1/2r
  -> { JSON.generate("\xFF") }.should_raise JSON::GeneratorError
  JSON.generate("é".encode("UTF-16LE")).should == '"é"'
end

it "reads a decimal as the nearest Float, and an integer of any length" do
  random = Random.new(5)
  texts = Array.new(3000) { "#{random.rand(10**random.rand(1..19))}.#{random.rand(10**18).to_s.rjust(18, '0')[0, random.rand(1..18)]}" }
  texts += %w[9007199254740993.0 9007199254740993.001 9007199254740995.0 999999999999999999.9 0.000000000000000001 -0.0]
  JSON.parse("[#{texts.join(',')}]").should == texts.map { |text| Float(text) }
  (1..22).each { |size| ["%s", "[%s]        "].each { |form| [*JSON.parse(format(form, "9" * size))].should == [10**size - 1] } }
end

it "tells apart names that start alike, and finds a special character anywhere" do
  names = (0..70).map { |size| "n" * size }
  document = names.flat_map { |name| [name, name, name, "#{name}x", "#{name}\""].map { |key| { "first" => 1, key => key } } }
  JSON.parse(JSON.generate(document)).should == document
  (1..20).each { |size| size.times { |index| JSON.generate(("a" * size).tap { |text| text[index] = "\n" }).size.should == size + 3 } }
end

it "gives each parse its own objects" do
  Array.new(4) { JSON.parse('{"a": 1, "b": [2]}').tap { |object| object["b"] << object.delete("a") } }.uniq.should == [{ "b" => [2, 1] }]
end

it "indents with any text, to any depth" do
  nested = 20.times.inject(1) { |inner, _| [inner] }
  JSON.pretty_generate(nested).lines[20].should == "#{' ' * 40}1\n"
  JSON.generate({ a: [1] }, indent: "->", object_nl: "\r\n", space_before: " ").should == %({\r\n->"a" :[->->1]\r\n})
end

it "lets a key write itself if its text is of a subclass of String" do
  shouting = Class.new(String) { def to_json(*) = %("#{upcase}") }
  JSON.generate({ shouting.new("a") => 1 }).should == '{"a":1}'
  shouting.define_method(:to_s) { self }
  JSON.generate({ shouting.new("a") => 1 }).should == '{"A":1}'
  -> { JSON.generate({ shouting.new("a") => 1 }, strict: true) }.should_raise JSON::GeneratorError
end
