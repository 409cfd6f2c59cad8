# frozen_string_literal: true

module Signal
  module Traps
    def self.run(command, number)
      return command&.call(number) unless Primitive.is_a(command, String)

      command == "EXIT" ? Kernel.exit : TOPLEVEL_BINDING.eval(command)
    end
  end
  private_constant :Traps

  module_function

  def trap(signal, command = (none = true), &block)
    number = Primitive.signal_number(signal, false)
    Primitive.raise ArgumentError, "tried to create Proc object without a block" if none && !block
    command = Primitive.is_a(command, Symbol) ? command.name : Primitive.try_to_str(command) || command
    Primitive.signal_trap(number, none ? block : command)
  end

  def list
    names = (0..64).filter_map { |number| Signal.signame(number) } - %w[STKFLT] + %w[IOT CLD POLL]
    names.to_h { |name| [name, Primitive.signal_number(name, false)] }
  end
end

module Kernel
  module_function

  def trap(*arguments, &) = Signal.trap(*arguments, &)
end

class SignalException
  def initialize(*arguments)
    number = Primitive.try_to_int(arguments[0])
    Primitive.check_arity(arguments.size, 1, number ? 2 : 1)
    if number
      Primitive.raise ArgumentError, "invalid signal number (#{number})" unless number.between?(0, 65)
      @signo = number
      super(arguments.size > 1 ? arguments[1] : "SIG#{Signal.signame(number) || number}")
    else
      @signo = Primitive.signal_number(arguments[0], false)
      name = Primitive.try_to_str(arguments[0]) || arguments[0].name
      super(name.start_with?("SIG") ? name : "SIG#{name}")
    end
  end

  def signo = @signo
  def signm = message
end

class Interrupt
  def initialize(message = "Interrupt") = super(Primitive.signal_number("INT", false), message)
end
