# frozen_string_literal: true

module Enumerable
  def each_with_index(*arguments)
    return Primitive.sized_enumerator(*arguments) unless block_given?

    index = -1
    if Primitive.is_plain_array(self) && arguments.empty?
      yield Primitive.array_element(self, index), index while Primitive.array_has_index(self, index += 1)
    else
      each(*arguments) { |element| yield element, index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return Primitive.sized_enumerator(memo) unless block_given?

    if Primitive.is_plain_array(self)
      index = -1
      yield Primitive.array_element(self, index), memo while Primitive.array_has_index(self, index += 1)
    else
      each { |element| yield element, memo }
    end
    memo
  end

  def each_entry(*arguments, &block)
    return Primitive.sized_enumerator(*arguments) unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    each(*arguments) { |element| spreading ? Primitive.call_unpacking(spreading, element) : yield(element) }
    self
  end

  def reverse_each(*arguments, &block)
    return Primitive.sized_enumerator(*arguments) unless block_given?

    Primitive.elements(*arguments).reverse_each(&block)
    self
  end

  def each_slice(count)
    length = Primitive.to_long(count)
    Primitive.raise ArgumentError, "invalid slice size" if length <= 0
    unless block_given?
      return Primitive.enumerator(count) do
        size = Primitive.size_if_known(self)
        size && (Primitive.is_a(size, Float) && size.infinite? ? size : (size + length - 1).div(length))
      end
    end

    slice = []
    each do |element|
      next if Primitive.array_append(slice, element).size < length

      full = slice
      slice = Primitive.array_with_room_for(full)
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(count)
    length = Primitive.to_long(count)
    Primitive.raise ArgumentError, "invalid size" if length <= 0
    return Primitive.enumerator(count) { (size = Primitive.size_if_known(self)) && [size - length + 1, 0].max } unless block_given?

    window = []
    each do |element|
      full = Primitive.array_slide(window, element, length)
      yield full if full
    end
    self
  end

  def cycle(count = nil, &block)
    return Primitive.enumerator(*(count.nil? ? [] : [count])) { Primitive.cycle_size(Primitive.size_if_known(self), count) } unless block_given?
    return if !Primitive.identical(count, nil) && (count = Primitive.to_long(count) - 1) < 0

    spreading = Primitive.spreading_lambda(&block)
    seen = []
    each do |element|
      Primitive.array_append(seen, element)
      spreading ? Primitive.call_unpacking(spreading, element) : yield(element)
    end
    seen.cycle(count, &block)
  end

  Primitive.adopt def cycle_size(size, count)
    return size if size.nil? || size == 0

    Primitive.identical(count, nil) ? Float::INFINITY : size * [Primitive.to_long(count), 0].max
  end

  def inject(first = (no_first = true), second = (no_second = true), &block)
    unless no_second
      Primitive.warn("given block not used") if block_given? && $VERBOSE
      return Primitive.inject_operator(first, false, second)
    end
    unless block_given?
      Primitive.check_arity(0, 1, 2) if no_first
      return Primitive.inject_operator(nil, true, first)
    end
    return Primitive.inject_each(first, no_first, &block) unless Primitive.is_plain_array(self)

    index = no_first ? 0 : -1
    memo = no_first ? Primitive.array_at(0) : first
    memo = yield memo, Primitive.array_element(self, index) while Primitive.array_has_index(self, index += 1)
    memo
  end
  alias reduce inject

  Primitive.adopt def inject_operator(memo, is_empty, name)
    name = Primitive.to_symbol(name)
    return Primitive.array_inject(memo, is_empty, name) if Primitive.is_plain_array(self)

    each do |element|
      memo = is_empty ? element : Primitive.apply(memo, name, element)
      is_empty = false
      nil
    end
    memo
  end

  Primitive.adopt def inject_each(memo, is_empty)
    memo = nil if is_empty
    each do |element|
      memo = is_empty ? element : yield(memo, element)
      is_empty = false
      memo
    end
    memo
  end

  def sum(initial = 0)
    if Primitive.is_a(self, Range) && !block_given? && Primitive.is_a(initial, Integer) && (total = Primitive.range_sum)
      return initial + total
    end

    total = Primitive.sum_start(initial)
    if block_given?
      each { |element| Primitive.sum_add(total, yield(element)) }
    else
      each { |element| Primitive.sum_add(total, element) }
    end
    Primitive.sum_finish(total)
  end
end
