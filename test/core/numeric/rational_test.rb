# frozen_string_literal: true

it "stays in lowest terms through any arithmetic" do
  random = Random.new(1)
  1000.times do
    a, b = Array.new(2) { Rational(random.rand(-(2**70)..(2**70)) >> random.rand(70), (random.rand(2**70) >> random.rand(70)) + 1) }
    next if b.zero?

    [a + b, a - b, a * b, a / b, a % b].each do |result|
      [result.numerator.gcd(result.denominator), result.denominator.positive?].should == [1, true]
    end
    [a + b - b, a * b / b, (a.div(b) * b) + (a % b)].should == [a] * 3
    (a <=> b).should == ((a - b).numerator <=> 0)
  end
end

it "gives way to Floats but not to Integers" do
  (1/2r + 1).should == 3/2r
  [(1/2r + 1.0)].should.eql? [1.5]
  [(2/3r)**-2, (1/4r)**(1/2r), Rational(6, -4).inspect].should == [9/4r, 0.5, "(-3/2)"]
end

it "rounds to an Integer unless it keeps decimals" do
  [(5/2r).round, (5/2r).round(half: :even), (-5/3r).truncate, (2/3r).ceil(2), (251/2r).floor(-1)].inspect.should == "[3, 2, -1, (67/100), 120]"
end

it "is a Hash key by value" do
  { 1/2r => :half }[Rational(2**70, 2**71)].should == :half
end

it "leaves out a fraction at the very edge of a Float's tolerance" do
  93.615.rationalize(0.01).should == 1217/13r
end
