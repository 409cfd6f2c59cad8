# frozen_string_literal: true

class Array
  def sort(&block) = Primitive.sorted(self, &block)

  def sort!(&block)
    Primitive.check_frozen(self)
    Primitive.array_replace(Primitive.sorted(self, &block))
  end

  def sort_by!(&block)
    return Primitive.sized_enumerator unless block_given?

    Primitive.check_frozen(self)
    return self unless Primitive.array_has_index(self, 1)

    Primitive.array_replace(Primitive.sorted_by(&block))
  end

  def min(count = nil, &block)
    return Primitive.extremes(count, -1, &block) unless Primitive.identical(count, nil)

    block_given? ? Primitive.array_extreme(-1, &block) : Primitive.array_min
  end

  def max(count = nil, &block)
    return Primitive.extremes(count, 1, &block) unless Primitive.identical(count, nil)

    block_given? ? Primitive.array_extreme(1, &block) : Primitive.array_max
  end

  def minmax = block_given? ? super : [Primitive.array_min, Primitive.array_max]

  Primitive.adopt def array_extreme(sign)
    best = Primitive.array_at(0)
    index = 1
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      best = element if Primitive.comparison_sign(yield(element, best), element, best) == sign
      index += 1
    end
    best
  end

  # The `count` least elements if `sign` is -1, or its greatest if that is 1.
  Primitive.adopt def extremes(count, sign, &block)
    count = Primitive.extreme_count(count)
    count == 0 ? [] : Primitive.sorted_end(Primitive.sorted(Primitive.is_a(self, Array) ? self : Primitive.elements, &block), count, sign)
  end

  Primitive.adopt def extreme_count(count)
    count = Primitive.to_long(count)
    count < 0 ? Primitive.raise(ArgumentError, "negative size (#{count})") : count
  end

  Primitive.adopt def sorted_end(sorted, count, sign) = sign < 0 ? sorted.first(count) : sorted.last(count).reverse!

  Primitive.adopt def sorted(array, &block)
    return Primitive.array_sorted(array) unless block_given?

    result = Primitive.array_copy(array)
    Primitive.merge_sort(Primitive.array_copy(array), result, 0, result.size, &block) if result.size > 1
    result
  end

  # The sort of sorting.cpp, for a block. It sorts two or more elements, which both arrays hold, into `to`.
  Primitive.adopt def merge_sort(from, to, start, stop, &block)
    middle = right = (start + stop) >> 1
    Primitive.merge_sort(to, from, start, middle, &block) if middle - start > 1
    Primitive.merge_sort(to, from, middle, stop, &block) if stop - middle > 1
    left = start
    while start < stop
      if left < middle && right < stop
        first = Primitive.array_element(from, left)
        second = Primitive.array_element(from, right)
        takes_left = Primitive.comparison_sign(yield(first, second), first, second) <= 0
      else
        takes_left = left < middle
      end
      if takes_left
        Primitive.array_store(to, start, Primitive.array_element(from, left))
        left += 1
      else
        Primitive.array_store(to, start, Primitive.array_element(from, right))
        right += 1
      end
      start += 1
    end
  end
end
