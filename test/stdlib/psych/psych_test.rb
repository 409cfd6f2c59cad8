# frozen_string_literal: true

require_relative "../../support/library"
require_relative "../../support/subprocess"
require "stringio"
require "yaml"

it "loads what it dumped" do
  random = Random.new(4)
  scalars = [nil, true, 12, -1.5, "", "yes", "1e3", "naïve", "two\nlines", " padded ", "a: b", "\xFF".b, :name, "x" * 200]
  30.times do
    document = Array.new(6) { [scalars.sample(random:), scalars.sample(random.rand(4), random:)] }.to_h
    YAML.unsafe_load(YAML.dump(document)).should == document
  end
end

it "reads an IO, UTF-16, a byte order mark and CRLF" do
  YAML.load(StringIO.new("- #{'é' * 40_000}\n")).should == ["é" * 40_000]
  YAML.load("a: é".encode("UTF-16BE")).should == { "a" => "é" }
  YAML.load(StringIO.new("\uFEFFa: 1\r\nb: 2\r\n".b)).should == { "a" => 1, "b" => 2 }
end

it "tells where each node is, and where an error is" do
  node = YAML.parse("%YAML 1.1\n---\na: &x !t [b]\n").root.children[1]
  [node.anchor, node.tag, node.start_line, node.start_column].should == ["x", "!t", 2, 3]
  error = -> { YAML.load("a: 1\nb: [", filename: "f.yml") }.should_raise Psych::SyntaxError
  [error.file, error.line, error.context].should == ["f.yml", 3, "while parsing a flow node"]
end

it "passes on what an IO raises" do
  broken = Class.new do
    def read(_) = raise(IOError, "no input")
    def write(_) = raise(IOError, "no room")
    def external_encoding = Encoding::UTF_8
  end.new
  -> { YAML.load(broken) }.should_raise IOError, "no input"
  -> { YAML.dump([1], broken) }.should_raise IOError, "no room"
end

it "emits with the given options, and refuses events out of order" do
  YAML.dump({ "a" => { "b" => 1 } }, indentation: 4).should == "---\na:\n    b: 1\n"
  -> { Psych::Emitter.new(StringIO.new).end_mapping }.should_raise RuntimeError, "expected STREAM-START"
end

it "rebuilds an exception" do
  YAML.unsafe_load(YAML.dump(KeyError.new("lost"))).message.should == "lost"
end

it "refuses nesting that is too deep to load" do
  YAML.load("#{'- ' * 1000}a").flatten.should == ["a"]
  YAML.load("- []\n" * 3000).size.should == 3000
  next unless RUBY_ENGINE == "carmine"

  YAML.load("#{'{a: ' * 2000}1#{'}' * 2000}").keys.should == ["a"]
  ["[" * 100_000, "{a: " * 2001, "#{'- ' * 2001}a"].each { |text| -> { YAML.load(text) }.should_raise Psych::SyntaxError, /exceeded maximum nesting depth/ }
end

it "rejects every truncation, and loads a file with a byte order mark and CRLF" do
  text = "{a: ['é', \"x\"], b: {}}"
  (1...text.bytesize).each { |size| -> { YAML.load(text.byteslice(0, size)) }.should_raise Psych::SyntaxError }
  in_folder_with("saved.yml" => "\uFEFFa: |\r\n  x\r\n  y\r\nb: 2") { YAML.load_file("saved.yml").should == { "a" => "x\ny\n", "b" => 2 } }
end
