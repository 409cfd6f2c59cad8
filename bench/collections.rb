# frozen_string_literal: true

# The common methods of the collections.
require_relative "expressions"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)

expressions = Expressions.new(<<~'INPUTS')
  list = Array.new(size) { random.rand(size * 2) }
  floats = list.map { |number| number / 3.0 }
  words = list.map { |number| "word #{number}" }
  pairs = list.zip(words)
  table = list.each_with_index.to_h
  names = words.each_with_index.to_h
  twins = [list.dup, table.dup, floats.dup]
  set = list.to_set
  range = 1..size
  dump = Marshal.dump(pairs)
  key = list.last
  pair = Pair.new(1, 2)
INPUTS

expressions.time_quick(<<~'RUBY')
  list[3]
  list.dup.concat(list)
  list * 2
  list + list
  Array.new(size, 0)
  list[1, 3]
  list[2] = 5
  list.at(2)
  list.fetch(2)
  list.size + list.length
  list.empty?
  list.first
  list.last
  list.first(2)
  list.take(3)
  list.values_at(0, 2)
  list.sample
  list.to_a
  list.to_ary
  pairs.freeze
  (list << 1).pop
  list.push(1, 2).pop(2)
  list.append(list.shift)
  list.unshift(1).shift
  list.insert(-2, 1).delete_at(-2)
  pairs.dig(1, 0)
  pairs.assoc(list[2])
  table[key]
  table[key] = 1
  table.store(-1, 1) + table.delete(-1)
  table.key?(key)
  table.has_key?(-1)
  table.include?(key)
  table.member?(key)
  table.fetch(key)
  table.fetch(-1) { 0 }
  table.dig(key)
  table.slice(key, -1)
  table.values_at(key, -1)
  table.size
  table.empty?
  table.default
  table.default = nil
  table.to_hash
  table.first
  Hash.new(0)
  Hash.new(0).compare_by_identity
  set.include?(key)
  set.add(-1).delete(-1)
  set.add?(key)
  set << key
  range.begin + range.end
  range.first + range.last
  range.cover?(5)
  range.exclude_end?
  range.size
  range.max
  pair.left = pair.right
  pair[:left]
  pair == pair.dup
  pair.to_a
  pair.to_h
  pair.members
  list.each
  list.each.then { |source| source.peek && source.rewind }
  range.bsearch { |x| x > 5 }
  list.inject(:+)
  list.sum
  list.max
  list.minmax
  list.dup
  list.reverse
  list[1..]
  list == twins[0]
  list.first(6).permutation(2) { |x| x }
  table.keys
  list.min
  list.dup.clear
  list.dup.fill(0)
  list.dup.slice!(1, 3)
  [].replace(list)
  list.drop(2)
  list.compact
  list.dup.compact!
  list.dup.reverse!
  list.rotate
  list.eql?(twins[0])
  table.values
  set.to_a
  list.clone
RUBY

expressions.time_slow(<<~'RUBY')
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
  floats.sum
  list.sum { |x| x * 2 }
  list.count { |x| x > 5 }
  list.all? { |x| x >= 0 }
  list.include?(-1)
  words.include?("none")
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
  list.collect { |x| x }
  list.dup.collect! { |x| x }
  list.find { |x| x < 0 }
  list.detect { |x| x < 0 }
  list.find_all { |x| x > 5 }
  list.filter { |x| x > 5 }
  list.reject { |x| x > 5 }
  list.dup.select! { |x| x > 5 }
  list.dup.delete_if { |x| x > 5 }
  list.any? { |x| x < 0 }
  list.none? { |x| x < 0 }
  list.one? { |x| x < 0 }
  list.reduce(0) { |sum, x| sum + x }
  list.each_index { |i| i }
  list.take_while { |x| x >= 0 }
  list.max_by { |x| -x }
  list.count(1)
  list.index(-1)
  list.rindex(-1)
  list.find_index { |x| x < 0 }
  list.dup.delete(key)
  list.dup.uniq!
  list.dup.sort!
  list.dup.sort_by! { |x| -x }
  pairs.dup.flatten!
  list | twins[0]
  list <=> twins[0]
  list.intersect?([-1])
  list.pack("N*")
  words.grep(/9/)
  words.grep_v(/9/)
  table.each_pair { |k, v| v }
  table.each_key { |k| k }
  table.any? { |k, v| v < 0 }
  table.reject { |k, v| v > 5 }
  table.dup.delete_if { |k, v| v > 5 }
  table.dup.merge!(names)
  table.dup.update(table)
  table.except(key)
  table.to_a
  table.invert
  table.key(-1)
  table.value?(-1)
  table.hash
  names.inspect
  set.each { |x| x }
  set.reset
  set | set
  set - set
  set.subset?(set.dup)
RUBY
