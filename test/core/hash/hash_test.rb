# frozen_string_literal: true

it "keeps insertion order under random changes" do
  random = Random.new(2)
  [6, 400].each do |spread|
    hash = {}
    model = []
    3000.times do |step|
      number = random.rand(spread)
      key = [number, number.to_s, number + 0.5, [number], :"k#{number}"][number % 5]
      pair = model.find { |other, _| other.eql?(key) }
      case random.rand(7)
      when 0, 1 then hash.delete(key).should == (pair && model.delete(pair).last)
      when 2 then hash.shift.should == model.shift
      else hash[key] = (pair || (model << [key]).last)[1] = step
      end
    end
    hash.to_a.should == model
    hash.dup.should == model.reverse.to_h
    hash.hash.should == model.reverse.to_h.hash
  end
end

it "stores a frozen copy of a String key, unless it compares by identity" do
  key = +"name"
  hash = { key => 1 }
  by_identity = {}.compare_by_identity.update(other: 0)
  by_identity[key] = 1
  key << "!"
  [hash["name"], hash.keys.first.frozen?, by_identity[key], by_identity["name!"]].should == [1, true, 1, nil]
end

it "uses its default for [] but not for fetch" do
  hash = Hash.new { |itself, key| itself[key] = key * 2 }
  hash[4].should == 8
  hash.fetch(5, :none).should == :none
  error = -> { hash.fetch(5) }.should_raise KeyError, "key not found: 5"
  [error.key, error.receiver].should == [5, { 4 => 8 }]
  hash.merge({})[6].should == 12
  hash.select { true }[7].should == nil
  -> { hash.default_proc = ->(key) { key } }.should_raise TypeError, "default_proc takes two arguments (2 for 1)"
end

it "refuses new keys only while it is being iterated over" do
  hash = { a: 1, b: 2, c: 3 }
  -> { hash.each_key { hash[:new] = 0 } }.should_raise RuntimeError, "can't add a new key into hash during iteration"
  hash.map { |key, _| hash.delete(:b) && key }.should == [:a, nil]
  hash.any? { |_, value| value == 1 }.should == true
  hash[:new] = 0
  hash.keys.should == %i[a c new]
end

it "stops iterating when it is cleared, and skips what was removed before" do
  hash = (1..50).to_h { |number| [number, number] }
  3.times { hash.shift }
  hash.delete(5)
  hash.each_value.first(2).should == [4, 6]
  hash.map { |key, _| hash.clear && key }.should == [4]
end

it "keeps its class and default when compacted, and its entries in a lambda" do
  subclass = Class.new(Hash)
  compacted = subclass.new(7).update(a: nil, b: 1).compact
  [compacted.class, compacted[:a], instance_exec(:b, &compacted)].should == [subclass, 7, 1]
end

it "yields a pair, which a block may take apart" do
  { a: 1 }.map { |pair| pair }.should == [[:a, 1]]
  { a: 1 }.map(&->(key, value) { [value, key] }).should == [[1, :a]]
  -> { { a: 1 }.each(&->(key, _value) { key }) }.should_raise ArgumentError
end

it "transforms keys and values" do
  { a: 1, b: 2 }.transform_keys({ a: :x }, &:to_s).should == { x: 1, "b" => 2 }
  { 1 => :a, 2 => :b }.transform_keys!(&:succ).should == { 2 => :a, 3 => :b }
  { a: 1, b: 2 }.transform_values(&:-@).should == { a: -1, b: -2 }
  { a: 1 }.merge({ a: 2 }, { a: 3, b: 0 }) { |_, old, new| old + new }.should == { a: 6, b: 0 }
  -> { { a: 1 }.to_h { [1] } }.should_raise ArgumentError, "element has wrong array length (expected 2, was 1)"
end

it "shows a Symbol key as a label, quoted where it must be" do
  { a: 1, b?: 2, "c=": 3, "d e": 4, "+": 5, "@f": 6, "g" => nil }.inspect.should == '{a: 1, b?: 2, "c=": 3, "d e": 4, "+": 5, "@f": 6, "g" => nil}'
  cycle = {}
  cycle[:self] = cycle
  cycle.inspect.should == "{self: {...}}"
end

it "compares as a set of entries" do
  [{ a: 1 } < { a: 1, b: 2 }, { a: 1 } <= { a: 2 }, { a: 1 } == { a: 1.0 }, { a: 1 }.eql?({ a: 1.0 })].should == [true, false, true, false]
end

it "finds its keys while others keep coming and going" do
  random = Random.new(1)
  table = (0...100).to_h { |key| [key.to_s, key] }
  model = Array.new(200) { |key| key if key < 100 }
  5000.times do
    key = random.rand(200)
    model[key] ? table.delete(key.to_s) : table[key.to_s] = key
    model[key] = (key unless model[key])
  end
  Array.new(200) { |key| table[key.to_s] }.should == model
  table.rehash.values.sort.should == model.compact
end

it "tallies Strings without copying them" do
  word = +"word"
  [word].tally.keys.first.should.equal? word
end

it "takes keys from another thread during an iteration, where CRuby refuses them" do
  table = (0...20).to_h { |key| [key, key] }
  seen = []
  table.delete(3)
  table.each_key do |key|
    seen << key
    Thread.new { 100.upto(199) { |other| table[other] = other } }.join if key == 5 && RUBY_ENGINE != "ruby"
    -> { table[:own] = 1 }.should_raise RuntimeError
  end
  seen.first(19).should == [*0..2, *4..19]
  table.keys.should == [*0..2, *4..19, *(100..199 unless RUBY_ENGINE == "ruby")]
end

it "gives the first key that is == from assoc" do
  { 1.0 => :float, 1 => :integer }.assoc(1).should == [1.0, :float]
end

it "keeps a large Hash and its copies apart" do
  original = (1..40).to_h { |number| [number, number] }
  copies = [original.dup, original.except(1), original.transform_values(&:itself)]
  original.delete(2)
  [original, *copies].each_with_index { |table, index| 5.times { |step| table[100 * (index + 1) + step] = index } }
  [original, *copies].each_with_index do |table, index|
    table.keys.all? { |key| table.key?(key) }.should == true
    (100..500).select { |key| table.key?(key) }.should == Array.new(5) { |step| 100 * (index + 1) + step }
  end
  copies.map { |table| table[2] }.should == [2, 2, 2]
end
