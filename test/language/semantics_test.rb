# frozen_string_literal: true

require_relative "../support/subprocess"

it "returns from a method out of its class << block" do
  object = Object.new
  def object.leave
    class << self
      return :inner
    end
    :outer
  end
  object.leave.should == :inner
end

it "asks of an assignment through a method whether that is defined" do
  list = []
  [defined?(list[0] = 1), defined?(list.missing = 1), defined?(list[0] += 1)].should == ["method", nil, "assignment"]
end

it "deconstructs a subject once for all the clauses" do
  calls = 0
  subject = Object.new
  subject.define_singleton_method(:deconstruct) { [calls += 1, [2]] }
  result = case subject
           in [] then :empty
           in [_, []] then :hollow
           in [first, [second]] then [first, second]
           end
  [result, calls].should == [[1, 2], 1]
end

it "warns once of a block that a method ignores, unless a namesake uses one" do
  program = "def a = 1\ndef b = 1\nclass C; def b = yield; end\n2.times { a {}; b {} }"
  run_ruby("-w", "-e", program).errors.should == "-e:4: warning: the block passed to 'Object#a' defined at -e:1 may be ignored\n"
end

it "honours refinements in interpolation and in block arguments" do
  program = <<~'RUBY'
    using(Module.new { refine(Integer) { def to_s = "n"; def to_proc = proc { self } } })
    3.times { p "#{1}", [1].map(&:to_s), [1].map(&2) }
  RUBY
  run_ruby("-e", program).output.should == %("n"\n["n"]\n[2]\n) * 3
end

it "warns when a literal in a file with no magic comment is first changed" do
  run_ruby("-W:deprecated", "-e", "a = 'b'; a << 'c' << 'd'; (+'e') << 'f'").errors.scan(/frozen in the future/).size.should == 1
  run_ruby("-W:deprecated", "--disable=frozen-string-literal", "-e", "'b' << 'c'").errors.should == ""
end

it "cleans up after a built-in method however often, and from wherever, it raises" do
  lock = Mutex.new
  fiber = Fiber.new { loop { Fiber.yield((1 / 0 rescue :fiber)) } }
  results = Array.new(50) do
    [(1 / 0 rescue :plain), fiber.resume, (lock.synchronize { 1 / 0 } rescue lock.locked?), ([2, nil].sort rescue :sorting)]
  end
  results.uniq.should == [[:plain, :fiber, false, :sorting]]
end

it "makes a new Array each time from a long literal of integers" do
  [0, -2**31, 2**31 - 1, 2**31, -2**31 - 1, 2**70].product([13, 500]) do |last, count|
    numbers = [*(-3...count), last]
    table = eval("-> { [#{numbers.join(', ')}, 0xff, 1_0] }")
    table.call.tap { |first| first[0] = :changed }.push(1).shift
    table.call.should == [*numbers, 255, 10]
  end
end
