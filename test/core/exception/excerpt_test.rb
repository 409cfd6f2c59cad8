# frozen_string_literal: true

require_relative "../../support/subprocess"

# What the detailed message of the error that `source` raises has after its first line.
def excerpt_of(source, options = "")
  program = "begin\n#{source}\nrescue => e\nprint e.detailed_message(highlight: false, did_you_mean: false, #{options})\nend\n"
  run_ruby("main.rb", files: { "main.rb" => program }).output.sub(/\A.*\n*/, "")
end

def underlined_in(source)
  line, underline = excerpt_of(source).lines
  underline && line[underline.index("^")..underline.rindex("^")]
end

it "underlines the name in a call of a missing method" do
  { "nil.ask(1)" => ".ask", "1&.ask" => "&.ask", "nil::ask 1" => "::ask", "nil.\n  ask" => "ask", "ask 1" => "ask",
    "ask" => "ask", "nil.size = 1" => ".size =", "nil + 1" => "+", "-nil" => "-", "nil[1, 2]" => "[1, 2]",
    "nil[1] = 2" => "[1] =", "a = nil; a -= 1" => "-", "nil.size += 1" => ".size", "[].size += 1" => ".size +=",
    "1.succ.ask.succ" => ".ask", "\"a\#{nil.ask}\"" => ".ask" }.each { |source, part| underlined_in(source).should == part }
end

it "underlines the part of a constant's path that is missing" do
  { "Absent::Inner" => "Absent", "File::Absent::Inner" => "::Absent", "::Absent" => "::Absent",
    "File::Absent += 1" => "::Absent" }.each { |source, part| underlined_in(source).should == part }
end

it "underlines the arguments that were refused" do
  { "1 + nil" => "nil", "Integer('z', 2)" => "'z', 2", "[][nil] = 1" => "nil] = 1", "a = 1; a *= nil" => "nil",
    "[].first('a') { }" => "'a'" }.each { |source, part| underlined_in(source).should == part }
end

it "finds its place in a method that was compiled on its first call, and keeps tabs" do
  excerpt_of("def late\n\tnil.ask\nend\nlate").should == "\tnil.ask\n\t   ^^^^"
end

it "shows both sides of a call with the wrong arguments" do
  excerpt_of("def self.pair(a, b) = a\npair(1)").should == <<~TEXT.gsub(/^/, "    ").chomp
    caller: main.rb:3
    | pair(1)
      ^^^^
    callee: main.rb:2
    | def self.pair(a, b) = a
              ^^^^^
  TEXT
  excerpt_of("one = ->(a) { a }\none.call").lines.last(2).should == ["    | one = ->(a) { a }\n", "            ^^"]
  excerpt_of("'a'.size(1)").should == "    caller: main.rb:2\n    | 'a'.size(1)\n         ^^^^^"
end

it "quotes nothing that it cannot underline truly" do
  ["raise 'no'", "eval('nil.ask')", "'é'.ask", "nil[1,\n2]", "File.delete(__FILE__); nil.ask",
   "File.write(__FILE__, '('); nil.ask", "File.write(__FILE__, '1'); Absent"].each { |source| excerpt_of(source).should == "" }
  excerpt_of("nil.ask", "error_highlight: false").should == ""
end

it "leaves the message alone, and emboldens each line on request" do
  source = "begin\nnil.ask\nrescue => e\np e.message, e.detailed_message(highlight: true).lines.last(2)\nend"
  run_ruby("main.rb", files: { "main.rb" => source }).output.should ==
    %("undefined method 'ask' for nil"\n["\\e[1mnil.ask\\e[m\\n", "\\e[1m   ^^^^\\e[m"]\n)
end

it "puts the excerpt before the suggestions in the report of an error" do
  run_ruby("main.rb", files: { "main.rb" => "def double(n) = n\ndoubel(1)" }).errors.should == <<~TEXT
    main.rb:2:in '<main>': undefined method 'doubel' for main (NoMethodError)

    doubel(1)
    ^^^^^^
    Did you mean?  double
  TEXT
end

it "cuts a line that is wider than the terminal down to the part around the underline" do
  source = <<~RUBY
    require "pty"
    require "io/console"
    _, terminal = PTY.open
    terminal.winsize = [24, 30]
    $stderr.reopen(terminal)
    [#{"1, " * 20}nil.ask, #{"2, " * 20}]
  RUBY
  excerpt_of(source).should == "...1, 1, 1, nil.ask, 2, 2, ...\n               ^^^^"
end
