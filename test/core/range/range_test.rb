# frozen_string_literal: true

it "agrees with its own elements, for any small Integer bounds" do
  (-2..3).to_a.repeated_permutation(2).to_a.product([true, false]) do |(first, last), exclusive|
    range = Range.new(first, last, exclusive)
    elements = []
    range.each { |number| elements << number }
    [range.to_a, range.size, range.sum, range.minmax, range.last(2), range.reverse_each.to_a].should ==
      [elements, elements.size, elements.inject(0, :+), elements.minmax, elements.last(2), elements.reverse]
    range.step(2).to_a.should == elements.each_slice(2).map(&:first)
    (-3..4).select { |number| range === number }.should == elements
    range.overlap?(0..1).should == elements.intersect?([0, 1])
    (0..2).cover?(range).should == (!elements.empty? && (elements - [0, 1, 2]).empty?)
  end
end

it "iterates over big Integers, Strings and Symbols" do
  (((2**62) - 1)..(2**62)).to_a.should == [(2**62) - 1, 2**62]
  ("y".."ab").to_a.should == []
  ("08"..."11").to_a.should == %w[08 09 10]
  (:a..:e).step(2).to_a.should == %i[a c e]
  ("y"..).first(3).should == %w[y z aa]
  -> { (0.5..2).each { next } }.should_raise TypeError, "can't iterate from Float"
end

it "tells include? from cover? for Strings" do
  [("a".."z").include?("bb"), ("a".."z").cover?("bb"), ("a".."zz").include?("bb")].should == [false, true, true]
  -> { ("a"..).include?("b") }.should_raise TypeError
end

it "steps through Floats without adding up rounding errors" do
  (0.0..1.0).step(0.1).to_a.values_at(3, -1).should == [0.30000000000000004, 1.0]
  (1.0...2.0).step(0.5).to_a.should == [1.0, 1.5]
  ((10..1) % -4).to_a.should == [10, 6, 2]
  ((1..10) % 4).last(2).should == [5, 9]
  ((1..) % 4).inspect.should == "((1..).%(4))"
end

it "steps by adding when its bounds are not numbers" do
  ([1]..[1, 0, 0]).step([0]).to_a.should == [[1], [1, 0], [1, 0, 0]]
  -> { ([1]..[2]).step { next } }.should_raise ArgumentError, "step is required for non-numeric ranges"
end

it "searches Integers and Floats, without an end too" do
  (1..).bsearch { |number| number * number > 10**40 }.should == (10**20) + 1
  (..0).bsearch { |number| number >= -77 }.should == -77
  (0.0..9.0).bsearch { |number| number >= 2.5 }.to_s.should == "2.5"
end

it "is frozen, and shows missing bounds as nothing" do
  [(1..2).frozen?, (1...).inspect, (.."a").inspect, (nil..nil).inspect].should == [true, "1...", '.."a"', "nil..nil"]
  -> { 1.."a" }.should_raise ArgumentError, "bad value for range"
end

it "has last elements even if it has no beginning" do
  [(..2).last(3), (...2).last(2)].should == [[0, 1, 2], [0, 1]]
end
