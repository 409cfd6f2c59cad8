# frozen_string_literal: true

# Usage: bench/compare [PROGRAM…]
#
# A program is the path of a file that calls `run_benchmark`, or the name of one in ruby-bench.
# BENCH_ITERATIONS sets how often each block is timed, and CRUBY names the Ruby to compare with.
require "rbconfig"

CACHE = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "carmine")
SUITE = File.join(CACHE, "suites/ruby-bench")
CRUBY = ENV.fetch("CRUBY", File.join(CACHE, "cruby/bin/ruby"))
RUBIES = { "Carmine" => [RbConfig.ruby], "CRuby" => [CRUBY], "YJIT" => [CRUBY, "--yjit"] }.freeze
DEFAULT_PROGRAMS = %w[
  30k_ifelse 30k_methods binarytrees blurhash fannkuchredux fib keyword_args matmul nbody nqueens optcarrot rubykon
  splay str_concat sudoku throw
].freeze
START_UP_RUNS = 50

Result = Struct.new(:seconds, :megabytes, :name)

def path_of(program)
  [program, "#{SUITE}/benchmarks/#{program}.rb", "#{SUITE}/benchmarks/#{program}/benchmark.rb"].find { |path| File.file?(path) } or
    abort "There is no program #{program}. For those of ruby-bench, check github.com/ruby/ruby-bench out in #{SUITE}."
end

# Suspends its fiber whenever the program gives way to the other Rubies.
def output_of(ruby, path)
  IO.popen({ "BENCH_TAKES_TURNS" => "1" }, [*ruby, "-I", File.join(__dir__, "harness"), path], "r+") do |program|
    program.each_line.with_object(+"") do |line, output|
      next output << line unless line == "benchmark gives way\n"

      Fiber.yield
      program.puts
    end
  end
end

def measure(ruby, path)
  results = output_of(ruby, path).scan(/^benchmark result: (\S+) s (\d+) KiB (.*)$/)
  abort "#{ruby.join(' ')} failed on #{path}." unless $?.success? && results.any?
  results.map { |seconds, kibibytes, name| Result.new(Float(seconds), Integer(kibibytes) / 1024.0, name) }
end

def measure_each_ruby(path)
  results = RUBIES.values.to_h { |ruby| [Fiber.new { measure(ruby, path) }, nil] }
  results.each_key { |run| results[run] ||= run.resume } until results.values.all?
  results.values
end

def start_up_seconds(ruby)
  times = Array.new(START_UP_RUNS) do
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    system(*ruby, "-e", "1", exception: true)
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  end
  times.sort[times.size / 2]
end

def print_row(name, cells) = puts("| #{name.ljust(16)} | #{cells.map { |cell| cell.rjust(10) }.join(' | ')} |")
def milliseconds(times) = times.map { |seconds| format("%.1f", seconds * 1000) }
def speed_ups(times) = times.drop(1).map { |seconds| seconds / times.first }
def as_factors(ratios) = ratios.map { |ratio| format("%.2fx", ratio) }
def geometric_mean(numbers) = Math.exp(numbers.sum { |number| Math.log(number) } / numbers.size)

abort "There is no Ruby at #{CRUBY}. Set CRUBY to the path of CRuby 4.0.6." unless File.executable?(CRUBY)
paths = (ARGV.empty? ? DEFAULT_PROGRAMS : ARGV).to_h { |program| [File.basename(program, ".rb"), path_of(program)] }
$stdout.sync = true
headings = [*RUBIES.keys.map { |name| "#{name} ms" }, "vs CRuby", "vs YJIT", *RUBIES.keys.map { |name| "#{name} MB" }]
print_row("Program", headings)
print_row("-" * 16, headings.map { "#{'-' * 9}:" })

ratios = paths.flat_map do |program, path|
  measure_each_ruby(path).transpose.map do |results|
    times = results.map(&:seconds)
    name = results.first.name.empty? ? program : results.first.name
    print_row(name, milliseconds(times) + as_factors(speed_ups(times)) + results.map { |result| result.megabytes.round.to_s })
    speed_ups(times)
  end
end
blank = [""] * RUBIES.size
print_row("Geometric mean", blank + as_factors(ratios.transpose.map { |column| geometric_mean(column) }) + blank)
print_row("Slowest", blank + as_factors(ratios.transpose.map(&:min)) + blank)
start_ups = RUBIES.values.map { |ruby| start_up_seconds(ruby) }
print_row("Start-up", milliseconds(start_ups) + as_factors(speed_ups(start_ups)) + blank)
