# frozen_string_literal: true

it "builds an array from a size, a filler, a block or another array" do
  Array.new(2).should == [nil, nil]
  Array.new(2, :x).should == %i[x x]
  Array.new(3) { |index| index * index }.should == [0, 1, 4]
  Array.new([4, 5]).should == [4, 5]
  -> { Array.new(-1) }.should_raise ArgumentError, "negative array size"
  -> { Array.new(2**62) }.should_raise ArgumentError, "array size too big"
end

it "slices by start and length, by range and by arithmetic sequence" do
  letters = %w[a b c d e]
  letters[1, 2].should == %w[b c]
  letters[5, 1].should == []
  letters[6, 1].should == nil
  letters[-2..].should == %w[d e]
  letters[(0..).step(2)].should == %w[a c e]
  letters[(3..0).step(-2)].should == %w[d b]
  -> { letters[(9..).step(2)] }.should_raise RangeError, "((9..).step(2)) out of range"
  letters.values_at(0, 3..6).should == ["a", "d", "e", nil, nil]
end

it "pads with nil when it is written past its end" do
  list = [1]
  list[3] = 4
  list[5, 0] = list
  list.should == [1, nil, nil, 4, nil, 1, nil, nil, 4]
  -> { list[-10] = 0 }.should_raise IndexError, "index -10 too small for array; minimum: -9"
  -> { list[-10..] = 0 }.should_raise RangeError, "-10.. out of range"
end

it "keeps a long array and its slices apart" do
  whole = (1..100).to_a
  part = whole[10, 80]
  copy = whole.dup
  whole.fill(0)
  part.shift
  part << :end
  [part.first, part.last, copy[90], whole[90]].should == [12, :end, 91, 0]
end

it "behaves as a model does under random edits" do
  random = Random.new(7)
  list = []
  model = {}
  low = high = 0
  4000.times do |step|
    case random.rand(6)
    when 0, 1 then list.push(model[(high += 1) - 1] = step)
    when 2 then list.unshift(model[low -= 1] = step)
    when 3 then list.shift.should == (model[(low += 1) - 1] if low < high)
    when 4 then list.pop.should == (model[high -= 1] if low < high)
    else list = list.dup
    end
  end
  list.should == model.values_at(*low...high)
end

it "stops searching when == empties the array" do
  list = [Object.new, :wanted]
  list.first.define_singleton_method(:==) { |_| list.clear && false }
  list.include?(:wanted).should == false
end

it "keeps the elements that an interrupted filter has not judged" do
  list = [1, 2, 3, 4, 5]
  list.reject! { |number| number == 4 ? break : number.odd? }
  list.should == [2, 4, 5]
  list.select! { true }.should == nil
end

it "sorts numbers and strings of any count as a block would" do
  random = Random.new(3)
  makers = [-> { random.rand(-50..50) }, -> { random.rand((-2**62)...(2**62)) }, -> { (random.rand - 0.5) * (10**random.rand(-300..300)) },
            -> { "prefixes#{random.rand(99)}"[random.rand(9)..] }, -> { [random.rand(3), random.rand(3)] }]
  makers.product([0, 1, 2, 31, 33, 127, 600]) do |maker, size|
    list = Array.new(size) { maker.call }
    sorted = list.sort
    sorted.should == list.sort { |left, right| left <=> right }
    sorted.each_cons(2).all? { |left, right| (left <=> right) <= 0 }.should == true
    sorted.tally.should == list.tally
    list.minmax.should == [sorted.first, sorted.last]
    [list.min(3), list.max(3)].should == [sorted.first(3), sorted.last(3).reverse]
  end
end

it "loses no element to a comparison that is inconsistent or raises" do
  random = Random.new(5)
  list = (1..200).to_a
  list.sort { random.rand(-1..1) }.sort.should == list
  mixed = [*list, "text"]
  -> { mixed.sort! }.should_raise ArgumentError, /\Acomparison of /
  mixed.size.should == 201
  -> { [1.0, Float::NAN].sort }.should_raise ArgumentError
end

it "flattens, joins, shows and hashes nested and cyclic arrays" do
  [1, [2, [3, [4]]]].flatten(2).should == [1, 2, 3, [4]]
  [1, [:b, ["c", []]], nil].join("-").should == "1-b-c--"
  cycle = [1]
  cycle << cycle
  cycle.inspect.should == "[1, [...]]"
  cycle.hash.should == [1, cycle].hash
  -> { cycle.flatten }.should_raise ArgumentError, "tried to flatten recursive array"
  -> { cycle.join }.should_raise ArgumentError, "recursive array join"
