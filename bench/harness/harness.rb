# frozen_string_literal: true

require_relative "peak"

# Runs the block once to warm up, then a fixed number of times, so that every Ruby does the same work.
# Prints the mean time of one run and the process's peak memory.
# `steady` suits a short block that only computes: see `time_steadily`.
def run_benchmark(_suggested_iterations = nil, name: nil, steady: false, **, &work)
  iterations = Integer(ENV.fetch("BENCH_ITERATIONS", "5"))
  work.call
  times = Array.new(iterations) do
    give_way if ENV.key?("BENCH_TAKES_TURNS")
    steady ? time_steadily(&work) : time_once(&work)
  end
  seconds = times.sum / iterations
  puts "benchmark result: #{seconds} s #{peak_kibibytes} KiB #{name}"
end

def time_once
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  yield
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

# Measures processor time, which other programs disturb less, and repeats the block until its cold start counts for little.
def time_steadily
  started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
  (1..).each do |runs|
    yield
    seconds = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - started
    return seconds / runs if seconds >= 0.003
  end
end

# The Rubies take turns, so that a drift in the machine's speed meets them alike.
def give_way
  puts "benchmark gives way"
  $stdout.flush
  $stdin.gets
end

# ruby-bench's programs call this on their constants. It matters only to a harness that uses Ractors.
def make_shareable(object, **) = object
