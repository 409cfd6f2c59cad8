# frozen_string_literal: true

# `each` may yield several values at once. Some methods pass them on to their block as they came (`yield_unpacked`),
# and the others as one Array, which a lambda with several parameters spreads as a block would (`call_unpacking`).
module Enumerable
  def all?(pattern = (none = true))
    if !none
      Primitive.warn("given block not used") if block_given?
      each { |element| return false unless pattern === element }
    elsif block_given?
      each { |element| return false unless Primitive.yield_unpacked(element) }
    else
      each { |element| return false unless element }
    end
    true
  end

  def any?(pattern = (none = true), &block) = Primitive.count_matches(1, none, pattern, &block) > 0
  def none?(pattern = (none = true), &block) = Primitive.count_matches(1, none, pattern, &block) == 0
  def one?(pattern = (none = true), &block) = Primitive.count_matches(2, none, pattern, &block) == 1

  # Stops counting at `limit`.
  Primitive.adopt def count_matches(limit, no_pattern, pattern)
    total = 0
    if !no_pattern
      Primitive.warn("given block not used") if block_given?
      each { |element| return total if pattern === element && (total += 1) == limit }
    elsif block_given?
      each { |element| return total if Primitive.yield_unpacked(element) && (total += 1) == limit }
    else
      each { |element| return total if element && (total += 1) == limit }
    end
    total
  end

  def count(wanted = (none = true))
    total = 0
    if !none
      Primitive.warn("given block not used") if block_given?
      each { |element| total += 1 if Primitive.equal(element, wanted) }
    elsif block_given?
      each { |element| total += 1 if Primitive.yield_unpacked(element) }
    else
      each { total += 1 }
    end
    total
  end

  def include?(wanted)
    each { |element| return true if Primitive.equal(element, wanted) }
    false
  end
  alias member? include?

  def find(if_none = nil, &block)
    return if_none ? Primitive.enumerator(if_none) : Primitive.enumerator unless block_given?

    # A Hash gives its key and value to a lambda that can take both.
    if (spreading = Primitive.spreading_lambda(&block))
      each(&Primitive.with_arity(2) { |element| return element if Primitive.call_unpacking(spreading, element) })
    else
      each { |element| return element if yield(element) }
    end
    if_none&.call
  end
  alias detect find

  def find_index(wanted = (none = true))
    return Primitive.enumerator if none && !block_given?

    Primitive.warn("given block not used") if !none && block_given?
    index = 0
    each do |element|
      return index if none ? Primitive.yield_unpacked(element) : Primitive.equal(element, wanted)

      index += 1
    end
    nil
  end

  def first(count = (none = true))
    return Primitive.first_elements(count) unless none

    each { |element| return element } # rubocop:disable Lint/UnreachableLoop
    nil
  end

  def take(count) = Primitive.first_elements(count)

  Primitive.adopt def first_elements(count)
    count = Primitive.to_long(count)
    Primitive.raise ArgumentError, "attempt to take negative size" if count < 0
    Primitive.take_from(self, count)
  end

  Primitive.adopt def take_from(source, count)
    result = []
    return result if count == 0

    source.each do |element|
      Primitive.array_append(result, element)
      break if (count -= 1) == 0
    end
    result
  end
end
