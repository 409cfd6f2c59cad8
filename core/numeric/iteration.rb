# frozen_string_literal: true

class Integer
  def times
    return to_enum(:times) { self < 0 ? 0 : self } unless block_given?

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return to_enum(:upto, limit) { Primitive.numeric_step_size(self, limit, 1) } unless block_given?

    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return to_enum(:downto, limit) { Primitive.numeric_step_size(self, limit, -1) } unless block_given?

    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end
end

class Numeric
  def step(*arguments, **options)
    limit, step = Primitive.numeric_step_arguments(arguments, options, block_given?)
    unless block_given?
      return Primitive.arithmetic_sequence(self, limit, step, false, :step, options.empty? ? arguments : [*arguments, options]) if Primitive.is_a(step, Numeric)

      return to_enum(:step, *arguments, **options) { Primitive.numeric_step_size(self, limit, step) }
    end

    ascending = Primitive.numeric_is_ascending(step)
    number = self
    if Primitive.is_a(self, Float) || Primitive.is_a(limit, Float) || Primitive.is_a(step, Float)
      first = Primitive.to_float(self)
      step = Primitive.to_float(step)
      limit = Primitive.identical(limit, nil) ? step * Float::INFINITY : Primitive.to_float(limit)
      count = Primitive.numeric_float_step_count(first, limit, step, false)
      index = 0.0
      while index < count
        number = index == 0.0 ? first : index * step + first
        yield((ascending ? number > limit : number < limit) ? limit : number)
        index += 1.0
      end
    elsif Primitive.identical(limit, nil)
      while true
        yield number
        number += step
      end
    else
      until ascending ? number > limit : number < limit
        yield number
        number += step
      end
    end
    self
  end
end
