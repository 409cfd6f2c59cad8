# frozen_string_literal: true

# Usage: test/differential/run [--cases COUNT] [--seed NUMBER] [--show COUNT] [SUBJECT…]
#
# A subject is a file in generators/. A case is one line of Ruby, so a disagreement can be pasted into either Ruby.
# CRUBY names the Ruby to compare with.
require "optparse"
require "rbconfig"
require_relative "evaluation"
require_relative "generator"
require_relative "known_differences"

CACHE = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "carmine")
CRUBY = ENV.fetch("CRUBY", File.join(CACHE, "cruby/bin/ruby"))
SUBJECTS = Dir.glob("*.rb", base: File.join(__dir__, "generators")).map { |file| File.basename(file, ".rb") }.freeze

Disagreement = Data.define(:source, :expected, :actual) do
  # Those that call the same methods and end in the same errors probably have one cause.
  def kind
    errors = [expected, actual].map { |outcome| outcome[/\Araises \S+ "[a-z ]*/i] }
    errors.any? ? errors : source.gsub(/"(?:\\.|[^"])*"/, "").scan(/\.([a-z_]+)/)
  end
end

def cases_of(subject, count, seed)
  require_relative "generators/#{subject}"
  generator = Generator.const_get(subject.capitalize).new(Random.new(seed))
  Array.new(count) { generator.expression }
end

def disagreements_in(cases)
  outcomes = [CRUBY, RbConfig.ruby].map { |ruby| Evaluation.new(ruby).outcomes_of(cases) }
  cases.zip(*outcomes).filter_map { |source, expected, actual| Disagreement.new(source, expected, actual) if expected != actual }
end

# Returns whether every disagreement has a known reason.
def compare(subject, cases:, seed:, show:)
  by_reason = disagreements_in(cases_of(subject, cases, seed)).group_by { |each| KnownDifferences.reason_for(each) }
  unexplained = by_reason.delete(nil) || []
  puts "#{subject}: #{cases} cases, #{unexplained.size} unexplained disagreements"
  by_reason.each { |reason, group| puts "  #{group.size} known: #{reason}" }
  unexplained.group_by(&:kind).values.flat_map { |group| group.min_by(show) { |each| each.source.size } }.each do |each|
    puts "  #{each.source}", "    CRuby:   #{each.expected}", "    Carmine: #{each.actual}"
  end
  unexplained.empty?
end

options = { cases: 100_000, seed: 1, show: 3 }
subjects = OptionParser.new("Usage: test/differential/run [options] [#{SUBJECTS.join('|')}]…") do |parser|
  parser.on("--cases COUNT", Integer, "So many of each subject. The default is #{options[:cases]}.")
  parser.on("--seed NUMBER", Integer, "Another seed gives other cases.")
  parser.on("--show COUNT", Integer, "Print so many of the shortest disagreements of each kind.")
end.parse(ARGV, into: options)

abort "There is no subject #{(subjects - SUBJECTS).join(', ')}." unless (subjects - SUBJECTS).empty?
abort "There is no Ruby at #{CRUBY}. Set CRUBY to the path of CRuby 4.0.6." unless File.executable?(CRUBY)
KnownDifferences.cruby = Evaluation.new(CRUBY)
$stdout.sync = true
exit (subjects.empty? ? SUBJECTS : subjects).map { |subject| compare(subject, **options) }.all?
