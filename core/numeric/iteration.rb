# frozen_string_literal: true

class Integer
  def times
    return Primitive.enumerator { self < 0 ? 0 : self } unless block_given?

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Primitive.enumerator(limit) { Primitive.numeric_step_size(self, limit, 1) } unless block_given?

    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return Primitive.enumerator(limit) { Primitive.numeric_step_size(self, limit, -1) } unless block_given?

    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end
end

class Numeric
  def step(limit = (no_limit = true), step = (no_step = true; 1), **options)
    ascending = Primitive.numeric_direction_of_fixnums(limit, step, options)
    if Primitive.identical(ascending, nil) || !block_given?
      arguments = no_limit ? [] : no_step ? [limit] : [limit, step]
      limit, step = Primitive.numeric_step_arguments(arguments, options, block_given?)
      unless block_given?
        shown = options.empty? ? arguments : [*arguments, options]
        return Primitive.arithmetic_sequence(self, limit, step, false, :step, shown) if Primitive.is_a(step, Numeric)

        return to_enum(:step, *arguments, **options) { Primitive.numeric_step_size(self, limit, step) }
      end

      ascending = Primitive.numeric_is_ascending(step)
      if Primitive.identical(limit, nil) || Primitive.steps_by_floats(self, limit, step)
        Primitive.arithmetic_each(self, limit, step, false) { |value| yield value }
        return self
      end
    end

    number = self
    until ascending ? number > limit : number < limit
      yield number
      number += step
    end
    self
  end
end
