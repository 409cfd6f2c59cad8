# frozen_string_literal: true

class Range
  def include?(value)
    return Primitive.range_covers(value) if Primitive.range_is_linear

    first = Primitive.range_begin
    limit = Primitive.range_end
    return true if first.nil? && limit.nil? && (Primitive.is_a(value, Numeric) || Primitive.is_a(value, Time))

    Primitive.raise TypeError, "cannot determine inclusion in beginless/endless ranges" if first.nil? || limit.nil?
    return super unless Primitive.is_a(first, String) && Primitive.is_a(limit, String)
    return false unless (value = Primitive.try_to_str(value))
    return value.bytesize == 1 && Primitive.range_covers(value) if [first, limit].all? { |bound| bound.bytesize == 1 && bound.ascii_only? }

    super(value)
  end
  alias member? include?

  def min(*arguments)
    first = Primitive.range_begin
    limit = Primitive.range_end
    Primitive.raise RangeError, "cannot get the minimum of beginless range" if first.nil?
    if block_given?
      Primitive.raise RangeError, "cannot get the minimum of endless range with custom comparison method" if limit.nil?
      return super
    end
    return first(*arguments) unless arguments.empty?

    first if limit.nil? || Primitive.order(first, limit) < (Primitive.range_excludes_end ? 0 : 1)
  end

  Primitive.adopt def range_maximum(count, none, &block)
    first = Primitive.range_begin
    limit = Primitive.range_end
    excludes_limit = Primitive.range_excludes_end
    Primitive.raise RangeError, "cannot get the maximum of endless range" if limit.nil?
    return reverse_each.first(count) unless block_given? || none

    if block_given? || (excludes_limit && !Primitive.is_a(limit, Numeric))
      Primitive.raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if first.nil?
      return Primitive.identical(count, nil) ? Primitive.extreme(1, &block) : Primitive.extremes(count, 1, &block)
    end
    order = first.nil? ? -1 : Primitive.order(first, limit)
    return if order > 0
    return limit unless excludes_limit

    Primitive.raise TypeError, "cannot exclude non Integer end value" unless Primitive.is_a(limit, Integer)
    return if order == 0

    Primitive.raise TypeError, "cannot exclude end value with non Integer begin value" unless first.nil? || Primitive.is_a(first, Integer)
    limit - 1
  end

  def minmax = block_given? ? super : [min, max]

  def bsearch(&block)
    low = Primitive.range_begin
    count = Primitive.range_fixnum_count
    return Primitive.binary_search(low, low + count, 1, &block) if count && block_given?

    high = Primitive.range_end
    has_floats = Primitive.steps_by_floats(low, high, nil)
    unless has_floats || ((low || high) && [low, high].all? { |bound| bound.nil? || Primitive.is_a(bound, Integer) })
      Primitive.raise TypeError, "can't do binary search for #{Primitive.class_of(low)}"
    end
    return Primitive.enumerator unless block_given?

    past_end = Primitive.range_excludes_end ? 0 : 1
    return Primitive.bsearch_floats(low || -Float::INFINITY, high || Float::INFINITY, past_end, &block) if has_floats
    return Primitive.binary_search(low, Primitive.bsearch_bound(low, 1, &block) + 1, 1, &block) unless high

    Primitive.binary_search(low || Primitive.bsearch_bound(high, -1, &block), high + past_end, 1, &block)
  end

  # Doubles its distance from `start` until the block no longer sends it further that way.
  Primitive.adopt def bsearch_bound(start, direction)
    distance = direction
    distance *= 2 while Primitive.search_direction(yield(start + distance)) == direction
    start + distance
  end

  # Searches the Floats' ordinal numbers.
  Primitive.adopt def bsearch_floats(low, high, past_end)
    found = Primitive.binary_search(Primitive.float_ordinal(low), Primitive.float_ordinal(high) + past_end, 1) do |ordinal|
      yield Primitive.float_at_ordinal(ordinal)
    end
    Primitive.float_at_ordinal(found) if found
  end
end
