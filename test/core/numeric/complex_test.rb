# frozen_string_literal: true

it "is exact while its parts are" do
  random = Random.new(1)
  500.times do
    a, b = Array.new(2) { Complex(random.rand(-99..99), Rational(random.rand(1..99), random.rand(1..9))) }
    [a * b / b, a + b - b, a * a.conjugate].should == [a, a, a.abs2]
    (a**3).should == a * a * a
    ((a**-2) * a * a).should == Complex(1, 0)
  end
end

it "shows the sign and kind of each part" do
  [1 + 2i, Complex(1, -0.0), Complex(1/2r, -1/3r), Complex(0, Float::NAN), 2 * Complex(1, 1.0)].map(&:inspect).should ==
    ["(1+2i)", "(1-0.0i)", "((1/2)-(1/3)*i)", "(0+NaN*i)", "(2+2.0i)"]
end

it "comes of a fractional power of a negative number" do
  ((-4)**0.5).rect.should == [0.0, 2.0]
end

it "converts between forms" do
  [Complex(3, 4).abs, Complex(0, -3).abs].should.eql? [5.0, 3]
  Complex.polar(2, Math::PI).rect.should == [-2, 0.0]
  -> { 1i.to_f }.should_raise RangeError, "can't convert 0+1i into Float"
end

it "has an order only on the real line" do
  [Complex(1, 0) <=> 2, 1i <=> 2, 1i.respond_to?(:<)].should == [-1, nil, false]
end

it "raises a number on an axis to a negative power" do
  (Complex(0, 4)**-1).rectangular.map(&:inspect).should == ["(0/1)", "(-1/4)"]
  -> { Complex(0, 0)**-2 }.should_raise ZeroDivisionError
end

it "lets a huge power be interrupted" do
  next unless RUBY_ENGINE == "carmine"

  worker = Thread.new { Complex(1, 2)**(2**61) }
  Thread.pass
  worker.kill.value.should == nil
end

it "keeps the magnitude as it is at any angle of zero" do
  [Complex.polar(70, -0.0), "70@0e0".to_c, Complex.polar(Float::INFINITY, 0.0)].map(&:to_s).should == %w[70+0.0i 70+0.0i Infinity+0.0i]
end
