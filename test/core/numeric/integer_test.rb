# frozen_string_literal: true

# Numbers on both sides of each change of representation: fixnum, one limb, 126 bits, two limbs.
def awkward_integer(random)
  bits = [3, 31, 62, 63, 64, 126, 127, 128, 300].sample(random:)
  magnitude = random.rand(2).zero? ? (1 << bits) + random.rand(-2..2) : random.rand(1 << bits)
  random.rand(2).zero? ? magnitude : -magnitude
end

it "crosses the edge of a fixnum in both directions" do
  edge = 4_611_686_018_427_387_903
  (edge + 1).to_s.should == "4611686018427387904"
  (edge + 1 - 1).should.equal? edge
  (-edge - 1).abs.to_s.should == "4611686018427387904"
  ((-edge - 1) / -1).should == edge + 1
  (edge * edge).to_s.should == "21267647932558653957237540927630737409"
end

it "keeps the laws of arithmetic at every size" do
  random = Random.new(1)
  2000.times do
    a, b, c = Array.new(3) { awkward_integer(random) }
    (a + b - b).should == a
    (a * (b + c)).should == (a * b) + (a * c)
    (a <=> b).should == (a - b <=> 0)
    next if b.zero?

    quotient, remainder = a.divmod(b)
    [(quotient * b) + remainder, a / b, a % b].should == [a, quotient, remainder]
    (b.positive? ? (0...b) : (b + 1..0)).should.cover? remainder
    (a.gcd(b) * a.lcm(b)).should == (a * b).abs
  end
end

it "treats bits as two's complement at every size" do
  random = Random.new(2)
  2000.times do
    a, b = Array.new(2) { awkward_integer(random) }
    count = random.rand(140)
    ((a & b) + (a | b)).should == a + b
    (a ^ b).should == (a | b) & ~(a & b)
    [a << count, a >> count, a << -count].should == [a * (2**count), a / (2**count), a >> count]
    a[count].should == (a >> count) % 2
    a[count, 9].should == (a >> count) % 512
    (-(1 << a.bit_length)...(1 << a.bit_length)).should.cover? a
  end
end

it "reads back what it writes, in any base" do
  random = Random.new(3)
  300.times do
    number = awkward_integer(random)**random.rand(1..9)
    base = random.rand(2..36)
    Integer(number.to_s(base), base).should == number
    number.abs.digits(base).reverse.map { |digit| digit.to_s(base) }.join.should == number.abs.to_s(base)
    root = Integer.sqrt(number.abs)
    ((root**2)...((root + 1)**2)).should.cover? number.abs
  end
end

it "compares with Floats exactly" do
  ((2**53) + 1 > 2.0**53).should == true
  ((2**64) + 1 <=> 2.0**64).should == 1
  (10**400 <=> Float::INFINITY).should == -1
  (1 <=> Float::NAN).should == nil
end

it "divides numbers that no Float holds" do
  [(10**400).fdiv(4 * (10**399))].should.eql? [2.5]
  [1.fdiv(2**1074)].should.eql? [5e-324]
  [Math.log2(2**5000)].should.eql? [5000.0]
end

it "raises powers in the narrowest class that holds them" do
  [3**40, 2**-2, 4**0.5, (-1)**((2**70) + 1)].should == [12_157_665_459_056_928_801, Rational(1, 4), 2.0, -1]
  7.pow(10**20, -13).should == -4
  -> { 0**-1 }.should_raise ZeroDivisionError
  -> { 7**(2**70) }.should_raise ArgumentError, "exponent is too large"
end

it "rounds to tens and beyond" do
  [1250.round(-2), 1250.round(-2, half: :even), -1250.round(-2, half: :down)].should == [1300, 1200, -1200]
  [-11.floor(-1), -11.ceil(-1), 11.truncate(-1), 11.round(-1000)].should == [-20, -10, 10, 0]
end

it "lets another class take part through coerce" do
  metres = Struct.new(:amount) { def coerce(number) = [number, amount] }
  [10 - metres.new(3), 10 < metres.new(30), 6 & metres.new(3), 7.remainder(metres.new(-4))].should == [7, true, 2, 3]
  -> { 1 + nil }.should_raise TypeError, "nil can't be coerced into Integer"
  -> { 1 < "2" }.should_raise ArgumentError, "comparison of Integer with String failed"
end

it "becomes a character in the narrowest encoding" do
  [65.chr.encoding, 200.chr.encoding, 0x20ac.chr("UTF-8")].should == [Encoding::US_ASCII, Encoding::BINARY, "€"]
  -> { 256.chr }.should_raise RangeError, "256 out of char range"
  -> { 0xd800.chr("UTF-8") }.should_raise RangeError, "invalid codepoint 0xD800 in UTF-8"
end

it "counts and steps, with or without a block" do
  [3.times.to_a, 2.upto(4).to_a, 2.downto(0.5).to_a].should == [[0, 1, 2], [2, 3, 4], [2, 1]]
  [(2 - 3).times.size, 1.upto(2**70).size, 1.step(10, 4).size].should == [0, 2**70, 3]
  seen = []
  10.step(1, -4) { |number| seen << number }
  1.step(by: 0.5, to: 2) { |number| seen << number }
  1.step(by: 100) { |number| number > 200 ? break : seen << number }
  seen.inspect.should == "[10, 6, 2, 1.0, 1.5, 2.0, 1, 101]"
  -> { 1.step(5, 0) { nil } }.should_raise ArgumentError, "step can't be 0"
end

it "shifts, squares, divides and takes modular powers as multiplying does" do
  random = Random.new(2)
  300.times do
    number = random.rand(1 << 300) * [1, -1].sample(random:)
    distance = [64, 128, random.rand(320)].sample(random:)
    [number << distance, number >> distance].should == [number * (2**distance), number.divmod(2**distance).first]
    [number * number, number / (number.abs >> 70)].should == [(number * (number + 1)) - number, number.divmod(number.abs >> 70).first]
    modulus = random.rand(1..(1 << 32))
    number.pow(distance, modulus).should == (number**distance) % modulus
  end
end

it "refuses at once a power that is just past the limit" do
  [[3, 2**32], [2, 2**32], [-7, 1_600_000_000]].each do |base, exponent|
    -> { base**exponent }.should_raise ArgumentError, "exponent is too large"
  end
end if RUBY_ENGINE == "carmine"
