# frozen_string_literal: true

# A small Fiber scheduler on IO.select, which notes the hooks that were called.
class TestScheduler
  Wait = Struct.new(:io, :events, :deadline)

  attr_reader :calls

  # Runs the block in a thread with such a scheduler, until its fibers have ended. Returns the hooks' names.
  def self.run
    scheduler = new
    Thread.new do
      Fiber.set_scheduler(scheduler)
      yield scheduler
    end.join
    scheduler.calls
  end

  def initialize
    @calls = []
    @waits = {}
    @woken = Thread::Queue.new
    @alarm, @bell = IO.pipe
  end

  def fiber(&) = note(:fiber) { Fiber.new(&).tap(&:resume) }
  def block(_blocker, timeout) = note(:block) { suspend(nil, 0, timeout) }
  def kernel_sleep(seconds = nil) = note(:kernel_sleep) { suspend(nil, 0, seconds) }
  def io_wait(io, events, timeout) = note(:io_wait) { suspend(io, events, timeout) }
  def unblock(_blocker, fiber) = note(:unblock) { wake(fiber, nil) }
  def fiber_interrupt(fiber, exception) = note(:fiber_interrupt) { wake(fiber, exception) }

  # The pipe is left to the collector: another thread may still be ringing the bell.
  def close = note(:close) { turn until @waits.empty? }

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  def note(hook)
    @calls << hook
    yield
  end

  def suspend(io, events, timeout)
    @waits[Fiber.current] = Wait.new(io, events, timeout && (now + timeout))
    Fiber.yield
  ensure
    @waits.delete(Fiber.current)
  end

  def wake(fiber, exception)
    @woken << [fiber, exception]
    Fiber.blocking { @bell.write(".") }
  end

  def streams_for(event) = @waits.values.select { |wait| wait.events & event != 0 && !wait.io.closed? }.map(&:io)

  def turn
    deadline = @waits.values.filter_map(&:deadline).min
    readable, writable = IO.select([@alarm, *streams_for(IO::READABLE)], streams_for(IO::WRITABLE), nil, deadline && [deadline - now, 0].max)
    @alarm.read_nonblock(1000, exception: false)
    until @woken.empty?
      fiber, exception = @woken.pop
      exception ? fiber.raise(exception) : fiber.resume(true) if @waits.key?(fiber)
    end
    @waits.dup.each do |waiting, wait|
      next unless @waits[waiting].equal?(wait)

      ready = ((readable&.include?(wait.io) ? IO::READABLE : 0) | (writable&.include?(wait.io) ? IO::WRITABLE : 0)) & wait.events
      waiting.resume(ready != 0 && ready) if ready != 0 || (wait.deadline && wait.deadline <= now)
    end
  end
end
