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
  def <<(other) = to_proc << other
  def curry(count = nil) = to_proc.curry(count)
end
