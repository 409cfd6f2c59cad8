# frozen_string_literal: true

# Usage: CRUBY bench/most_used.rb [COUNT]
#
# Ranks the names of the data classes' methods by how often Ruby's own library calls them, and says which of the first
# COUNT (200) no benchmark times. The source does not tell a receiver's class, so a name counts once for all of them.
require "prism"

CLASSES = [
  Integer, Float, Rational, Complex, Numeric, Math, Comparable, Random, String, Symbol, Encoding, Regexp, MatchData, Array, Hash,
  Set, Range, Struct, Data, Enumerable, Enumerator, Enumerator::Lazy, Time, Marshal
].freeze
NAMES = CLASSES.flat_map { |klass| klass.instance_methods(false) + klass.singleton_methods(false) }.to_set.freeze

def calls_in(node)
  is_call = node.is_a?(Prism::CallNode) && node.receiver && NAMES.include?(node.name)
  [*(node.name if is_call), *node.compact_child_nodes.flat_map { |child| calls_in(child) }]
end

def expressions_in(path) = File.read(path).scan(/<<~'RUBY'[^\n]*\n(.*?)^ *RUBY$/m).flatten

library = Dir.glob(File.join(RbConfig::CONFIG["rubylibdir"], "**/*.rb"))
ranking = library.flat_map { |path| calls_in(Prism.parse_file(path).value) }.tally.sort_by { |name, count| [-count, name] }
timed = %w[collections text numbers].flat_map { |name| expressions_in(File.join(__dir__, "#{name}.rb")) }
                                    .flat_map { |source| calls_in(Prism.parse(source).value) }.to_set
leaders = ranking.first(Integer(ARGV.fetch(0, 200)))
leaders.each { |name, count| puts "#{count.to_s.rjust(6)} #{name}#{' (not timed)' unless timed.include?(name)}" }
puts "#{leaders.count { |name, _| timed.include?(name) }} of these #{leaders.size} are timed, and #{timed.size} names in all."
