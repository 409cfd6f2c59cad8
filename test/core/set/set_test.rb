# frozen_string_literal: true

it "agrees with Array's set operations" do
  random = Random.new(6)
  40.times do
    left, right = Array.new(2) { Array.new(random.rand(5)) { random.rand(5) } }
    set = left.to_set
    [set | right, set & right, set - right, set ^ right].map(&:sort).should ==
      [left | right, left & right, left.uniq - right, (left | right) - (left & right)].map(&:sort)
    [set <= right.to_set, set.disjoint?(right)].should == [(left - right).empty?, (left & right).empty?]
  end
end

it "says whether add? and delete? changed it" do
  set = Set[1]
  [set.add?(1), set.add?(2).size, set.delete?(3), set.delete?(1).to_a].should == [nil, 2, nil, [2]]
  -> { set.each { set << 9 } }.should_raise RuntimeError, "can't add a new item into set during iteration"
  -> { set.freeze.clear }.should_raise FrozenError
  -> { Set.new(1) }.should_raise ArgumentError, "value must be enumerable"
end

it "is a value whatever the order of its elements" do
  { Set[1, 2] => :found }[Set[2, 1]].should == :found
  [Set[1] <=> Set[1, 2], Set[1] <=> Set[2]].should == [-1, nil]
  Set[1, Set["a"]].inspect.should == 'Set[1, Set["a"]]'
end

it "flattens, classifies and divides" do
  Set[1, Set[2, Set[3]]].flatten.should == Set[1, 2, 3]
  Set[1, 2, 3].classify(&:odd?).should == { true => Set[1, 3], false => Set[2] }
  Set[1, 5, 3, 2, 6].divide { |left, right| (left - right).abs == 1 }.should == Set[Set[1, 2, 3], Set[5, 6]]
end

it "intersects in the other's order if both are as large" do
  (Set[1, 2, 3] & Set[3, 2, 0]).to_a.should == [3, 2]
end