end

it "escapes what an element shows in another encoding" do
  element = Object.new
  def element.inspect = "é".encode("UTF-16LE")
  [element].inspect.should == '[\u00E9]'
end

it "does set operations alike on short and long arrays" do
  random = Random.new(11)
  [5, 60].repeated_permutation(2) do |sizes|
    left, right = sizes.map { |size| Array.new(size) { random.rand(30).to_s } }
    (left - right).should == left.reject { |element| right.include?(element) }
    (left & right).should == left.uniq.select { |element| right.include?(element) }
    (left | right).should == (left + right).uniq
    left.intersect?(right).should == !(left & right).empty?
  end
  ([1, 1.0] - [1]).should == [1.0]
end

it "enumerates choices in order, and knows how many there are" do
  [1, 2, 3].combination(2).to_a.should == [[1, 2], [1, 3], [2, 3]]
  [1, 2, 3].permutation(2).to_a.should == [[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]
  [1, 2].repeated_combination(2).to_a.should == [[1, 1], [1, 2], [2, 2]]
  [1, 2].product([3], [4, 5]).should == [[1, 3, 4], [1, 3, 5], [2, 3, 4], [2, 3, 5]]
  %i[combination permutation repeated_combination repeated_permutation].product([0, 1, 4], [-1, 0, 1, 3, 5]) do |name, size, count|
    choices = (1..size).to_a.public_send(name, count)
    choices.to_a.uniq.size.should == choices.size
  end
end

it "sums exactly, or with compensation for Floats" do
  [(2**62) - 1, 1, Rational(1, 2)].sum.should == Rational((2**63) + 1, 2)
  [([0.1] * 10).sum, [1e100, 1, -1e100].sum].should == [1.0, 1.0]
  [Float::INFINITY, 1.0].sum.should == Float::INFINITY
  %w[a b].sum("").should == "ab"
end

it "shuffles and samples reproducibly from a seed" do
  list = (1..20).to_a
  list.shuffle(random: Random.new(1)).should == [4, 17, 7, 11, 3, 15, 5, 18, 8, 2, 14, 1, 20, 19, 10, 16, 9, 13, 12, 6]
  list.sample(random: Random.new(1)).should == 6
  list.sample(3, random: Random.new(1)).should == [6, 13, 15]
  list.sample(12, random: Random.new(1)).should == [6, 13, 15, 12, 20, 3, 18, 2, 9, 10, 4, 19]
end

it "finds by binary search" do
  [1, 4, 9].bsearch { |number| number >= 2 }.should == 4
  [1, 4, 9].bsearch_index { |number| 9 <=> number }.should == 2
  -> { [1].bsearch { "yes" } }.should_raise TypeError
end

it "keeps many slices apart from their source" do
  list = (0...1000).to_a
  windows = Array.new(300) { |start| list[start, 40] }
  list.fill(0)
  windows.last << 1
  windows.each_with_index { |window, start| window.first(40).should == (start...start + 40).to_a }
  list.uniq.should == [0]
end

it "pads up to the start of an empty fill" do
  [1].fill(0, 3, 0).should == [1, nil, nil]
end

it "sums long runs of Integers of any size" do
  [1, -7, 2**53, 2**54, -2**54, 2**61, -2**62, 2**70].each do |number|
    list = [*1..100, *[number] * 200]
    list.sum.should == 5050 + (200 * number)
  end
  [*1..100, 0.5, *1..100].sum.to_r.should == 20_201/2r
end

it "finds the extremes of Integers wherever they and another number lie" do
  (0..10).each do |place|
    [-50, 50, -0.5, 99.5, 2**70, -2**70].each do |odd|
      list = [3, -1, 4, 1, -5, 9, 2, 6, -5, 3].insert(place, odd)
      [list.min, list.max].should == list.sort.values_at(0, -1)
    end
  end
end

it "reverses, fills and finds the extremes at every length" do
  random = Random.new(1)
  40.times do |size|
    list = Array.new(size) { random.rand(-(2**61)..2**61) }
    expected = Array.new(size) { |i| list[-1 - i] }
    [list.reverse, list.dup.reverse!, list.to_h { [_1, 0] }.keys.reverse].should == [expected] * 3
    list.dup.fill(:x, 1).should == list.first(1) + ([:x] * [size - 1, 0].max)
    [list, list + [0.5], list + [2**70]].each { |each| each.minmax.should == each.sort.values_at(0, -1) }
  end
end
