# frozen_string_literal: true

require_relative "../../support/library"
require "bigdecimal"
require "bigdecimal/util"

def random_decimal(random) = BigDecimal("#{random.rand(1..(10**random.rand(1..40))) * [1, -1].sample(random:)}e#{random.rand(-30..10)}")

it "calculates as Rational does" do
  random = Random.new(12)
  300.times do
    left = random_decimal(random)
    right = random_decimal(random)
    %i[+ - * % remainder div <=>].each { |name| left.public_send(name, right).to_r.should == left.to_r.public_send(name, right.to_r).to_r }
    places = random.rand(1..12)
    %i[up down even].each { |half| left.round(places, half:).to_r.should == left.to_r.round(places, half:) }
    quotient = left.div(right, places)
    (quotient.to_r - (left.to_r / right.to_r)).abs.should <= (10r**(quotient.exponent - places)) / 2
    left.add(right, places).should == (left + right).mult(1, places)
    [BigDecimal(left.to_s("F")), Marshal.load(Marshal.dump(left))].should == [left, left]
  end
end

it "chooses the precision of a quotient" do
  (BigDecimal(2) / 3).to_s.should == "0.#{'6' * 31}7e0"
  BigDecimal(2).sqrt(20).round(10).should == BigDecimal("1.4142135624")
end

it "reads and writes text" do
  BigDecimal(" -1_234.50d2 ").to_s("+3F").should == "-123 450.0"
  ["1.5 kg".to_d, 0.1.to_d, BigDecimal("x", exception: false)].should == [BigDecimal("1.5"), BigDecimal("0.1"), nil]
  -> { BigDecimal("1e") }.should_raise ArgumentError, 'invalid value for BigDecimal(): "1e"'
end

it "keeps the sign of zero, and has infinities and NaN" do
  [BigDecimal("-0.01").round(1), BigDecimal("1e#{'9' * 30}"), BigDecimal::INFINITY * 0].map(&:to_s).should == %w[-0.0 Infinity NaN]
  -> { BigDecimal::NAN.to_i }.should_raise FloatDomainError
  -> { BigDecimal(1) % 0 }.should_raise ZeroDivisionError
end

it "has settings for each fiber" do
  BigDecimal.save_limit do
    BigDecimal.limit(2)
    [BigDecimal("1.25") * 1, Fiber.new { BigDecimal("1.25") * 1 }.resume].should == [BigDecimal("1.3"), BigDecimal("1.25")]
  end
  BigDecimal.save_exception_mode do
    BigDecimal.mode(BigDecimal::EXCEPTION_NaN, true)
    -> { BigDecimal("NaN") }.should_raise FloatDomainError
  end
  [BigDecimal.limit, BigDecimal("NaN").nan?].should == [0, true]
end
