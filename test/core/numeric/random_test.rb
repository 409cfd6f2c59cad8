# frozen_string_literal: true

def draws_from(random) = [random.rand, random.rand(100), random.rand(2**70), random.rand(1.0..2.0), random.bytes(3).bytes]

it "gives CRuby's sequence for a seed of any size" do
  draws_from(Random.new(42)).should ==
    [0.3745401188473625, 92, 271757321879173059655, 1.5986584864083795, [102, 214, 240]]
  draws_from(Random.new((2**32) + 5)).should ==
    [0.6229016948897019, 25, 1121473376622479482846, 1.942450280031541, [41, 254, 105]]
  draws_from(Random.new(2**64)).should ==
    [0.1507172537105722, 5, 482665061011472464558, 1.0860473629245933, [43, 181, 190]]
  draws_from(Random.new(-(3**90))).should ==
    [0.6142468743579901, 44, 516939191567759222819, 1.473312195976584, [120, 70, 43]]
end

it "stays within its limits, and reaches them" do
  random = Random.new(1)
  Array.new(200) { random.rand(-1..1) }.uniq.sort.should == [-1, 0, 1]
  Array.new(200) { random.rand((2**64)...((2**64) + 2)) - (2**64) }.uniq.sort.should == [0, 1]
  -> { random.rand(0) }.should_raise ArgumentError, "invalid argument - 0"
  -> { random.rand(1.0..Float::INFINITY) }.should_raise Errno::EDOM
  rand(1...1).should == nil
end

it "goes on alike in a copy" do
  random = Random.new(9).tap(&:rand)
  copy = random.dup
  copy.should == random
  copy.rand.should == random.rand
end

it "shares the default generator between Kernel and Random" do
  srand(5)
  first = [rand(1000), Random.rand(1000)]
  srand(5).should == 5
  [Random.rand(1000), rand(1000)].should == first
end

it "formats any object's bytes as numbers" do
  source = Object.new.extend(Random::Formatter)
  source.define_singleton_method(:bytes) { |count| "\0" * count }
  [source.random_number(10), source.random_number, source.rand(3..9)].should == [0, 0.0, 3]
end
