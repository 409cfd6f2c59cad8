# frozen_string_literal: true

class Thread
  class << self
    def abort_on_exception = !!Primitive.get_field(Thread, :abort_on_exception)
    def report_on_exception = Primitive.get_field(Thread, :report_on_exception) != false

    def abort_on_exception=(state)
      Primitive.set_field(Thread, :abort_on_exception, !!state)
    end

    def report_on_exception=(state)
      Primitive.set_field(Thread, :report_on_exception, !!state)
    end

    def ignore_deadlock = !!Primitive.get_field(Thread, :ignore_deadlock)

    def ignore_deadlock=(state)
      Primitive.set_field(Thread, :ignore_deadlock, !!state)
    end

    def exit = current.kill
    def kill(thread) = thread.kill
    def pending_interrupt?(error = nil) = current.pending_interrupt?(error)

    def handle_interrupt(mask)
      Primitive.raise ArgumentError, "block is needed." unless block_given?
      Primitive.thread_push_mask(mask)
      begin
        yield
      ensure
        Primitive.thread_pop_mask
      end
    end

    def each_caller_location(start = 1, length = nil, **nil)
      Primitive.raise LocalJumpError, "no block given" unless block_given?
      (Primitive.is_a(start, Range) ? caller_locations(1)[start] : caller_locations(start + 1, length))&.each { |location| yield location }
      nil
    end
  end

  def abort_on_exception = !!@abort_on_exception
  def report_on_exception = @report_on_exception
  def name = @name
  def priority = @priority || 0
  def group = @group || ThreadGroup::Default

  def abort_on_exception=(state)
    @abort_on_exception = !!state
  end

  def report_on_exception=(state)
    @report_on_exception = !!state
  end

  def name=(text)
    text = Primitive.to_str(text).dup.freeze unless text.nil?
    Primitive.raise ArgumentError, "string contains null byte" if text&.include?("\0")
    @name = text
  end

  def priority=(number)
    @priority = Primitive.to_long(number).clamp(-3, 3)
  end

  def run
    wakeup
    Thread.pass
    self
  end

  # These belong to the fiber that the thread is running.
  def [](key)
    key = Primitive.to_symbol(key)
    locals = Primitive.get_field(Primitive.thread_fiber, :locals)
    locals && locals[key]
  end

  def key?(key) = keys.include?(Primitive.to_symbol(key))
  def keys = Primitive.get_field(Primitive.thread_fiber, :locals)&.keys || []

  def []=(key, value)
    key = Primitive.to_symbol(key)
    Primitive.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if frozen?
    fiber = Primitive.thread_fiber
    Primitive.set_field(fiber, :locals, {}) unless Primitive.get_field(fiber, :locals)
    locals = Primitive.get_field(fiber, :locals)
    Primitive.identical(value, nil) ? locals.delete(key) : locals[key] = value
  end

  def fetch(key, default = (none = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !none
    return self[key] if key?(key)
    return yield key if block_given?
    return default unless none

    Primitive.raise KeyError.new("key not found: #{key.inspect}", receiver: self, key: key)
  end

  def thread_variable_get(key) = (@variables || {})[Primitive.to_symbol(key)]
  def thread_variable?(key) = thread_variables.include?(Primitive.to_symbol(key))
  def thread_variables = @variables&.keys || []

  def thread_variable_set(key, value)
    Primitive.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if frozen?
    key = Primitive.to_symbol(key)
    @variables ||= {}
    Primitive.identical(value, nil) ? @variables.delete(key) : @variables[key] = value
    value
  end

  def to_s
    place = @block&.source_location&.join(":")
    text = "#{Primitive.default_to_s(self).chop}#{"@#{@name}" if @name}#{" #{place}" if place} #{status || 'dead'}>"
    text.ascii_only? ? text.b : text
  end
  alias inspect to_s

  class Mutex
    def synchronize
      Primitive.raise ThreadError, "must be called with a block" unless block_given?
      Primitive.mutex_lock
      begin
        yield
      ensure
        Primitive.mutex_unlock
      end
    end
  end
end

class ThreadGroup
  Default = new

  def list = Thread.list.select { |thread| thread.group.equal?(self) }
  def enclosed? = !!@enclosed

  def enclose
    @enclosed = true
    self
  end

  def add(thread)
    Primitive.raise ThreadError, "can't move to the frozen thread group" if frozen?
    Primitive.raise ThreadError, "can't move to the enclosed thread group" if enclosed?
    Primitive.raise ThreadError, "can't move from the enclosed thread group" if thread.group&.enclosed?
    Primitive.set_field(thread, :group, self)
    self
  end
end
