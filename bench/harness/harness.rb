# frozen_string_literal: true

# Runs the block once to warm up, then a fixed number of times, so that every Ruby does the same work.
# Prints the mean time of one run and the process's peak memory.
#
# `steady` suits a short block that only computes. It is timed in processor time, which other programs disturb less,
# and the Rubies take turns at each run, so that a drift in the machine's speed meets them alike.
def run_benchmark(_suggested_iterations = nil, name: nil, steady: false, **, &work)
  iterations = Integer(ENV.fetch("BENCH_ITERATIONS", "5"))
  clock = steady ? Process::CLOCK_PROCESS_CPUTIME_ID : Process::CLOCK_MONOTONIC
  work.call
  times = Array.new(iterations) do
    give_way if steady && ENV.key?("BENCH_TAKES_TURNS")
    started = Process.clock_gettime(clock)
    work.call
    Process.clock_gettime(clock) - started
  end
  puts "benchmark result: #{times.sum / iterations} s #{File.read('/proc/self/status')[/VmHWM:\s*(\d+)/, 1]} KiB #{name}"
end

def give_way
  puts "benchmark gives way"
  $stdout.flush
  $stdin.gets
end

# ruby-bench's programs call this on their constants. It matters only to a harness that uses Ractors.
def make_shareable(object, **) = object
