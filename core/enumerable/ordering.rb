# frozen_string_literal: true

module Enumerable
  def sort(&block) = Primitive.sorted(Primitive.elements, &block)

  def sort_by(&block) = block_given? ? Primitive.sorted_by(&block) : Primitive.sized_enumerator

  Primitive.adopt def sorted_by
    values = []
    keys = []
    each do |element|
      Primitive.array_append(keys, yield(element))
      Primitive.array_append(values, element)
      nil
    end
    Primitive.array_sort_by_keys(values, keys)
  end

  def min(count = nil, &block)
    Primitive.identical(count, nil) ? Primitive.extreme(-1, &block) : Primitive.extremes(count, -1, &block)
  end

  def max(count = nil, &block)
    Primitive.identical(count, nil) ? Primitive.extreme(1, &block) : Primitive.extremes(count, 1, &block)
  end

  # The least element if `sign` is -1, and the greatest if it is 1.
  Primitive.adopt def extreme(sign)
    best = found = nil
    each do |element|
      best = element if !found || sign == (block_given? ? Primitive.comparison_sign(yield(element, best), element, best) : Primitive.order(element, best))
      found = true
      nil
    end
    best
  end

  def minmax
    least = most = found = nil
    each do |element|
      if found
        least = element if (block_given? ? Primitive.comparison_sign(yield(element, least), element, least) : Primitive.order(element, least)) < 0
        most = element if (block_given? ? Primitive.comparison_sign(yield(element, most), element, most) : Primitive.order(element, most)) > 0
      else
        least = most = element
        found = true
      end
      nil
    end
    [least, most]
  end

  def min_by(count = nil, &block)
    block_given? ? Primitive.extreme_by(count, -1, &block) : Primitive.sized_enumerator(*(count.nil? ? [] : [count]))
  end

  def max_by(count = nil, &block)
    block_given? ? Primitive.extreme_by(count, 1, &block) : Primitive.sized_enumerator(*(count.nil? ? [] : [count]))
  end

  Primitive.adopt def extreme_by(count, sign, &block)
    unless Primitive.identical(count, nil)
      count = Primitive.extreme_count(count)
      return count == 0 ? [] : Primitive.sorted_end(Primitive.sorted_by(&block), count, sign)
    end
    best = best_key = found = nil
    each do |element|
      key = yield element
      next if found && Primitive.order(key, best_key) != sign

      best = element
      best_key = key
      found = true
      nil
    end
    best
  end

  def minmax_by
    return Primitive.sized_enumerator unless block_given?

    least = most = least_key = most_key = found = nil
    each do |element|
      key = yield element
      if !found || Primitive.order(key, least_key) < 0
        least = element
        least_key = key
      end
      if !found || Primitive.order(key, most_key) > 0
        most = element
        most_key = key
      end
      found = true
      nil
    end
    [least, most]
  end
end
