# frozen_string_literal: true

# The common methods of the collections, each on 8 elements and on 1,000. ONLY is a pattern that selects some.
require "harness"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)

def time_expression(expression)
  return unless expression.match?(ENV.fetch("ONLY", ""))

  [8, 1000].each do |size|
    work = eval(<<~RUBY, binding, __FILE__, __LINE__ + 1)
      random = Random.new(1)
      list = Array.new(size) { random.rand(size * 2) }
      floats = list.map { |number| number / 3.0 }
      words = list.map { |number| "word \#{number}" }
      pairs = list.zip(words)
      table = list.each_with_index.to_h
      names = words.each_with_index.to_h
      twins = [list.dup, table.dup, floats.dup]
      set = list.to_set
      range = 1..size
      dump = Marshal.dump(pairs)
      -> { (100_000 / size).times { #{expression} } }
    RUBY
    run_benchmark(name: "#{expression} (#{size})", &work)
  end
end

<<~'RUBY'.each_line(chomp: true) { |expression| time_expression(expression) }
  Array.new(size, 0)
  Array.new(size) { |i| i }
  list.each { |x| x }
  list.each_with_index { |x, i| x + i }
  list.each_with_index.map { |x, i| x + i }
  list.map.with_index(1) { |x, i| x + i }
  list.reverse_each { |x| x }
  list.map { |x| x + 1 }
  list.map(&:succ)
  list.dup.map! { |x| x + 1 }
  list.select { |x| x > 5 }
  list.dup.reject! { |x| x > 5 }
  list.flat_map { |x| [x, x] }
  list.filter_map { |x| x if x > 5 }
  list.partition { |x| x > 5 }
  list.group_by { |x| x % 4 }
  list.each_with_object([]) { |x, all| all << x }
  list.each_slice(2) { |a, b| a }
  list.each_cons(2) { |a, b| a }
  list.inject { |sum, x| sum + x }
  list.inject(:+)
  list.sum
  floats.sum
  list.sum { |x| x * 2 }
  list.count { |x| x > 5 }
  list.all? { |x| x >= 0 }
  list.include?(-1)
  words.include?("none")
  list.max
  list.minmax
  list.max(3)
  list.min_by { |x| -x }
  list.sort
  floats.sort
  words.sort
  pairs.sort
  list.sort { |a, b| b <=> a }
  list.sort_by { |x| -x }
  list.uniq
  words.uniq
  words.tally
  list - [1, 2]
  list & twins[0]
  list + list
  list.dup
  list.reverse
  list[1..]
  list == twins[0]
  list.hash
  pairs.flatten
  pairs.transpose
  pairs.to_h
  list.zip(words)
  words.join(",")
  list.join(",")
  list.inspect
  list.shuffle
  list.grep(1..5)
  queue = []; list.each { |x| queue.push(x) }; queue.shift until queue.empty?
  stack = []; list.each { |x| stack.unshift(x) }; stack.pop until stack.empty?
  list.each { |x| [x, 1].max + list.first + list.last }
  list.first(6).permutation(2) { |x| x }
  fresh = {}; list.each { |x| fresh[x] = x }
  fresh = {}; words.each { |x| fresh[x] = x }
  fresh = Hash.new(0); list.each { |x| fresh[[x, 1]] += 1 }
  fresh = Hash.new { |all, x| all[x] = x }; list.each { |x| fresh[x] }
  list.each { |x| table[x] }
  words.each { |x| names[x] }
  list.each { |x| table.key?(x) && table.fetch(x) }
  list.each { |x| { a: x, b: x }[:b] }
  table.each { |k, v| v }
  table.each_value { |v| v }
  table.map { |k, v| v }
  table.select { |k, v| v > 5 }
  table.sum { |k, v| v }
  table.sort_by { |k, v| v }
  table.transform_values { |v| v }
  table.transform_keys { |k| k }
  table.to_h { |k, v| [v, k] }
  table.merge(names)
  table.dup
  table.keys
  table == twins[1]
  range.each { |x| x }
  range.map { |x| x }
  range.select { |x| x > 5 }
  range.inject(:+)
  range.to_a
  range.step(2) { |x| x }
  (0.0..size).step(1.0) { |x| x }
  list.each { |x| range.include?(x) }
  list.each { |x| range === x }
  range.lazy.map { |x| x * 2 }.select(&:even?).to_a
  source = list.each; size.times { source.next }
  source = Enumerator.new { |out| list.each { |x| out << x } }; size.times { source.next }
  list.each { |x| Pair.new(x, x).left }
  list.each { |x| Point.new(x: x, y: x).with(y: 1) }
  list.to_set
  list.each { |x| set.include?(x) }
  set & set
  Marshal.dump(pairs)
  Marshal.load(dump)
RUBY
