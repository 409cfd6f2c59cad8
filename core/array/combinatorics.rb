# frozen_string_literal: true

# Each of these steps an Array of indices through its choices, in lexicographic order, and picks from a copy of self.
class Array
  def combination(count, &block)
    length = Primitive.to_long(count)
    return Primitive.enumerator(count) { Primitive.binomial(Primitive.array_size(self), length) } unless block_given?

    Primitive.array_combinations(length, 1, &block) if length >= 0 && length <= Primitive.array_size(self)
    self
  end

  def repeated_combination(count, &block)
    length = Primitive.to_long(count)
    unless block_given?
      return Primitive.enumerator(count) { length == 0 ? 1 : Primitive.binomial(Primitive.array_size(self) + length - 1, length) }
    end

    Primitive.array_combinations(length, 0, &block) if length == 0 || (length > 0 && Primitive.array_has_index(self, 0))
    self
  end

  # Each index is at least `gap` more than the one before it.
  Primitive.adopt def array_combinations(length, gap)
    values = Primitive.array_copy(self)
    indices = Array.new(length) { |place| place * gap }
    last_start = values.size - 1 - ((length - 1) * gap)
    while true
      yield Primitive.array_pick(values, indices, length)
      place = length - 1
      place -= 1 while place >= 0 && indices[place] == last_start + (place * gap)
      return if place < 0

      indices[place] += 1
      indices[place] = indices[place - 1] + gap while (place += 1) < length
    end
  end

  def permutation(count = (none = true; nil))
    unless block_given?
      return Primitive.enumerator(*(none ? [] : [count])) do
        Primitive.falling_factorial(Primitive.array_size(self), count.nil? ? Primitive.array_size(self) : Primitive.to_long(count))
      end
    end
    length = Primitive.identical(count, nil) ? Primitive.array_size(self) : Primitive.to_long(count)
    values = Primitive.array_copy(self)
    return self if length < 0 || length > values.size

    indices = Array.new(values.size) { |place| place }
    yield Primitive.array_pick(values, indices, length)
    yield Primitive.array_pick(values, indices, length) while Primitive.array_next_permutation(indices, length)
    self
  end

  def repeated_permutation(count)
    length = Primitive.to_long(count)
    return Primitive.enumerator(count) { length < 0 ? 0 : Primitive.array_size(self)**length } unless block_given?

    values = Primitive.array_copy(self)
    return self if length < 0 || (length > 0 && values.empty?)

    indices = Array.new(length, 0)
    while true
      yield Primitive.array_pick(values, indices, length)
      place = length
      indices[place] = 0 while (place -= 1) >= 0 && (indices[place] += 1) == values.size
      return self if place < 0
    end
  end

  Primitive.adopt def falling_factorial(from, factors)
    return 0 if factors < 0 || factors > from

    product = 1
    product *= from - factors while (factors -= 1) >= 0
    product
  end

  Primitive.adopt def binomial(size, chosen)
    return 0 if chosen < 0 || chosen > size

    chosen = size - chosen if chosen > size - chosen
    Primitive.falling_factorial(size, chosen) / Primitive.falling_factorial(chosen, chosen)
  end
end
