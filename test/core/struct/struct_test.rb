# frozen_string_literal: true

Pair = Struct.new(:left, :right)
Place = Data.define(:x, :y)

it "makes a Struct from positions or keywords" do
  [Pair.new(1).to_a, Pair.new(right: 2).to_a, Pair[{ a: 1 }].left].should == [[1, nil], [nil, 2], { a: 1 }]
  -> { Pair.new(1, 2, 3) }.should_raise ArgumentError, "struct size differs"
  -> { Pair.new(up: 1) }.should_raise ArgumentError, "unknown keywords: up"
  -> { Struct.new(:a, :a) }.should_raise ArgumentError, "duplicate member: a"
end

it "reaches a Struct's members by name and by index" do
  pair = Pair.new(1, { deep: 2 })
  pair["left"] += 1
  [pair.left, pair[-2], pair.dig(:right, :deep), pair.each_pair.to_a.first].should == [2, 2, 2, [:left, 2]]
  -> { pair[2] }.should_raise IndexError, "offset 2 too large for struct(size:2)"
  -> { pair[:up] }.should_raise NameError, "no member 'up' in struct"
  -> { pair.freeze.left = 0 }.should_raise FrozenError
end

it "keeps members apart from instance variables, however many there are" do
  [1, 40].each do |size|
    record = Struct.new(:@a, *(2..size).map { |number| :"m#{number}" }).new(*1..size)
    20.times { |number| record.instance_variable_set(:"@v#{number}", 0) }
    record.instance_variable_set(:@a, :variable)
    record.remove_instance_variable(:@v0)
    [record.dup.to_a, record.instance_variables.size].should == [(1..size).to_a, 20]
  end
end

it "compares, hashes and shows records by their values" do
  [Pair.new(1, 2) == Pair.new(1.0, 2), Pair.new(1, 2).eql?(Pair.new(1.0, 2)), { Place.new(1, 2) => :found }[Place.new(1, 2)]].should == [true, false, :found]
  pair = Pair.new("a")
  pair.right = pair
  pair.inspect.should == '#<struct Pair left="a", right=#<struct Pair:...>>'
  Place.new(y: 2, x: 1).inspect.should == "#<data Place x=1, y=2>"
end

it "makes a Data frozen and complete" do
  place = Place.new(1, 2)
  [place.frozen?, place.dup.frozen?, place.with(y: 5).to_h].should == [true, true, { x: 1, y: 5 }]
  -> { Place.new(1) }.should_raise ArgumentError, "missing keyword: :y"
  -> { Place.new(x: 1, y: 2, z: 3) }.should_raise ArgumentError, "unknown keyword: :z"
  -> { Place.new(1, 2, 3) }.should_raise ArgumentError, "wrong number of arguments (given 3, expected 0..2)"
end

it "gives a Data's own initialize keywords" do
  scaled = Data.define(:size, :unit) { def initialize(size:, unit: :metre) = super(size: size * 2, unit: unit) }
  scaled.new(2).to_h.should == { size: 4, unit: :metre }
end

it "matches patterns" do
  [(Pair.new(1, 2) in [1, Integer]), (Place.new(1, 2) in { y: 2 }), (Place.new(1, 2) in { z: 2 })].should == [true, true, false]
end
