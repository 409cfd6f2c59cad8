# frozen_string_literal: true

require "tmpdir"
require_relative "outcome"

module SpecRunner
  # Runs each file in a process group of its own, so that a crash or a hang costs only that file.
  class Execution
    WHOLE_FILE = "(the whole file)"
    CONFIGURATION = File.join(__dir__, "recorder.mspec.rb")

    def initialize(target:, specs:, mspec:, timeout:)
      @target = target
      @specs = specs
      @mspec = mspec
      @timeout = timeout
    end

    # `files` maps paths to their expected counts. Yields each outcome as it comes, and returns them in order.
    def run_all(files, jobs:)
      pending = Queue.new(files).close
      finished = Queue.new
      workers = Array.new(jobs) do
        Thread.new do
          Thread.current.abort_on_exception = true
          while (file = pending.pop)
            finished << run(*file)
          end
        end
      end
      Array.new(files.size) { finished.pop.tap { |outcome| yield outcome } }.sort_by(&:path)
    ensure
      workers&.each(&:kill)&.each(&:join)
    end

    def run(path, expected)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      examples = Dir.mktmpdir("spec") do |scratch|
        File.chmod(0o755, scratch)
        results = File.join(scratch, "results").tap { |name| File.write(name, "") }
        status = wait_for(start(path, scratch, results))
        read_examples(File.readlines(results, chomp: true, mode: "rb"), status)
      end
      Outcome.new(path, expected, examples, Process.clock_gettime(Process::CLOCK_MONOTONIC) - started)
    end

    private

    def start(path, scratch, results)
      environment = { "RUBY_EXE" => @target, "RUBY_FLAGS" => "", "LC_ALL" => "C.UTF-8", "SPEC_RESULTS" => results, "SPEC_TEMP_DIR" => "#{scratch}/files" }
      Process.spawn(environment, @target, "#{@mspec}/bin/mspec-run", "-B", CONFIGURATION, File.join(@specs, path),
                    chdir: @specs, pgroup: true, in: File::NULL, out: File::NULL, err: File::NULL)
    end

    # Nil if it ran out of time. Whatever it leaves running ends with it.
    def wait_for(pid)
      waiter = Process.detach(pid)
      waiter.join(@timeout)&.value
    ensure
      begin
        Process.kill(:KILL, -pid)
      rescue Errno::ESRCH
        nil
      end
      waiter&.join
    end

    def read_examples(lines, status)
      return [Example.new(WHOLE_FILE, ending_of(status))] unless status && lines.delete("finished")

      examples = lines.map { |line| Example.new(*line.split("\t").map { |field| readable(field.undump) }) }
      unloaded = examples.find { |example| example.reason && example.description.start_with?("An exception occurred during: loading") }
      unloaded ? [Example.new(WHOLE_FILE, unloaded.reason)] : examples
    end

    def ending_of(status)
      return "timed out" unless status

      status.signaled? ? "crashed with SIG#{Signal.signame(status.termsig)}" : "exited early with status #{status.exitstatus}"
    end

    def readable(bytes) = bytes.force_encoding("UTF-8").scrub.gsub("#{@specs}/", "").gsub(/[[:cntrl:]]/) { |character| character.dump[1..-2] }
  end
end
