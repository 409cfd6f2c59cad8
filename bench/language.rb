# frozen_string_literal: true

# Each kind of call, variable access and control flow, on its own.
require "harness"

class Base
  LIMIT = 3
  attr_accessor :field

  @@shared = 1

  def initialize(field = 1) = @field = field
  def positional(left, _right) = left
  def optional(left, _right = 2) = left
  def splat(*values) = values
  def keyword(left:, right: 2) = left || right
  def keyword_rest(**options) = options
  def yielding = yield(1)
  def passing(&) = yielding(&)
  def calling(&block) = block.call(1)
  def keeping(&block) = block
  def passed_up(value) = value
  def variables = @field + @@shared + $global + LIMIT
  def method_missing(name, *) = name
  def respond_to_missing?(*) = true
  define_method(:defined) { |value| value }
end

class Derived < Base
  def passed_up(value) = super # rubocop:disable Lint/UselessMethodDefinition
end

$global = 1

# The statement is written into a loop, so that no block call is timed with it.
def time_statement(name, statement, count: 2_000_000)
  work = eval(<<~RUBY, TOPLEVEL_BINDING, __FILE__, __LINE__ + 1)
    lambda do |object = Derived.new, pair = [1, 2], callable = ->(value) { value }, table = { kind: :point, x: 1 }|
      shapes = Array.new(32) { |number| Class.new { class_eval("def area = \#{number}") }.new }
      index = 0
      while index < #{count}
        #{statement}
        index += 1
      end
    end
  RUBY
  run_benchmark(name: name, &work)
end

time_statement "positional", "object.positional(1, 2)"
time_statement "optional", "object.optional(1)"
time_statement "rest", "object.splat(1, 2)"
time_statement "splat", "object.positional(*pair)"
time_statement "keyword", "object.keyword(left: 1)"
time_statement "keyword rest", "object.keyword_rest(left: 1)"
time_statement "yield", "object.yielding { |value| value }"
time_statement "pass a block", "object.passing { |value| value }"
time_statement "call a block", "object.calling { |value| value }"
time_statement "keep a block", "object.keeping { |value| value }"
time_statement "symbol block", "object.yielding(&:itself)"
time_statement "break", "object.yielding { break }"
time_statement "super", "object.passed_up(1)"
time_statement "send", "object.send(:positional, 1, 2)"
time_statement "method_missing", "object.missing(1)"
time_statement "define_method", "object.defined(1)"
time_statement "Proc#call", "callable.call(1)"
time_statement "polymorphic", "shapes[index & 3].area"
time_statement "megamorphic", "shapes[index & 31].area"
time_statement "new", "Base.new(index)"
time_statement "accessors", "object.field = object.field"
time_statement "variables", "object.variables"
time_statement "interpolation", '"#{index} and #{:symbol}"' # rubocop:disable Lint/InterpolationCheck
time_statement "case/when", "case index & 7 when 0 then 1 when 5, 6 then 2 when Float then 3 end"
time_statement "case/in", "case table; in [] then 0; in { kind: :point, x: Integer => x } then x; end", count: 500_000
time_statement "instance_eval", "object.instance_eval { @field }"
time_statement "throw", "catch(:done) { throw :done }", count: 500_000
time_statement "raise", "begin; raise ArgumentError, 'no'; rescue ArgumentError; end", count: 200_000
time_statement "built-in raise", "begin; 1 / 0; rescue ZeroDivisionError; end", count: 100_000
time_statement "eval", "eval('index + pair.size')", count: 20_000
time_statement "define a class", "Class.new(Base) { def own = 1 }.new.own", count: 20_000
