# frozen_string_literal: true

module Enumerable
  def sort(&block) = Primitive.sorted(Primitive.elements, &block)

  def sort_by(&block) = block_given? ? Primitive.sorted_by(&block) : Primitive.sized_enumerator

  Primitive.adopt def sorted_by(&block)
    spreading = Primitive.spreading_lambda(&block)
    values = []
    keys = []
    each do |element|
      Primitive.array_append(keys, spreading ? Primitive.call_unpacking(spreading, element) : yield(element))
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

  # Likewise for the `count` least or greatest.
  Primitive.adopt def extremes(count, sign, &block)
    return [] unless (list = Primitive.shortlist_start(count, sign, false))

    each { |element| Primitive.shortlist_offer(list, element, element, &block) }
    Primitive.shortlist_finish(list, &block)
  end

  def minmax(&block)
    bounds = Primitive.bounds_start
    each { |element| Primitive.bounds_offer(bounds, element, element, &block) }
    Primitive.bounds_finish(bounds, &block)
  end

  def min_by(count = nil, &block)
    block_given? ? Primitive.extreme_by(count, -1, &block) : Primitive.sized_enumerator(*(count.nil? ? [] : [count]))
  end

  def max_by(count = nil, &block)
    block_given? ? Primitive.extreme_by(count, 1, &block) : Primitive.sized_enumerator(*(count.nil? ? [] : [count]))
  end

  Primitive.adopt def extreme_by(count, sign, &block)
    return Primitive.extremes_by(count, sign, &block) unless Primitive.identical(count, nil)

    spreading = Primitive.spreading_lambda(&block)
    best = best_key = found = nil
    each do |element|
      key = spreading ? Primitive.call_unpacking(spreading, element) : yield(element)
      next if found && Primitive.order(key, best_key) != sign

      best = element
      best_key = key
      found = true
      nil
    end
    best
  end

  Primitive.adopt def extremes_by(count, sign, &block)
    return [] unless (list = Primitive.shortlist_start(count, sign, true))

    spreading = Primitive.spreading_lambda(&block)
    each { |element| Primitive.shortlist_offer(list, spreading ? Primitive.call_unpacking(spreading, element) : yield(element), element) }
    Primitive.shortlist_finish(list)
  end

  def minmax_by(&block)
    return Primitive.sized_enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    bounds = Primitive.bounds_start
    each { |element| Primitive.bounds_offer(bounds, spreading ? Primitive.call_unpacking(spreading, element) : yield(element), element) }
    Primitive.bounds_finish(bounds)
  end
end
