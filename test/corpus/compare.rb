# frozen_string_literal: true

# Usage: CRUBY test/corpus/compare.rb syntax|warnings|mutations|lex|sexp|sexp_raw [PATH…]
#
# Compares Carmine's front end with that of the CRuby that runs this, and lists where they disagree.
# COUNT and SEED choose the mutations.
require "ripper"
require "timeout"
require_relative "corpus"
require_relative "mutation"

BUILD = File.expand_path("../../build", __dir__)

# A process that answers each source that it is sent.
class Examiner
  SECONDS_ALLOWED = 60

  def initialize(*command)
    @command = command
  end

  def answer(source)
    @pipe ||= IO.popen(@command, "r+b")
    Timeout.timeout(SECONDS_ALLOWED) do
      @pipe.write(source.bytesize, "\n", source)
      @pipe.read(Integer(@pipe.readline))
    end
  rescue EOFError, Errno::EPIPE, Timeout::Error => e
    Process.kill(:KILL, @pipe.pid)
    @pipe.close
    @pipe = nil
    "fault\n#{e.is_a?(Timeout::Error) ? 'it hung' : 'it crashed'}"
  end
end

EXAMINER = Examiner.new("#{BUILD}/test/carmine_examiner")

def refusal_by_cruby(source)
  RubyVM::InstructionSequence.compile(source)
  nil
rescue SyntaxError, ArgumentError, EncodingError => e
  e.message.b
end

def compare_syntax(source, refusal = refusal_by_cruby(source))
  answer = EXAMINER.answer(source)
  return if answer.start_with?(refusal ? "invalid" : "valid")

  answer.start_with?("valid") ? "only CRuby refuses it: #{refusal[/\^.*/] || refusal}" : answer.lines.grep_v(/\A +\d+ \|/).first(4).join
end

def compare_warnings(source)
  result = Prism.parse(source)
  return if result.failure?

  expected = result.warnings.map { |warning| "#{warning.location.start_line}: #{warning.message}".b }
  actual = EXAMINER.answer(source).lines(chomp: true).drop(1)
  differences = (expected - actual).map { |line| "missing #{line}" } + (actual - expected).map { |line| "extra #{line}" }
  differences.join("\n") unless differences.empty?
end

def compare_ripper(examiner, source, method)
  expected = RipperAnswers.answer(method, source).b
  actual = examiner.answer(source)
  return if actual == expected

  expected, actual = [expected, actual].map(&:lines)
  index = (0..).find { |each| expected[each] != actual[each] }
  start = [index - 3, 0].max
  "expected #{expected[start, 6].map(&:chomp).join(' ')}\n     got #{actual[start, 6].map(&:chomp).join(' ')}"
end

def report(total, differences)
  printf "%d of %d agree (%.2f%%)\n", total - differences, total, 100.0 * (total - differences) / total
end

def compare_files(files)
  report(files.size, files.count { |file| (difference = yield Corpus.read(file)) && !puts("#{file}:", difference) })
end

def compare_mutations(files)
  random = Random.new(Integer(ENV.fetch("SEED", 1)))
  count = Integer(ENV.fetch("COUNT", 20_000))
  tally = Hash.new(0)
  until tally[:all] == count
    source = Corpus.read(file = files.sample(random:))
    next if (targets = Mutation.targets_in(source)).empty? || !(mutation = Mutation.new(source, targets, random)).possible?

    tally[:all] += 1
    tally[:refused] += 1 if (refusal = refusal_by_cruby(mutation.result))
    next unless (difference = compare_syntax(mutation.result, refusal))

    tally[:different] += 1
    puts "#{file}:".b + mutation.to_s.b, difference, ""
  end
  puts "CRuby refuses #{tally[:refused]}"
  report(count, tally[:different])
end

$VERBOSE = nil
$stdout.sync = true
check = ARGV.shift
files = Corpus.files(ARGV)
case check
when "syntax" then compare_files(files) { |source| compare_syntax(source) }
when "warnings" then compare_files(files) { |source| compare_warnings(source) }
when "mutations" then compare_mutations(files)
when "lex", "sexp", "sexp_raw"
  require_relative "ripper_answers"
  examiner = Examiner.new("#{BUILD}/bin/carmine", "#{__dir__}/ripper_answers.rb", check)
  compare_files(files) { |source| compare_ripper(examiner, source, check) }
else abort "Name a check: syntax, warnings, mutations, lex, sexp or sexp_raw."
end
