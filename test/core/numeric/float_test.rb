# frozen_string_literal: true

it "prints the shortest digits, with an exponent only at the extremes" do
  [100.0, 0.1 + 0.2, 1e14, 1e15, 1_234_567_890_123_456.5, 0.0001, 0.00001, -0.0, 5e-324].map(&:to_s).should ==
    %w[100.0 0.30000000000000004 100000000000000.0 1.0e+15 1234567890123456.5 0.0001 1.0e-05 -0.0 5.0e-324]
end

it "survives a trip through text and through Rational" do
  random = Random.new(1)
  2000.times do
    number = random.bytes(8).unpack1("D")
    next unless number.finite?

    [Float(number.to_s), number.to_s.to_f, number.to_r.to_f].should == [number] * 3
  end
end

it "rounds as the decimal that it prints as" do
  [2.675.round(2), 0.29.floor(2), 291.4.floor(6), 1.1.ceil(1), 0.125.round(2, half: :even)].should == [2.68, 0.29, 291.4, 1.1, 0.12]
  [2.5.round, -2.5.round, 2.5.round(half: :even), 2.5.round(half: :down), 0.49999999999999994.round].should == [3, -3, 2, 2, 0]
  [1234.5.floor(-2), 1e20.round, 0.1.round(30)].should == [1200, 10**20, 0.1]
  -> { Float::NAN.round }.should_raise FloatDomainError, "NaN"
end

it "agrees with exact rounding on short decimals" do
  random = Random.new(2)
  2000.times do
    exact = Rational(random.rand(-99_999..99_999), 1000)
    digits = random.rand(1..2)
    [exact.to_f.round(digits)].should.eql? [exact.round(digits).to_f]
    [exact.to_f.floor(digits)].should.eql? [exact.floor(digits).to_f]
  end
end

it "takes the divisor's sign in a modulo" do
  [-7.5 % 2, 7.5 % -2, -7.5.remainder(2), -1.0 % Float::INFINITY].should == [0.5, -0.5, -1.5, Float::INFINITY]
  -7.5.divmod(2).should == [-4, 0.5]
  -> { 1.0.divmod(0) }.should_raise ZeroDivisionError
end

it "finds the simplest fraction that is near enough" do
  [0.3.rationalize, Math::PI.rationalize(0.002), -0.333.rationalize(Rational(1, 100))].should == [3/10r, 22/7r, -1/3r]
end

it "keeps Math's functions within their domains" do
  [Math.sqrt(-0.0).to_s, Math.cbrt(27), Math.gamma(6), Math.log(8, 2), Math.hypot(3, 4r)].should == ["0.0", 3.0, 120.0, 3.0, 5.0]
  -> { Math.acos(2) }.should_raise Math::DomainError
  -> { Math.sin("1") }.should_raise TypeError, "can't convert String into Float"
end

it "rounds what is far too small to a zero without a sign" do
  [-1e-9.round(1), -1e-9.ceil(1), -0.01.round(1)].map(&:to_s).should == %w[0.0 0.0 -0.0]
end

it "takes logarithms to a base" do
  [Math.log(1000, 10), Math.log(125, 5), Math.log(2**1100, 2)].should == [3.0, 3.0, 1100.0]
  Math.log(2, 1).should.nan?
end

it "rounds a tie in the last digit that a Float has" do
  8_635_780_440_743.8955.round(3).to_s.should == "8635780440743.896"
end

it "rounds up to an odd digit where the Float is seen to lie above the tie" do
  [12.345, 2.675, 2.665, 10.125].map { |number| number.round(2, half: :even) }.should == [12.35, 2.68, 2.66, 10.12]
end
