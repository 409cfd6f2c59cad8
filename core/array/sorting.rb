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

  def minmax
    return super if block_given?

    most = Primitive.array_max
    [Primitive.array_min, most]
  end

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

  Primitive.adopt def sorted(array, &block)
    return Primitive.array_sorted(array) unless block_given?

    copy = Primitive.array_copy(array)
    Primitive.array_has_index(copy, 1) ? Primitive.merge_sort(copy, 0, copy.size, &block) : copy
  end

  # The sort of sorting.cpp, for a block. It gives two or more elements of `source` in a new Array.
  Primitive.adopt def merge_sort(source, start, stop, &block)
    middle = (start + stop) >> 1
    if stop - start == 2
      first = Primitive.array_element(source, start)
      second = Primitive.array_element(source, middle)
      return Primitive.comparison_sign(yield(first, second), first, second) > 0 ? [second, first] : [first, second]
    end
    left = middle - start > 1 ? Primitive.merge_sort(source, start, middle, &block) : [Primitive.array_element(source, start)]
    right = Primitive.merge_sort(source, middle, stop, &block)
    merged = Primitive.array_with_capacity(stop - start)
    left_index = right_index = 0
    while Primitive.array_has_index(left, left_index) && Primitive.array_has_index(right, right_index)
      first = Primitive.array_element(left, left_index)
      second = Primitive.array_element(right, right_index)
      if Primitive.comparison_sign(yield(first, second), first, second) > 0
        Primitive.array_append(merged, second)
        right_index += 1
      else
        Primitive.array_append(merged, first)
        left_index += 1
      end
    end
    Primitive.array_has_index(left, left_index) ? Primitive.array_append_rest(merged, left, left_index) : Primitive.array_append_rest(merged, right, right_index)
  end
end
