# frozen_string_literal: true

# A block may resize the array, so every loop asks anew whether its index is still inside.
class Array
  def initialize(size = (no_size = true), filler = (no_filler = true; nil))
    if no_size
      Primitive.warn("given block not used") if block_given? && $VERBOSE
      return Primitive.array_replace([])
    end
    size = Primitive.array_prepare(size, no_filler, filler, block_given? ? false : true)
    return self unless size && block_given?

    Primitive.warn("block supersedes default value argument") unless no_filler
    index = 0
    while index < size
      Primitive.array_store(self, index, yield(index))
      index += 1
    end
    self
  end

  def each
    return Primitive.sized_enumerator unless block_given?

    index = 0
    while Primitive.array_has_index(self, index)
      yield Primitive.array_element(self, index)
      index += 1
    end
    self
  end

  def each_index
    return Primitive.sized_enumerator unless block_given?

    index = 0
    while Primitive.array_has_index(self, index)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return Primitive.sized_enumerator unless block_given?

    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      if Primitive.array_has_index(self, index)
        yield Primitive.array_element(self, index)
      else
        index = Primitive.array_size(self)
      end
    end
    self
  end

  def cycle(count = nil)
    return Primitive.enumerator(*(count.nil? ? [] : [count])) { Primitive.cycle_size(Primitive.array_size(self), count) } unless block_given?

    count = Primitive.to_long(count) unless Primitive.identical(count, nil)
    while Primitive.array_has_index(self, 0) && (count.nil? || (count -= 1) >= 0)
      index = 0
      while Primitive.array_has_index(self, index)
        yield Primitive.array_element(self, index)
        index += 1
      end
    end
  end

  def map
    return Primitive.sized_enumerator unless block_given?

    result = Primitive.array_with_room_for(self)
    index = 0
    while Primitive.array_has_index(self, index)
      Primitive.array_append(result, yield(Primitive.array_element(self, index)))
      index += 1
    end
    result
  end
  alias collect map

  def map!
    return Primitive.sized_enumerator unless block_given?

    Primitive.check_frozen(self)
    index = 0
    while Primitive.array_has_index(self, index)
      Primitive.array_store(self, index, yield(Primitive.array_element(self, index)))
      index += 1
    end
    self
  end
  alias collect! map!

  def fill(*arguments)
    unless block_given?
      Primitive.check_arity(arguments.size, 1, 3)
      return Primitive.array_fill(arguments[0], arguments[1], arguments[2])
    end
    Primitive.check_arity(arguments.size, 0, 2)
    index, stop = Primitive.array_fill_bounds(arguments[0], arguments[1])
    while index < stop
      element = yield index
      break unless Primitive.array_has_index(self, index)

      Primitive.array_store(self, index, element)
      index += 1
    end
    self
  end

  def sum(initial = 0)
    return Primitive.array_sum(initial) unless block_given?

    total = Primitive.sum_start(initial)
    index = 0
    while Primitive.array_has_index(self, index)
      Primitive.sum_add(total, yield(Primitive.array_element(self, index)))
      index += 1
    end
    Primitive.sum_finish(total)
  end

  def to_h(&block)
    result = Primitive.hash_with_room_for(Primitive.array_size(self))
    spreading = Primitive.spreading_lambda(&block)
    index = 0
    while Primitive.array_has_index(self, index)
      pair = Primitive.array_element(self, index)
      pair = spreading ? Primitive.call_spreading(spreading, pair) : yield(pair) if block_given?
      Primitive.hash_store_pair(result, pair, index)
      index += 1
    end
    result
  end

  def zip(*others, &block)
    size = Primitive.array_size(self)
    others.map! { |other| Primitive.try_to_ary(other) || Primitive.take_from(Primitive.check_enumerable(other), size) }
    result = Primitive.array_with_room_for(self) unless block_given?
    spreading = Primitive.spreading_lambda(&block) if block_given? && Primitive.block_arity(&block) > 1
    index = 0
    while Primitive.array_has_index(self, index)
      row = Primitive.array_zipped_row(others, index)
      if result
        Primitive.array_append(result, row)
      else
        spreading ? Primitive.call_spreading(spreading, row) : yield(row)
      end
      index += 1
    end
    result
  end
end
