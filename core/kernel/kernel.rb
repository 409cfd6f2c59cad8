# frozen_string_literal: true

module Kernel
  def tap
    yield self
    self
  end

  def then
    return to_enum(:then) { 1 } unless block_given?

    yield self
  end
  alias yield_self then

  module_function

  def loop
    return to_enum(:loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end

  # `throw` finds this frame by its first local.
  def catch(tag = Object.new)
    yield tag
  end

  def exit(status = true)
    status = Primitive.to_long(status) unless Primitive.identical(status, true) || Primitive.identical(status, false)
    Primitive.raise SystemExit.new(status, "exit")
  end

  def abort(message = (none = true))
    if none
      $stderr.write($!.full_message(highlight: false)) if $!
      Primitive.raise SystemExit.new(1, "exit")
    end
    message = Primitive.to_str(message)
    $stderr.puts(message)
    Primitive.raise SystemExit.new(1, message)
  end

  def Array(value)
    Primitive.try_to_ary(value) || Primitive.splat_value(value)
  end

  def Hash(value)
    return {} if Primitive.identical(value, nil) || (Primitive.is_a(value, Array) && value.empty?)

    Primitive.try_to_hash(value) || Primitive.raise(TypeError, "can't convert #{Primitive.class_of(value)} into Hash")
  end

  def String(value)
    Primitive.try_to_str(value) || Primitive.convert_to_s(value)
  end

  private

  def pp(*objects)
    require "pp"
    pp(*objects)
  end
  # So that the library can replace it without a warning.
  alias pp pp # rubocop:disable Lint/DuplicateMethods
end

class Binding
  def irb(...)
    require "irb"
    irb(...)
  end
  alias irb irb # rubocop:disable Lint/DuplicateMethods
end
