# frozen_string_literal: true

require "tmpdir"
require_relative "subjects"

# Calls built-in methods with awkward arguments, in child processes, and reports each line that kills or hangs one.
#
#   carmine test/sweep/sweep.rb [CALLS [SEED [PATTERN]]]
#
# PATTERN picks subjects by name. HANG_SECONDS in the environment says how long a call may ignore an interrupt.
module Sweep
  # Writes lines of Ruby, each of which makes a receiver and calls a few of its methods.
  class Writer
    CALLS_PER_LINE = 4

    def initialize(subjects, seed)
      @random = Random.new(seed)
      @subjects = subjects.flat_map { [_1] * _1.arities.size.ceildiv(10) }
    end

    def line
      subject = pick(@subjects)
      "r = #{pick(subject.receivers)}; #{Array.new(CALLS_PER_LINE) { "try { #{call(subject)} }" }.join("; ")}"
    end

    private

    def pick(choices) = choices.sample(random: @random)
    def one_in?(count) = @random.rand(count) == 0

    def call(subject)
      name = pick(subject.arities.keys)
      arity = subject.arities[name]
      arguments = Array.new(arity < 0 ? ~arity + pick([0, 1, 1, 1, 2, 2, 2, 3, 4, 7]) : arity) { argument(subject) }
      arguments << "#{pick(subject.keywords)}: #{argument(subject)}" while arity < 0 && one_in?(7)
      "r.__send__(#{[name.to_sym.inspect, *arguments].join(", ")})#{" #{pick(Vocabulary::BLOCKS)}" unless one_in?(3)}"
    end

    def argument(subject)
      return pick(subject.extras) if !subject.extras.empty? && one_in?(4)

      pick(one_in?(2) ? Vocabulary::ORDINARY : pick(Vocabulary::AWKWARD))
    end
  end

  # One child process. Before it runs a line, it writes that to a file which the parent watches.
  class Batch
    MEMORY = 64 << 20
    FILE_SIZE = 1 << 20
    CPU_SECONDS = 100 # In case the parent is killed.
    RECORD_SIZE = 4096
    POLL_SECONDS = 0.002
    HANG_POLLS = Integer(ENV.fetch("HANG_SECONDS", 20)) / POLL_SECONDS

    def initialize(writer, size, progress)
      @writer = writer
      @size = size
      @progress = progress
    end

    # Returns how many calls were made, and a finding or nil.
    def run
      Awkward.calls = 0
      record("")
      pid = fork { work }
      failure = watch(pid)
      count, line = last_record.split(" ", 2)
      [count.to_i, failure && "#{failure}: #{line}"]
    end

    private

    def record(line) = @progress.pwrite("#{Awkward.calls} #{line}\0", 0)
    def last_record = @progress.pread(RECORD_SIZE, 0).unpack1("Z*").force_encoding("UTF-8")

    # A call may rightly wait or loop for ever, so it is interrupted. It hangs only if it then does not stop.
    def watch(pid)
      seen = stalls = nil
      until (status = Process.wait2(pid, Process::WNOHANG)&.last)
        sleep POLL_SECONDS
        stalls = seen == (seen = last_record) ? stalls + 1 : 0
        Process.kill(stalls < HANG_POLLS ? :USR1 : :KILL, pid) if stalls > 0 && seen != "0 "
      end
      return "hang" if stalls.to_i >= HANG_POLLS

      status.signaled? ? "SIG#{Signal.signame(status.termsig)}" : ("exit #{status.exitstatus}" unless status.success?)
    end

    def work
      confine
      # The main stack grows on demand, and the system kills a process whose memory limit forbids that.
      Fiber.new(blocking: true) { @size.times { run_line(@writer.line) } }.resume
      record("done")
      exit! 0
    rescue Exception => e # rubocop:disable Lint/RescueException
      record("#{e.inspect} at #{e.backtrace&.first} after #{last_record}")
    ensure
      exit! 1
    end

    def confine
      trap(:USR1) { raise Interrupt if @is_in_line }
      trap(:XFSZ, "IGNORE")
      $stdin.reopen(File::NULL)
      [$stdout, $stderr].each { _1.reopen(File::NULL, "w") }
      Process.setrlimit(:CORE, 0)
      Process.setrlimit(:CPU, CPU_SECONDS)
      Process.setrlimit(:FSIZE, FILE_SIZE)
      Process.setrlimit(:AS, File.read("/proc/self/statm").to_i * Etc.sysconf(Etc::SC_PAGESIZE) + MEMORY)
    end

    def run_line(line)
      record(line)
      begin
        @is_in_line = true
        TOPLEVEL_BINDING.dup.eval(line)
      ensure
        @is_in_line = false
      end
    rescue SyntaxError
      raise
    rescue Exception # rubocop:disable Lint/RescueException
      @is_in_line = false
    end
  end

  LINES_PER_BATCH = 2500

  # Yields each finding, and returns the number of calls.
  def self.run(calls:, seed:, pattern: //)
    in_own_folder do |progress|
      subjects = Subjects.load_all.select { pattern.match?(_1.name) }
      seeds = Random.new(seed)
      made = 0
      while made < calls
        count, finding = Batch.new(Writer.new(subjects, seeds.rand(2**62)), LINES_PER_BATCH, progress).run
        made += count.clamp(1..)
        yield finding if finding
      end
      made
    end
  end

  def self.in_own_folder(&)
    Dir.mktmpdir("sweep") do |folder|
      Dir.mkdir("#{folder}/files")
      Dir.chdir("#{folder}/files") { File.open("#{folder}/progress", "w+", &) }
    end
  end
  private_class_method :in_own_folder
end

if $0 == __FILE__
  $stdout.sync = true
  findings = 0
  calls = Sweep.run(calls: Integer(ARGV[0] || 1_000_000), seed: Integer(ARGV[1] || 1), pattern: Regexp.new(ARGV[2] || "")) do |finding|
    findings += 1
    puts finding
  end
  puts "#{calls} calls, #{findings} findings"
  exit findings == 0
end
