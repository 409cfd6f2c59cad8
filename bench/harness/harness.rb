# frozen_string_literal: true

# Runs the block once to warm up, then a fixed number of times, so that every Ruby does the same work.
# Prints the mean time of one run and the process's peak memory.
def run_benchmark(_suggested_iterations = nil, name: nil, **, &work)
  iterations = Integer(ENV.fetch("BENCH_ITERATIONS", "5"))
  work.call
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  iterations.times { work.call }
  seconds = (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started) / iterations
  puts "benchmark result: #{seconds} s #{File.read('/proc/self/status')[/VmHWM:\s*(\d+)/, 1]} KiB #{name}"
end

# ruby-bench's programs call this on their constants. It matters only to a harness that uses Ractors.
def make_shareable(object, **) = object
