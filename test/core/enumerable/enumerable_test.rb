# frozen_string_literal: true

# Yields each of its rows as several values.
class Rows
  include Enumerable

  def initialize(*rows) = @rows = rows
  def each = @rows.each { |row| yield(*row) }
end

it "gives the same answers through each as Array's own loops do" do
  random = Random.new(4)
  [0, 1, 9].each do |size|
    list = Array.new(size) { random.rand(6) }
    rows = Rows.new(*list.map { |number| [number] })
    %i[map select reject find find_index count sum any? all? none? one? take_while drop_while uniq].each do |name|
      block = name == :sum ? :succ : :even?
      rows.public_send(name, &block).should == list.public_send(name, &block)
    end
    [[:sort], [:minmax], [:min, 2], [:max, 3], [:first, 2], [:drop, 2], %i[inject -], [:inject, 1, :*], [:zip, 1..3], [:include?, 3]].each do |call|
      rows.public_send(*call).should == list.public_send(*call)
    end
    rows.each_with_index.to_a.should == list.each_with_index.to_a
  end
end

it "packs several values for some blocks, and spreads them over others" do
  rows = Rows.new([1, 2], [], [3])
  rows.to_a.should == [[1, 2], nil, 3]
  rows.map { |first| first }.should == [1, nil, 3]
  rows.select { |packed| packed == [1, 2] }.should == [[1, 2]]
  rows.flat_map { |*values| values }.should == [1, 2, 3]
end

it "honours an Array subclass's each" do
  backwards = Class.new(Array) { def each(&block) = reverse_each(&block) }[1, 2, 3]
  backwards.each_with_index.to_a.should == [[3, 0], [2, 1], [1, 2]]
  backwards.inject(:-).should == 0
end

it "groups, slices and counts" do
  (1..5).group_by(&:odd?).should == { true => [1, 3, 5], false => [2, 4] }
  (1..5).each_slice(2).to_a.should == [[1, 2], [3, 4], [5]]
  (1..4).each_cons(3).to_a.should == [[1, 2, 3], [2, 3, 4]]
  [1, 2, 4, 5, 7].chunk_while { |left, right| left + 1 == right }.to_a.should == [[1, 2], [4, 5], [7]]
  [1, 3, 2, 0, 4].chunk { |number| number.odd? unless number.zero? }.to_a.should == [[true, [1, 3]], [false, [2]], [false, [4]]]
  (1..5).slice_before(3).to_a.should == [[1, 2], [3, 4, 5]]
  (1..5).slice_after(3).to_a.should == [[1, 2, 3], [4, 5]]
  %w[a b a].tally({ "b" => 5 }).should == { "b" => 6, "a" => 2 }
end

it "orders by key" do
  words = %w[pear fig banana]
  [words.sort_by(&:size), words.min_by(&:size), words.max_by(2, &:size), words.minmax_by(&:size)].should ==
    [%w[fig pear banana], "fig", %w[banana pear], %w[fig banana]]
end

it "stops each as soon as it has its answer" do
  endless = 1..Float::INFINITY
  [endless.first(2), endless.find(&:even?), endless.take_while { |number| number < 3 }, endless.each_slice(2).first].should ==
    [[1, 2], 2, [1, 2], [1, 2]]
end

it "shows none of its helpers" do
  (Enumerable.private_instance_methods + Enumerable.constants + Enumerable.instance_methods.grep(/extreme|element/)).should == []
end

it "spreads several yielded values over a lambda's parameters" do
  rows = Rows.new([1, 2], [3, 4])
  rows.select(&->(left, right) { left + right > 3 }).should == [[3, 4]]
  rows.sort_by(&->(left, _right, missing) { missing || -left }).should == [[3, 4], [1, 2]]
  rows.group_by(&->(pair) { pair.size }).keys.should == [2]
  { 1 => 2, 3 => 4 }.find(&->(_key, value) { value == 4 }).should == [3, 4]
  [[1, 2, 3]].to_h(&->(key, value) { [value, key] }).should == { 2 => 1 }
  -> { Rows.new([[1, 2]]).select(&->(left, _right) { left }) }.should_raise(ArgumentError)
end

it "keeps the same ones of equal elements in min and max as CRuby" do
  (0...14).min_by(3) { 0 }.should == [5, 0, 10]
  (0...9).max_by(2) { 0 }.should == [0, 3]
  [2.0, 1, 2, 1.0, 1r, 2r, 3, 0].min(3).inspect.should == "[0, 1.0, 1]"
end

it "finds the least of many in an order that makes every pivot a bad one" do
  list = [*1..2000, *2000.downto(1)]
  list.min(1500).should == list.sort.first(1500)
  list.max(900) { |left, right| right <=> left }.should == list.sort.first(900)
end

it "gives a lambda several values only where the source has several" do
  sum = ->(left, right) { left + right }
  [{ 1 => 2 }, { 1 => 2 }.each, Rows.new([1, 2]), [3].each_with_index].map { |source| source.map(&sum) }.should == [[3]] * 4
  { 1 => 2 }.map(&->(key, value, *rest) { [key, value, rest] }).should == [[1, 2, []]]
  { 1 => 2 }.find(&->(_key, value = nil) { value }).should == [1, 2]
  [Set[[1, 2]], [[1, 2]].each, Rows.new([[1, 2]])].product(%i[map find select]) do |source, name|
    -> { source.send(name, &sum) }.should_raise ArgumentError, "wrong number of arguments (given 1, expected 2)"
  end
  -> { Rows.new([1, 2, 3]).map(&sum) }.should_raise ArgumentError, "wrong number of arguments (given 3, expected 2)"
  -> { Struct.new(:name).new(1).each_pair(&sum) }.should_raise ArgumentError, "wrong number of arguments (given 1, expected 2)"
end
