# frozen_string_literal: true

require "shellwords"

# Times whole processes, from start to exit. The Rubies take turns, and a result is the median of its runs.
module Processes
  Command = Struct.new(:environment, :arguments)

  module_function

  # A line of the list is `[NAME=VALUE…] PROGRAM [ARGUMENT…]`, quoted as for a shell.
  def compare_list(path)
    table = Table.new("Program")
    File.foreach(path).map(&:shellsplit).reject(&:empty?).each do |words|
      settings = words.take_while { |word| word.match?(/\A\w+=/) }
      command = Command.new(settings.to_h { |setting| setting.split("=", 2) }, words.drop(settings.size))
      table.add(File.basename(command.arguments.first, ".rb"), measure(command, Integer(ENV.fetch("BENCH_ITERATIONS", "3"))))
    end
    table.finish
  end

  def compare_start_up = Table.new("Start-up").add("-e 1", measure(Command.new({}, %w[-e 1]), 51))

  # Memory has a run of its own, which also warms the file cache.
  def measure(command, runs)
    megabytes = RUBIES.values.map { |ruby| peak_megabytes(ruby, command) }
    times = Array.new(runs) { RUBIES.values.map { |ruby| seconds(ruby, command) } }.transpose
    times.zip(megabytes).map { |all, peak| Result.new(all.sort[runs / 2], peak) }
  end

  def peak_megabytes(ruby, command)
    IO.pipe do |reader, writer|
      run([*ruby, "-r", File.join(__dir__, "../harness/report_peak.rb")], command, 3 => writer)
      Integer(reader.gets) / 1024.0
    end
  end

  def seconds(ruby, command)
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    run(ruby, command)
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  end

  def run(ruby, command, redirections = {})
    system(command.environment, *ruby, *command.arguments, in: File::NULL, out: File::NULL, exception: true, **redirections)
  end
end
