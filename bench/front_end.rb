# frozen_string_literal: true

# Usage: CRUBY bench/front_end.rb [PATH…]
#
# Times parsing, compiling and loading precompiled files, beside the CRuby that runs this. The sources are in memory
# for both. A precompiled file is opened, read, and checked against its source and its checksum.
require "prism"
require "tmpdir"
require_relative "../test/corpus/corpus"

ROUNDS = 5

def seconds_for(sources, &)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  sources.each(&)
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

def valid?(source)
  RubyVM::InstructionSequence.compile(source)
rescue SyntaxError, ArgumentError, EncodingError
  false
end

def time_carmine(paths)
  Dir.mktmpdir do |folder|
    output = IO.popen([File.expand_path("../build/bench_front_end", __dir__), folder], "r+") do |pipe|
      pipe.puts(paths)
      pipe.close_write
      pipe.read
    end
    abort "bench_front_end failed." unless $?.success?
    output.scan(/^(\w+) (\S+)$/).to_h.transform_values { |seconds| Float(seconds) }
  end
end

$VERBOSE = nil
files = Corpus.files(ARGV).to_h { |path| [path, Corpus.read(path)] }.select { |_, source| valid?(source) }
# The two take turns, so that a drift in the machine's speed meets both.
rounds = Array.new(ROUNDS) do
  [seconds_for(files.values) { |source| Prism.profile(source) }, time_carmine(files.keys),
   seconds_for(files.values) { |source| RubyVM::InstructionSequence.compile(source) }]
end
parsing, compiling = rounds.transpose.values_at(0, 2).map(&:min)
carmine = rounds.map { |round| round[1] }.reduce { |best, each| best.merge(each) { |_, *times| times.min } }

printf "%d files, %.1f MB\n\n", files.size, files.values.sum(&:bytesize) / 1e6
puts "| Stage | Carmine ms | CRuby ms | vs CRuby |", "|---|--:|--:|--:|"
[["Parse", "parse", parsing], ["Source to runnable code", "lazy", compiling], ["With every method compiled", "eager", compiling],
 ["From precompiled files", "precompiled", compiling]].each do |label, stage, cruby|
  printf "| %s | %.0f | %.0f | %.2fx |\n", label, carmine.fetch(stage) * 1000, cruby * 1000, cruby / carmine.fetch(stage)
end
