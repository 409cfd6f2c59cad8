# frozen_string_literal: true

class Enumerator
  class ArithmeticSequence
    def begin = @begin
    def end = @end
    def step = @step
    def exclude_end? = @excludes_end

    def each(&block)
      Primitive.arithmetic_each(@begin, @end, @step, @excludes_end, &block) if block_given?
      self
    end

    def size = Primitive.arithmetic_size(@begin, @end, @step, @excludes_end)

    def first(count = (none = true))
      return Primitive.first_elements(count) unless none

      @begin unless @begin.nil? || (!@end.nil? && (@step > 0 ? @begin > @end : @begin < @end))
    end

    def last(count = (none = true))
      Primitive.raise RangeError, "cannot get the last element of endless arithmetic sequence" if @end.nil?
      length = (@end - @begin).div(@step) + 1
      length -= 1 if @excludes_end && @begin + (@step * (length - 1)) == @end
      return length > 0 ? @begin + (@step * (length - 1)) : nil if none

      count = Primitive.to_int(count)
      Primitive.raise ArgumentError, "negative array size" if count < 0
      count = length.clamp(0, count)
      Array.new(count) { |index| @begin + (@step * (length - count + index)) }
    end

    def ==(other)
      Primitive.is_a(other, ArithmeticSequence) && @begin == other.begin && @end == other.end && @step == other.step &&
        @excludes_end == other.exclude_end?
    end
    alias === ==
    alias eql? ==

    def hash = [ArithmeticSequence, @begin, @end, @step, @excludes_end].hash

    def inspect
      receiver = Primitive.is_a(@receiver, Range) ? "(#{@receiver.inspect})" : @receiver.inspect
      text = "(#{receiver}.#{@method}#{Primitive.describe_arguments(@arguments)})"
      text.ascii_only? ? text.b : text
    end

    # `limit` may be nil.
    Primitive.adopt def arithmetic_each(value, limit, step, excludes_limit, &block)
      return Primitive.arithmetic_each_float(value, limit, step, excludes_limit, &block) if Primitive.steps_by_floats(value, limit, step)

      is_endless = !limit || step == 0
      ascends = is_endless || step > 0
      while is_endless || (ascends ? value < limit : value > limit)
        yield value
        value += step
      end
      yield value if !excludes_limit && value == limit
    end

    # It multiplies the step, so that rounding errors do not add up.
    Primitive.adopt def arithmetic_each_float(first, limit, step, excludes_limit)
      first, limit, step, count = Primitive.float_steps(first, limit, step, excludes_limit)
      return count > 0.0 && yield(first) if step.infinite?

      ascends = step >= 0.0
      index = 0.0
      while index < count
        value = (index * step) + first
        value = limit if (ascends ? limit < value : value < limit) && !excludes_limit
        yield value
        index += 1.0
      end
    end

    Primitive.adopt def arithmetic_size(first, limit, step, excludes_limit)
      if Primitive.steps_by_floats(first, limit, step)
        count = Primitive.float_steps(first, limit, step, excludes_limit).last
        return count.infinite? ? count : count.to_i
      end
      return Float::INFINITY if limit.nil? || step == 0

      steps = (limit - first).div(step)
      return 0 if steps < 0

      excludes_limit && first + (step * steps) == limit ? steps : steps + 1
    end

    # The three as Floats, and how many values they make.
    Primitive.adopt def float_steps(first, limit, step, excludes_limit)
      first = Primitive.to_float(first)
      step = Primitive.to_float(step)
      limit = limit.nil? ? (step < 0.0 ? -Float::INFINITY : Float::INFINITY) : Primitive.to_float(limit)
      [first, limit, step, Primitive.numeric_float_step_count(first, limit, step, excludes_limit)]
    end
  end
end
