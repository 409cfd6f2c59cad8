# frozen_string_literal: true

class Range
  def each(&block)
    return Primitive.enumerator { Primitive.range_size } unless block_given?

    value = Primitive.range_begin
    last = Primitive.range_last_integer
    return Primitive.range_each_by_succ(&block) unless last

    while value <= last
      yield value
      value += 1
    end
    self
  end

  Primitive.adopt def range_each_by_succ(&block)
    value = Primitive.range_begin
    limit = Primitive.range_end
    excludes_limit = Primitive.range_excludes_end
    if Primitive.is_a(value, Symbol) && Primitive.is_a(limit, Symbol)
      value.name.upto(limit.name, excludes_limit) { |name| yield name.to_sym }
    elsif limit && (text = Primitive.try_to_str(value))
      text.upto(limit, excludes_limit, &block)
    else
      Primitive.range_check_discrete(value)
      while (order = Primitive.identical(limit, nil) ? -1 : Primitive.range_order(value, limit)) < 0
        # The block may change a String that it is given.
        following = value.succ if Primitive.is_a(value, String)
        yield Primitive.is_a(value, String) ? value.dup : value
        value = following || value.succ
      end
      yield value if order == 0 && !excludes_limit
    end
    self
  end

  Primitive.adopt def range_check_discrete(value)
    Primitive.raise TypeError, "can't iterate from #{Primitive.class_of(value)}" unless Primitive.responds_to(value, :succ)
  end

  def reverse_each
    return Primitive.enumerator { Primitive.range_reverse_size } unless block_given?

    first = Primitive.range_begin
    value = Primitive.range_end
    Primitive.range_check_discrete(nil) if value.nil?
    return super unless Primitive.is_a(value, Integer) && (first.nil? || Primitive.is_a(first, Integer))

    value -= 1 if Primitive.range_excludes_end
    while first.nil? || value >= first
      yield value
      value -= 1
    end
    self
  end

  def size = Primitive.range_fixnum_count || Primitive.range_size

  Primitive.adopt def range_size
    first = Primitive.range_begin
    limit = Primitive.range_end
    return Primitive.range_check_discrete(first) unless Primitive.is_a(first, Integer)

    Primitive.arithmetic_size(first, limit, 1, Primitive.range_excludes_end) if limit.nil? || Primitive.is_a(limit, Numeric)
  end

  Primitive.adopt def range_reverse_size
    first = Primitive.range_begin
    limit = Primitive.range_end
    is_countable = Primitive.is_a(first, Integer) ? Primitive.is_a(limit, Numeric) : first.nil? && Primitive.is_a(limit, Integer)
    return if !is_countable && !limit.nil? && Primitive.responds_to(first, :succ) && !Primitive.is_a(first, Integer)

    Primitive.raise TypeError, "can't iterate from #{Primitive.class_of(limit)}" unless is_countable
    first.nil? ? Float::INFINITY : Primitive.range_size
  end

  def count(*arguments)
    return super if block_given? || !arguments.empty?
    return Float::INFINITY if Primitive.range_begin.nil? || Primitive.range_end.nil?

    Primitive.range_last_integer ? Primitive.range_size : super
  end

  def to_a
    Primitive.raise RangeError, "cannot convert endless range to an array" if Primitive.range_end.nil?
    (Primitive.is_built_in(self, :each) && Primitive.range_fixnums) || super
  end
  alias entries to_a

  def to_set(...)
    Primitive.raise RangeError, "cannot convert endless range to a set" if Primitive.range_end.nil?
    super
  end

  Primitive.adopt def range_first(count)
    count = Primitive.to_long(count)
    Primitive.raise ArgumentError, "negative array size (or size too big)" if count < 0
    Primitive.range_check_discrete(Primitive.range_begin) if count == 0
    Primitive.take_from(self, count)
  end

  Primitive.adopt def range_last(count)
    return reverse_each.first(count).reverse if Primitive.range_begin.nil? && Primitive.is_a(Primitive.range_end, Integer)
    return to_a.last(count) unless (last = Primitive.range_last_integer) && Primitive.is_built_in(self, :each)

    count = Primitive.to_long(count)
    Primitive.raise ArgumentError, "negative array size" if count < 0
    ([Primitive.range_begin, last - count + 1].max..last).to_a
  end

  # Nil unless both bounds are Integers.
  Primitive.adopt def range_sum
    return unless (last = Primitive.range_last_integer)

    first = Primitive.range_begin
    last < first ? 0 : (last - first + 1) * (last + first) / 2
  end

  def step(step = (none = true), &block)
    last = Primitive.range_last_integer if block_given? && Primitive.is_a(step, Integer) && step > 0
    return Primitive.range_step(:step, none ? [] : [step], &block) unless last

    value = Primitive.range_begin
    while value <= last
      yield value
      value += step
    end
    self
  end

  def %(step, &block) = Primitive.range_step(:%, [step], &block)

  Primitive.adopt def range_step(name, arguments, &block)
    first = Primitive.range_begin
    limit = Primitive.range_end
    if block_given? && Primitive.range_steps_by_plain_floats(arguments[0])
      Primitive.arithmetic_each_float(first, limit, arguments[0], Primitive.range_excludes_end, &block)
      return self
    end

    is_numeric = Primitive.is_a(first.nil? ? limit : first, Numeric)
    is_text = !is_numeric && (Primitive.is_a(first, Symbol) || Primitive.try_to_str(first))
    Primitive.raise ArgumentError, "step is required for non-numeric ranges" if arguments.empty? && !is_numeric && !is_text
    step = arguments.fetch(0, 1)
    is_numeric &&= Primitive.is_a(step, Numeric)
    Primitive.raise ArgumentError, "step can't be 0" if is_numeric && !first.nil? && step == 0
    is_numeric &&= limit.nil? || Primitive.is_a(limit, Numeric)
    unless block_given?
      return Primitive.arithmetic_sequence(first, limit, step, Primitive.range_excludes_end, name, arguments) if is_numeric

      Primitive.raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if first.nil?
      return Primitive.plain_to_enum(name, *arguments)
    end

    Primitive.raise ArgumentError, "#step iteration for beginless ranges is meaningless" if first.nil?
    if is_numeric && (Primitive.steps_by_floats(first, limit, step) || Primitive.is_a(first, Integer))
      Primitive.arithmetic_each(first, limit, step, Primitive.range_excludes_end, &block)
    elsif is_text && Primitive.is_a(step, Integer)
      Primitive.range_each_nth(step, &block)
    else
      Primitive.range_step_by_adding(first, limit, step, is_numeric, &block)
    end
    self
  end

  Primitive.adopt def range_each_nth(step)
    left = 1
    Primitive.range_each_by_succ do |value|
      next unless (left -= 1) == 0

      left = step
      yield value
    end
  end

  # Goes whichever way the bounds lie, provided that the step leads that way too.
  Primitive.adopt def range_step_by_adding(value, limit, step, is_numeric)
    is_endless = Primitive.identical(limit, nil)
    direction = is_numeric && step < 0 ? 1 : -1
    unless is_endless || is_numeric
      direction = Primitive.range_order(value, limit)
      return !Primitive.range_excludes_end && yield(value) if direction == 0
      return unless direction == Primitive.range_order(value, value + step)
    end
    while is_endless || (order = Primitive.range_order(value, limit)) == direction
      yield value
      value += step
    end
    yield value if order == 0 && !Primitive.range_excludes_end
  end
end
