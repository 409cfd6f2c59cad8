# frozen_string_literal: true

# Times the blocks that a program gives to `run_benchmark`.
module Iterations
  SUITE = File.join(CACHE, "suites/ruby-bench")
  HARNESS = File.join(__dir__, "../harness")

  module_function

  def compare(programs)
    paths = programs.to_h { |program| [File.basename(program, ".rb"), path_of(program)] }
    table = Table.new("Program")
    paths.each do |program, path|
      measure_each_ruby(path).transpose.each { |row| table.add(row.first.name.empty? ? program : row.first.name, row) }
    end
    table.finish
  end

  def path_of(program)
    [program, "#{SUITE}/benchmarks/#{program}.rb", "#{SUITE}/benchmarks/#{program}/benchmark.rb"].find { |path| File.file?(path) } or
      abort "There is no program #{program}. For those of ruby-bench, check github.com/ruby/ruby-bench out in #{SUITE}."
  end

  def measure_each_ruby(path)
    results = RUBIES.values.to_h { |ruby| [Fiber.new { measure(ruby, path) }, nil] }
    results.each_key { |run| results[run] ||= run.resume } until results.values.all?
    results.values
  end

  def measure(ruby, path)
    results = output_of(ruby, path).scan(/^benchmark result: (\S+) s (\d+) KiB (.*)$/)
    abort "#{ruby.join(' ')} failed on #{path}." unless $?.success? && results.any?
    results.map { |seconds, kibibytes, name| Result.new(Float(seconds), Integer(kibibytes) / 1024.0, name) }
  end

  # Suspends its fiber whenever the program gives way to the other Rubies.
  def output_of(ruby, path)
    IO.popen({ "BENCH_TAKES_TURNS" => "1" }, [*ruby, "-I", HARNESS, path], "r+") do |program|
      program.each_line.with_object(+"") do |line, output|
        next output << line unless line == "benchmark gives way\n"

        Fiber.yield
        program.puts
      end
    end
  end
end
