# frozen_string_literal: true

# The little that our Ruby tests need. It also runs on CRuby, which checks the tests themselves.
#
#   it "adds" do
#     (1 + 1).should == 2
#     -> { 1 + nil }.should_raise TypeError, "nil can't be coerced into Integer"
#   end
module Testing
  class Failure < Exception; end # rubocop:disable Lint/InheritException

  # `==` also compares classes, so that 1 is not taken for 1.0. Any other method must give a true value.
  class Expectation < BasicObject
    def initialize(actual) = @actual = actual
    def ==(other) = ::Testing.check(@actual == other && @actual.instance_of?(other.class)) { "expected #{other.inspect}, got #{@actual.inspect}" }
    def !=(other) = ::Testing.check(@actual != other) { "expected anything but #{other.inspect}" }
    def equal?(other) = ::Testing.check(@actual.equal?(other)) { "expected #{@actual.inspect} to be that very object" }

    def method_missing(name, *arguments)
      ::Testing.check(@actual.__send__(name, *arguments)) { "expected #{@actual.inspect} #{name} #{arguments.inspect}" }
    end

    def respond_to_missing?(*) = true
  end

  @passed = @failed = @checks = 0

  class << self
    def check(holds)
      @checks += 1
      holds or raise Failure, yield
    end

    def run(sentence)
      checks_before = @checks
      yield
      raise Failure, "it asserts nothing" if @checks == checks_before

      @passed += 1
    rescue Exception => e # rubocop:disable Lint/RescueException
      @failed += 1
      puts "FAILED: it #{sentence}\n#{e.full_message(highlight: false)}"
    end

    def finish
      puts "#{@passed} passed, #{@failed} failed"
      exit 1 if @failed > 0 || @passed == 0
    end
  end
end

module Kernel
  def should = Testing::Expectation.new(self)
  private def it(sentence, &) = Testing.run(sentence, &)
end

class Proc
  # `message` is a String or a Regexp. Returns the exception.
  def should_raise(expected_class, message = nil)
    call
  rescue expected_class => e
    Testing.check(message.nil? || message === e.message) { "expected the message #{message.inspect}, got #{e.message.inspect}" }
    e
  else
    Testing.check(false) { "expected #{expected_class}, but nothing was raised" }
  end
end

at_exit { Testing.finish }
