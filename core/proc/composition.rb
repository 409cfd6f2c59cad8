# frozen_string_literal: true

class Proc
  def >>(other)
    Primitive.raise TypeError, "callable object is expected" unless Primitive.responds_to(other, :call)
    return ->(*arguments, **keywords, &block) { other.call(call(*arguments, **keywords, &block)) } if lambda?

    proc { |*arguments, **keywords, &block| other.call(call(*arguments, **keywords, &block)) }
  end

  def <<(other)
    Primitive.raise TypeError, "callable object is expected" unless Primitive.responds_to(other, :call)
    return proc { |*arguments, **keywords, &block| call(other.call(*arguments, **keywords, &block)) } if Primitive.is_a(other, Proc) && !other.lambda?

    ->(*arguments, **keywords, &block) { call(other.call(*arguments, **keywords, &block)) }
  end

  def curry(count = nil)
    least = arity.negative? ? -arity - 1 : arity
    count = count.nil? ? least : Primitive.to_long(count)
    if lambda?
      kinds = parameters.map(&:first)
      Primitive.check_arity(count, least, kinds.include?(:rest) ? -1 : least + kinds.count(:opt))
    end
    collecting = lambda do |given|
      step = ->(more) { (all = given + more).size >= count ? call(*all) : collecting.call(all) }
      lambda? ? ->(*more) { step.call(more) } : proc { |*more| step.call(more) }
    end
    collecting.call([])
  end
end

class Method
  def >>(other) = to_proc >> other
  def <<(other) = to_proc << (Primitive.is_a(other, Proc) ? other.method(:call) : other)
  def curry(count = nil) = to_proc.curry(count)

  def inspect
    return "#<Method: #{receiver.inspect}.#{Primitive.send(unbind, :signature)}>" if owner.singleton_class?

    holder = Primitive.is_a(receiver, Module) ? receiver.singleton_class : Primitive.class_of(receiver)
    "#<Method: #{holder.inspect}#{"(#{owner.inspect})" unless holder.equal?(owner)}##{Primitive.send(unbind, :signature)}>"
  end
  alias to_s inspect

  private_class_method def self.missing_body(receiver, name)
    ->(*arguments, &block) { Primitive.send(receiver, :method_missing, name, *arguments, &block) }.ruby2_keywords
  end
end

class UnboundMethod
  def inspect = "#<UnboundMethod: #{owner.inspect}##{signature}>"
  alias to_s inspect

  private

  def signature
    list = parameters.map do |kind, label|
      case kind
      when :req then label || "_"
      when :opt then "#{label}=..."
      when :keyreq then "#{label}:"
      when :key then "#{label}: ..."
      when :nokey then "**nil"
      else
        sigil = { rest: "*", keyrest: "**", block: "&" }[kind]
        label.to_s == sigil ? sigil : "#{sigil}#{label}"
      end
    end
    "#{name}#{"(#{original_name})" unless name == original_name}(#{list.join(', ')})#{" #{source_location.join(':')}" if source_location}"
  end
end
