# frozen_string_literal: true

module Process
  module_function def argv0 = Primitive.get_field(Process, :argv0)

  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  # Wraps the bits that waitpid(2) gives.
  class Status
    def pid = @pid
    def to_i = @status
    def ==(other) = equal?(other) || @status == other
    def exited? = @status & 0x7f == 0
    def stopped? = @status & 0xff == 0x7f
    def signaled? = !exited? && !stopped?
    def coredump? = @status & 0x80 != 0
    def exitstatus = exited? ? @status >> 8 : nil
    def stopsig = stopped? ? @status >> 8 : nil
    def termsig = signaled? ? @status & 0x7f : nil
    def success? = exited? ? exitstatus == 0 : nil
    def inspect = "#<#{self.class}: #{self}>"

    def to_s
      return "pid #{@pid} exit #{exitstatus}" if exited?

      signal = termsig || stopsig
      name = Signal.signame(signal)
      "pid #{@pid} #{"stopped " if stopped?}#{name ? "SIG#{name} (signal #{signal})" : "signal #{signal}"}" \
        "#{" (core dumped)" if coredump?}"
    end
  end

  class Waiter < Thread
    class << self
      undef_method :new
    end

    def pid = self[:pid]
  end

  class << self
    def exit(...) = Kernel.exit(...)
    def abort(...) = Kernel.abort(...)
    def exec(*arguments) = Command.new(arguments).exec

    def fork(&)
      pid = Primitive.to_long(Process._fork)
      return pid unless pid == 0

      Primitive.process_finish_with(&) if block_given?
    end
  end

  module_function

  def spawn(*arguments) = Command.new(arguments).spawn
  def times = Tms.new(*Primitive.process_times)
  def wait2(pid = -1, flags = 0) = (pid = Process.wait(pid, flags)) && [pid, $?]
  alias waitpid2 wait2
  module_function :waitpid2

  def waitall
    children = []
    children << Process.wait2 while true
  rescue Errno::ECHILD
    children
  end

  def detach(pid)
    pid = Primitive.to_long(pid)
    Waiter.start { Primitive.process_set_last_status(Status.wait(pid)) || $? }.tap { |waiter| waiter[:pid] = pid }
  end

  def warmup
    GC.start
    true
  end
end

module Kernel
  module_function

  def fork(&) = Process.fork(&)
end
