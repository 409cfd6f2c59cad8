# frozen_string_literal: true

def everything(a, b = a + 1, *c, d, e:, f: e * 2, **g, &h) = [a, b, c, d, e, f, g, h&.call]
def keywords(left:, right: 0) = [left, right]
def positional(*values) = values
def forward(...) = everything(...)
def give(*values) = yield(*values)
def keep(&block) = block

# A site's first call takes the general path, and later ones the quick one.
def thrice(&) = Array.new(3, &).uniq

it "binds every kind of parameter" do
  thrice { everything(1, 4, e: 5) }.should == [[1, 2, [], 4, 5, 10, {}, nil]]
  thrice { everything(1, 2, 3, 3, 4, f: 6, z: 7, e: 5) { 8 } }.should == [[1, 2, [3, 3], 4, 5, 6, { z: 7 }, 8]]
  forward(*everything(1, 4, e: 0).values_at(0, 3), **{ e: 5 }) { 8 }.should == [1, 2, [], 4, 5, 10, {}, 8]
end

it "takes keywords in any order" do
  thrice { keywords(left: 1, right: 2) + keywords(right: 2, left: 1) + keywords(left: 1) }.should == [[1, 2, 1, 2, 1, 0]]
end

it "says what is wrong with the arguments" do
  -> { keywords }.should_raise ArgumentError, "missing keyword: :left"
  -> { keywords(left: 1, up: 2, down: 3) }.should_raise ArgumentError, "unknown keywords: :up, :down"
  -> { keywords({ left: 1 }) }.should_raise ArgumentError, "wrong number of arguments (given 1, expected 0; required keyword: left)"
  -> { everything(1, e: 1) }.should_raise ArgumentError, "wrong number of arguments (given 1, expected 2+; required keyword: e)"
end

it "gives keywords to a method without any as a new Hash" do
  options = { a: 1 }
  positional(**options).should == [options]
  positional(**options)[0].equal?(options).should == false
  positional(**{}).should == []
end

it "passes keywords through ruby2_keywords" do
  klass = Class.new { ruby2_keywords def pass(*values) = keywords(*values) }
  klass.new.pass(left: 3).should == [3, 0]
end

it "spreads a lone Array over a block's parameters, but not a lambda's" do
  thrice { give([1, 2, 3]) { |a, b| [a, b] } }.should == [[1, 2]]
  give([1, 2]) { |a| a }.should == [1, 2]
  give([1, [2, 3], 4]) { |a, (b, *c), *d, e| [a, b, c, d, e] }.should == [1, 2, [3], [], 4]
  thrice { give(1) { |a, b| [a, b] } }.should == [[1, nil]]
  -> { give([1, 2], &->(_a, _b) {}) }.should_raise ArgumentError
end

it "keeps a frame's variables for the blocks that outlive it" do
  counters = Array.new(3) do |start|
    count = start
    [keep { count += 1 }, -> { count }]
  end
  counters.each { |bump, _| 2.times { bump.call } }
  counters.map { |_, read| read.call }.should == [2, 3, 4]
end

it "sees a variable change after a callee has moved it to the heap" do
  total = 0
  [1, 2].each { |n| [10].each { |m| total = keep { total + n + m }.call } }
  total.should == 23
end

it "follows super through prepends, includes and aliases" do
  base = Class.new { def chain(*) = [:base] }
  klass = Class.new(base) do
    include(Module.new { def chain(tag) = [tag, *super] })
    def chain(_tag) = [:own, *super(:included)]
    alias_method :links, :chain
    prepend(Module.new { def chain(tag) = [:prepended, *super] })
  end
  thrice { klass.new.chain(1) }.should == [%i[prepended own included base]]
  klass.new.links(1).should == %i[own included base]
end

it "enforces visibility" do
  klass = Class.new do
    def peek(other) = other.shared
    protected def shared = 1
    private def hidden = 2
  end
  klass.new.peek(klass.new).should == 1
  -> { klass.new.shared }.should_raise NoMethodError, /\Aprotected method 'shared' called/
  -> { klass.new.hidden }.should_raise NoMethodError, /\Aprivate method 'hidden' called/
  klass.new.send(:hidden).should == 2
end

it "calls method_missing with the name, arguments and block" do
  ghost = Class.new(BasicObject) { def method_missing(name, *values, **options) = [name, values, options, yield] }.new
  thrice { ghost.nil?(1, a: 2) { 3 } }.should == [[:nil?, [1], { a: 2 }, 3]]
end

it "serves many classes from one site" do
  objects = Array.new(20) do |number|
    klass = Class.new { number.even? ? attr_reader(:number) : define_method(:number) { number } }
    klass.new.tap { |object| [*Array.new(number) { |index| "@field#{index}" }, "@number"].each { |name| object.instance_variable_set(name, number) } }
  end
  thrice { objects.map { |object| object.number } }.should == [[*0...20]]
end

it "returns the new object whatever initialize returns" do
  klass = Class.new do
    def initialize = [1].each { return 5 } # rubocop:disable Lint/UnreachableLoop
  end
  thrice { klass.new.class }.should == [klass]
end

it "evaluates strings with the variables around them" do
  outer = 1
  scope = binding
  scope.eval("inner = outer += 1", __FILE__, __LINE__)
  [outer, scope.local_variable_get(:inner), defined?(inner)].should == [2, 2, nil]
  scope.local_variable_set(:if, 3)
  scope.eval("[outer, binding.local_variable_get(:if)]", __FILE__, __LINE__).should == [2, 3]
end

it "defines a nested method where class_eval defined the outer one" do
  klass = Class.new do
    def outer
      def nested = 1
    end
  end
  [klass.new.outer, klass.new.nested, Object.new.respond_to?(:nested, true)].should == [:nested, 1, false]
end

it "passes the method's parameters to a bare super inside eval" do
  base = Class.new { def all(*values, **options) = [values, options] }
  klass = Class.new(base) { def all(first, *rest, last, key: 4, **others) = eval("super", binding, __FILE__, __LINE__) }
  klass.new.all(1, 2, 3, more: 5).should == [[1, 2, 3], { key: 4, more: 5 }]
end
