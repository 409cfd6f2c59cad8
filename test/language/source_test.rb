# frozen_string_literal: true

require "stringio"

def run(source) = eval(source, binding, "source", 1)

def warnings_of(source)
  original = $stderr
  $stderr = StringIO.new
  run(source)
  $stderr.string
ensure
  $stderr = original
end

it "refuses what can be seen to be wrong without running it" do
  ["x = (if rand then return else return end)", "a[k: 1] = 2", "/(/", ':"\xff"', "def m(*) = ->(*) { p(*) }", "'\xff'", "a\xE6\x97 = 1"].each do |source|
    -> { run("def never_called; #{source}; end") }.should_raise SyntaxError
  end
end

it "warns of a repeated key" do
  warnings_of("{ a: 1,\n a: 2 }").should == "source:1: warning: key :a is duplicated and overwritten on line 2\n"
end

it "reads a character whose last byte looks like a backslash" do
  run('"表"'.encode("Shift_JIS")).encode("UTF-8").should == "表"
end

it "takes any upper-case letter to start a constant" do
  run("Ünïcode = 1; Object.const_get(:Ünïcode)").should == 1
end

it "assigns the named groups of a literal regexp, and nothing else" do
  run("/[(?<no>](?<yes>.)/ =~ '(x'; [yes, defined?(no)]").should == ["x", nil]
end

it "says why a lone pattern did not match" do
  -> { run("{ a: 1 } => { b: }") }.should_raise(NoMatchingPatternKeyError, "{a: 1}: key not found: :b").key.should == :b
  -> { run("[5] => [String]") }.should_raise NoMatchingPatternError, "[5]: String === 5 does not return true"
  -> { run("[1] => [_, _]") }.should_raise NoMatchingPatternError, "[1]: [1] length mismatch (given 1, expected 2)"
end

it "finds top-level constants from the singleton class of a BasicObject" do
  run("class Bare < BasicObject; class << self; RUBY_VERSION; end; end").should == RUBY_VERSION
end

it "gives a thread its own last match" do
  "outer" =~ /outer/
  Thread.new { [$~, "inner"[/in/]] }.value.push($~[0]).should == [nil, "in", "outer"]
end

it "removes the indentation of a line that a backslash joins on" do
  run("<<~END\n  a\\\n  b\\\n\#{1}\nEND").should == "  a  b1\n"
  run("<<~END\n  a\\\n  b\nEND").should == "ab\n"
end
