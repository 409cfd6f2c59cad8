# frozen_string_literal: true

require_relative "syntax_examples"
require_relative "../support/subprocess"

def accepts?(source)
  verbose = $VERBOSE
  $VERBOSE = nil
  catch(:parsed) { TOPLEVEL_BINDING.dup.eval("BEGIN { throw :parsed, true }\n#{source}") }
rescue SyntaxError, EncodingError
  false
ensure
  $VERBOSE = verbose
end

# `eval` has rules of its own for these.
def about_the_top_level?(source) = source.match?(/coding|return|yield|__END__|END \{|^=begin/)
def errors_in(source) = -> { TOPLEVEL_BINDING.dup.eval(source) }.should_raise(SyntaxError).message
def warnings_in(source) = run_ruby("-wc", "a.rb", files: { "a.rb" => source }).errors.scan(/a\.rb:(\d+): warning: (.*)/).map { |parts| parts.join(": ") }.sort

it "accepts every valid example" do
  SyntaxExamples::VALID.reject { |source| about_the_top_level?(source) || accepts?(source) }.should == []
end

it "refuses every invalid example" do
  SyntaxExamples::INVALID.select { |source| !about_the_top_level?(source) && accepts?(source) }.should == []
end

it "finds errors in a method that is never called" do
  ["break", "def b(c, c) end", "x = return", "/(/"].each { |body| accepts?("def a\n#{body}\nend").should == false }
end

it "reports an error on each of several lines, and none on the others" do
  errors_in("a(1 2)\nb\ndef c\n  d = )\nend\n1 = e\n").scan(/^> +(\d+)/).flatten.should == %w[1 4 6]
end

it "says that the input ended early in the words that IRB looks for" do
  ["def a", "a(", "[1,", "a do", "a +", "a.", "if a\nelse"].each { |source| errors_in(source).should.include? "unexpected end-of-input" }
  errors_in('"a').should.include? "unterminated string meets end of file"
  errors_in("/a").should.include? "unterminated regexp meets end of file"
  errors_in(".").should.include? "unexpected '.'"
end

{
  "a -1" => ["1: ambiguous first argument; put parentheses or a space even after `-` operator"],
  "a *b\na &:c" => ["1: ambiguous `*` has been interpreted as an argument prefix"],
  "a /b/" => ["1: ambiguous `/`; wrap regexp in parentheses or add a space after `/` operator"],
  "a = 1\np a <<1" => ["2: '<<' after local variable or literal is interpreted as binary operator even though it seems like here document"],
  "def a(b)\n  c = _d = 1\n  e = 1\n  f { |g| e }\nend" => ["2: assigned but unused variable - c"],
  "def a\n  return\n  b\nend" => ["3: statement not reached"],
  "if a\n  b\n end" => ["3: mismatched indentations at 'end' with 'if' at 1"],
  "# warn_indent: false\nif a\n end" => [],
  "a == 1\nb" => ["1: possibly useless use of == in void context"],
  "a if @b = 1" => ["1: found '= literal' in conditional, should be =="],
  "a if 'b'\na if :b" => ["1: string literal in condition", "2: symbol literal in condition"],
  "p(1 => a, 0x1 => b)" => ["1: key 1 is duplicated and overwritten on line 1"],
  "case a\nwhen 1 then b\nwhen 1 then c\nend" => ["3: 'when' clause on line 3 duplicates 'when' clause on line 2 and is ignored"],
  "p 1 < 2 < 3, 1e999" => ["1: Float 1e999 out of range", "1: comparison '<' after comparison"],
  "a\n# frozen_string_literal: true" => ["2: 'frozen_string_literal' is ignored after any tokens"],
  "# frozen_string_literal: maybe" => ["1: invalid value for frozen_string_literal: maybe"],
  "if\na\nend" => ["1: `if` at the end of line without an expression"]
}.each do |source, warnings|
  it("warns of #{source.inspect} as CRuby does") { warnings_in(source).should == warnings }
end

it "reads a magic comment only where it is the whole comment" do
  eval("# frozen_string_literal: true\n''").frozen?.should == true
  eval("# -*- a: b; Frozen-String-Literal: true -*-\n''").frozen?.should == true
  eval("# not frozen_string_literal: true\n''").frozen?.should == false
end

it "reads a file with a BOM, CRLF and no final newline" do
  source = "\xEF\xBB\xBFdef a\r\n  <<~B # c\r\n    d\r\n  B\r\nend\r\np a\r\n  .size, __LINE__"
  run_ruby("a.rb", files: { "a.rb" => source }).output.should == "2\n7\n"
end

it "makes constants shareable as the magic comment asks" do
  holder = Module.new
  holder.module_eval("# shareable_constant_value: literal\nA = ['b', { c: 'd' }]")
  [holder::A, holder::A[0], holder::A[1][:c]].map(&:frozen?).should == [true, true, true]
  -> { holder.module_eval("# shareable_constant_value: literal\nB = [Object.new]") }.should_raise Ractor::IsolationError
end
