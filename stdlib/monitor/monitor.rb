# frozen_string_literal: true

# A mutex that its owner may take again. The library's monitor.rb adds MonitorMixin.
class Monitor
  def initialize
    @mutex = Thread::Mutex.new
    @depth = 0
  end

  def enter
    @mutex.lock unless @mutex.owned?
    @depth += 1
    nil
  end

  def try_enter
    return false unless @mutex.owned? || @mutex.try_lock

    @depth += 1
    true
  end

  def exit
    mon_check_owner
    @mutex.unlock if (@depth -= 1) == 0
    nil
  end

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end

  def mon_locked? = @mutex.locked?
  def mon_owned? = @mutex.owned?

  def mon_check_owner
    Primitive.raise ThreadError, "current thread not owner" unless @mutex.owned?
  end

  def wait_for_cond(condition, timeout)
    depth = @depth
    @depth = 0
    !!condition.wait(@mutex, timeout)
  ensure
    @depth = depth
  end
end
