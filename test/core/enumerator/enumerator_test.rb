# frozen_string_literal: true

it "passes its arguments, keywords and the block's values to the method" do
  source = Object.new
  def source.pairs(first, last: 0) = yield(first, last)
  enumerator = source.to_enum(:pairs, 1, last: 2) { |first, last:| first + last }
  [enumerator.to_a, enumerator.size, enumerator.with_index(5) { |pair, index| pair.sum + index }].should == [[[1, 2]], 3, 8]
  [4, 5].each_slice(1).inspect.should == "#<Enumerator: [4, 5]:each_slice(1)>"
end

it "hands out values one at a time, from an Array or any other source" do
  [[1, 2], 1..2].each do |source|
    enumerator = source.each
    [enumerator.next, enumerator.peek, enumerator.next].should == [1, 2, 2]
    -> { enumerator.next }.should_raise(StopIteration, "iteration reached an end").result.should == source
    enumerator.rewind.next_values.should == [1]
    -> { enumerator.dup }.should_raise TypeError, "can't copy execution context"
  end
end

it "feeds a value back to the method" do
  enumerator = [1, 2].map
  enumerator.next
  enumerator.feed(:fed)
  loop { enumerator.next }.should == [:fed, nil]
end

it "generates, produces, chains and multiplies" do
  Enumerator.new { |output| output << 1 << 2 }.to_a.should == [1, 2]
  Enumerator.produce(1) { |number| number < 8 ? number * 2 : raise(StopIteration) }.to_a.should == [1, 2, 4, 8]
  chain = [1].each + (2..3)
  [chain.to_a, chain.size].should == [[1, 2, 3], 3]
  product = Enumerator.product([1, 2], %i[a b])
  [product.to_a, product.size].should == [[[1, :a], [1, :b], [2, :a], [2, :b]], 4]
end

it "does no more lazy work than it needs" do
  seen = []
  lazy = (1..).lazy.map { |number| (seen << number).last * 3 }.select(&:even?).take(2)
  seen.should == []
  2.times { lazy.to_a.should == [6, 12] }
  seen.should == [1, 2, 3, 4] * 2
  lazy.inspect.should == "#<Enumerator::Lazy: #<Enumerator::Lazy: #<Enumerator::Lazy: #<Enumerator::Lazy: 1..>:map>:select>:take(2)>"
end

it "gives lazily what it would give eagerly" do
  random = Random.new(9)
  steps = [[:map, [], :succ], [:select, [], :odd?], [:reject, [], :zero?], [:drop, [2]], [:take, [9]], [:uniq, []], [:grep, [2..7]],
           [:flat_map, [], :digits], [:take_while, [], :positive?], [:drop_while, [], :odd?], [:filter_map, [], :nonzero?], [:compact, []]]
  60.times do
    list = Array.new(12) { random.rand(14) }
    chosen = steps.sample(3, random: random)
    results = [list, list.lazy].map do |start|
      chosen.inject(start) { |so_far, (name, arguments, block)| so_far.public_send(name, *arguments, &block) }.to_a
    end
    results.last.should == results.first
  end
end

it "forgets its place in an Array when it is initialized anew" do
  numbers = [1, 2].each.tap(&:next)
  numbers.__send__(:initialize) { |yielder| yielder << :fresh }
  [:fresh, 2].should.include?(numbers.peek)
end
