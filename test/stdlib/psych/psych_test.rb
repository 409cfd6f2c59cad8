# frozen_string_literal: true

require_relative "../../support/library"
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
