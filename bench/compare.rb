# frozen_string_literal: true

# Usage: bench/compare [PROGRAM…]
#        bench/compare --processes LIST…
#
# A program is the path of a file that calls `run_benchmark`, or the name of one in ruby-bench. A list has a command on
# each line. BENCH_ITERATIONS sets how often each is timed, and CRUBY names the Ruby to compare with.
require_relative "comparison/rubies"
require_relative "comparison/iterations"
require_relative "comparison/processes"
require_relative "comparison/table"

DEFAULT_PROGRAMS = %w[
  30k_ifelse 30k_methods binarytrees blurhash etanni fannkuchredux fib keyword_args matmul nbody nqueens optcarrot
  ruby-json rubykon splay str_concat sudoku throw
].freeze

$stdout.sync = true
if ARGV.first == "--processes"
  ARGV.drop(1).each { |list| Processes.compare_list(list) }
elsif ARGV.empty?
  Iterations.compare(DEFAULT_PROGRAMS)
  Processes.compare_start_up
else
  Iterations.compare(ARGV)
end
