# frozen_string_literal: true

EDGES = [0, 1, -1, 2, 61, 62, 63, 2**31, 2**62 - 1, -2**62, 2**62, 0.0, -0.0, 1.5, -2.0, 1e77, 1e-77, 1e300, Float::INFINITY].freeze
OPERATORS = %w[+ - * / % & | ^ << >> < <= > >= == != ===].freeze

def outcome
  yield.inspect
rescue StandardError => e
  e.class
end

# Each shape puts the operands and the result somewhere else, and so gets another fused handler.
SHAPES = [
  "left OP right", "(left) OP (0; right)", "@left OP @right", "@left OP right", "result = left OP right; result",
  "[1].each { @result = left OP right }; @result", "result = nil; [1].each { result = left OP @right }; result",
  "(left OP right) ? left OP right : false"
].freeze

it "computes operators as their methods do, however they are fused" do
  random = Random.new(7)
  numbers = EDGES + Array.new(12) { random.rand(-1000..1000) }
  OPERATORS.product(SHAPES).each do |operator, shape|
    worker = Object.new
    worker.instance_eval("def run(left, right); @left = left; @right = right; #{shape.gsub('OP', operator)}; end", __FILE__, __LINE__)
    pairs = numbers.product(numbers).reject { |_, right| %w[<< >>].include?(operator) && right.abs > 1000 }
    pairs.reject { |left, right| outcome { worker.run(left, right) } == outcome { left.send(operator, right) } }.should == []
  end
end

it "indexes and appends as the methods do" do
  list = [1, 2]
  (-3..3).map { |index| list[index] }.should == [nil, 1, 2, 1, 2, nil, nil]
  list[-1] = 3
  list[3] = 4
  40.times { |number| list << number }
  list.first(6).should == [1, 3, nil, 4, 0, 1]
  -> { list.freeze[0] = 1 }.should_raise FrozenError
  -> { list << 1 }.should_raise FrozenError
end

it "chooses the same branch of a case as === would" do
  choose = lambda do |value|
    case value
    when 1, :one then :first
    when "two", nil then :second
    else :neither
    end
  end
  [1, 1.0, :one, "two", "two".b, nil, 2, "one", false].map(&choose).should == %i[first first first second second second neither neither neither]
end

it "assigns several values at once" do
  a, (b, *c), *d, e = 1, [2, 3], 4
  a, b = b, a
  [a, b, c, d, e].should == [2, 1, [3], [], 4]
end

it "matches patterns" do
  describe = lambda do |value|
    case value
    in [Integer => first, *rest] if rest.any? then [first, rest]
    in { name: String => name, **nil } then name
    in [*, :needle, after, *] then after
    end
  end
  [[1, 2], { name: "x" }, [:hay, :needle, 5]].map(&describe).should == [[1, [2]], "x", 5]
  -> { describe.call(name: "x", age: 1) }.should_raise NoMatchingPatternError
end
