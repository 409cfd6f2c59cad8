# frozen_string_literal: true

class NameError
  def initialize(message = nil, name = nil, receiver: (none = true))
    super(message)
    @name = name
    @receiver = receiver unless none
  end

  def name = @name
  def receiver = Primitive.detail(:receiver)
end

class NoMethodError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **)
    super(message, name, **)
    @args = args
    @private_call = private_call
  end

  def args = @args
  def private_call? = !!@private_call
end

class KeyError
  def initialize(message = nil, receiver: (no_receiver = true), key: (no_key = true))
    super(message)
    @receiver = receiver unless no_receiver
    @key = key unless no_key
  end

  def receiver = Primitive.detail(:receiver)
  def key = Primitive.detail(:key)
end

class NoMatchingPatternKeyError
  def initialize(message = nil, key: (no_key = true), matchee: (no_matchee = true))
    super(message)
    @key = key unless no_key
    @matchee = matchee unless no_matchee
  end

  def key = Primitive.detail(:key)
  def matchee = Primitive.detail(:matchee)
end

class FrozenError
  def initialize(message = nil, receiver: (none = true))
    super(message)
    @receiver = receiver unless none
  end

  def receiver = Primitive.detail(:receiver)
end

class StopIteration
  def result = @result
end

class LocalJumpError
  def reason = @reason
  def exit_value = @exit_value
end

class UncaughtThrowError
  def initialize(tag, value, *message)
    super(*message)
    @tag = tag
    @value = value
  end

  def to_s = Kernel.format(super, @tag)
  def tag = @tag
  def value = @value
end

class LoadError
  def path = @path
end

class SyntaxError
  def initialize(message = "compile error") = super
  def path = @path
end

class SystemExit
  def initialize(*arguments)
    @status = case arguments[0]
              when true, false then arguments.shift ? 0 : 1
              when Integer then arguments.shift
              else 0
              end
    super(*arguments)
  end

  def status = @status
  def success? = @status == 0
end
