# frozen_string_literal: true

require "coverage"
require_relative "../../support/subprocess"

def loading(source, *options)
  in_folder_with("measured.rb" => source) do
    path = File.expand_path("measured.rb")
    Coverage.start(*options)
    load path
    yield path
  ensure
    Coverage.result unless Coverage.state == :idle
  end
end

def coverage_of(source, *options) = loading(source, *options) { |path| Coverage.result[path] }

# [kind, first line, first column, runs] for each branch of each choice.
def branches_of(source)
  coverage_of(source, { branches: true })[:branches].to_h do |(kind, _id, line), branches|
    [[kind, line], branches.map { |(name, _, *place), runs| [name, *place.first(2), runs] }.sort]
  end
end

it "counts each line that starts a statement, also in methods that are never called" do
  coverage_of("def unused\n  p 1\nend\n\n3.times do |i|\n  if i == 0\n    i.succ\n  elsif i == 1\n    i.pred\n  end\nend\n").should == [1, 0, nil, nil, 1, 3, 1, 2, 1, nil, nil]
end

it "counts a statement of several lines where it starts to run" do
  coverage_of("a =\n  1.succ\na.succ if\n  a > 5\nb = {\n  a => 1\n}\nc = [\n  1\n]\n").should == [nil, 1, nil, 1, nil, 1, nil, 1, nil, nil]
  coverage_of("a = 1.succ\na > 5 ?\n  a.succ :\n  a.pred\na.odd? ||\n  (a.succ)\n").should == [1, 1, 0, 1, 1, 1]
end

it "counts branches, written or not" do
  branches_of("a = 1\nif a > 1\n  a += 1\nend\na += 1 until a == 4\n").should == { [:if, 2] => [[:else, 2, 0, 1], [:then, 3, 2, 0]], [:until, 5] => [[:body, 5, 0, 3]] }
  branches_of("[1, nil, 2].each { |a| a&.succ }").should == { [:"&.", 1] => [[:else, 1, 23, 1], [:then, 1, 23, 2]] }
  branches_of("case 1.succ\nwhen 2 then 3.succ\nend\ncase 1.succ\nin 1 then 2.succ\nelse 3.succ\nend").should ==
    { [:case, 1] => [[:else, 1, 0, 0], [:when, 2, 12, 1]], [:case, 4] => [[:else, 6, 5, 1], [:in, 5, 10, 0]] }
end

it "finds no branch in a for loop or a lone pattern" do
  branches_of("for a, b in [[1, 2]] do a + b end\n1.succ in Integer\n").should == {}
end

it "counts the calls of methods, by whatever name" do
  source = "class Measured\n  def a = 1\n  alias b a\n  def c = 2\n  define_method(:d) { 3 }\nend\nMeasured.new.then { _1.a + _1.b + _1.d }"
  coverage_of(source, { methods: true })[:methods].should == { [Measured, :a, 2, 2, 2, 11] => 2, [Measured, :c, 4, 2, 4, 11] => 0, [Measured, :d, 5, 20, 5, 25] => 1 }
end

it "counts nothing while it is suspended, or for an earlier measurement" do
  loading("def suspended\n  1.succ\nend\n") do |path|
    Coverage.suspend
    suspended
    Coverage.resume
    suspended
    Coverage.result[path].should == [1, 1, nil]
  end
  coverage_of("suspended\n").should == [1]
end

it "reports a one-shot line once" do
  loading("def one_shot\n  1.succ\nend", { oneshot_lines: true }) do |path|
    Array.new(3) { Coverage.result(stop: false, clear: true)[path][:oneshot_lines].tap { one_shot } }.should == [[1], [2], []]
  end
end

it "measures evals only if asked" do
  [true, false].each do |asked|
    loading("eval(%(1.succ\\n), binding, 'evaluated.rb', 2)", { lines: true, eval: asked }) { Coverage.result["evaluated.rb"].should == (asked ? { lines: [nil, 1] } : nil) }
  end
end

it "gives a file's lines without running it" do
  in_folder_with("stub.rb" => "# note\ndef a\n  [1].each do |b|\n    p b\n  end\nend\nraise\n", "broken.rb" => "def") do
    Coverage.line_stub("stub.rb").should == [nil, 0, 0, 0, nil, nil, 0]
    -> { Coverage.line_stub("broken.rb") }.should_raise SyntaxError
  end
end

it "has the same state in a class that includes it" do
  user = Class.new { include Coverage }.new
  loading("1.succ\n") { |path| user.__send__(:result)[path].should == [1] }
  user.__send__(:state).should == :idle
end
