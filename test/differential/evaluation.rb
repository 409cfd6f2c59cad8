# frozen_string_literal: true

require "tempfile"

# Runs cases in a process of one Ruby, and in a new one after each that crashes or hangs.
class Evaluation
  EVALUATOR = File.join(__dir__, "evaluator.rb")
  ENVIRONMENT = { "LC_ALL" => "C.UTF-8", "TZ" => "America/New_York" }.freeze
  MEMORY_LIMIT = 2 << 30
  PATIENCE_SECONDS = 10

  def initialize(ruby) = @ruby = ruby

  def outcomes_of(cases)
    outcomes = []
    Tempfile.create("cases") do |file|
      file.puts(cases)
      file.close
      continue(file.path, outcomes, cases.size) while outcomes.size < cases.size
    end
    outcomes
  end

  private

  def continue(path, outcomes, total)
    command = [@ruby, "-W0", "--disable-gems", EVALUATOR, path, outcomes.size.to_s]
    IO.popen(ENVIRONMENT, command, "rb", err: File::NULL, rlimit_core: 0, rlimit_data: MEMORY_LIMIT) do |output|
      output.timeout = PATIENCE_SECONDS
      output.each_line(chomp: true) { |line| outcomes << line }
      outcomes << "crashed" if outcomes.size < total
    rescue IO::TimeoutError
      Process.kill(:KILL, output.pid)
      outcomes << "hung"
    end
  end
end
