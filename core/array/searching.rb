# frozen_string_literal: true

class Array
  def index(wanted = (none = true))
    unless none
      Primitive.warn("given block not used") if block_given?
      return Primitive.array_index(wanted)
    end
    return Primitive.enumerator unless block_given?

    index = 0
    while Primitive.array_has_index(self, index)
      return index if yield Primitive.array_element(self, index)

      index += 1
    end
  end
  alias find_index index

  def rindex(wanted = (none = true), &block)
    return block_given? ? Primitive.array_last_match(false, &block) : Primitive.enumerator if none

    Primitive.warn("given block not used") if block_given?
    Primitive.array_last_index(wanted)
  end

  def find(if_none = nil)
    return if_none ? Primitive.enumerator(if_none) : Primitive.enumerator unless block_given?

    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      return element if yield element

      index += 1
    end
    if_none&.call
  end
  alias detect find

  def rfind(if_none = nil, &block)
    return if_none ? Primitive.enumerator(if_none) : Primitive.enumerator unless block_given?

    found = Primitive.array_last_match(true, &block)
    found ? found[0] : if_none&.call
  end

  # The index of the last element that the block accepts or, if `wants_element`, that element in an Array.
  Primitive.adopt def array_last_match(wants_element)
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      next index = Primitive.array_size(self) unless Primitive.array_has_index(self, index)

      element = Primitive.array_element(self, index)
      return wants_element ? [element] : index if yield element
    end
  end

  def count(wanted = (none = true))
    unless none
      Primitive.warn("given block not used") if block_given?
      return Primitive.array_count(wanted)
    end
    return Primitive.array_size(self) unless block_given?

    index = total = 0
    while Primitive.array_has_index(self, index)
      total += 1 if yield Primitive.array_element(self, index)
      index += 1
    end
    total
  end

  def any?(pattern = (none = true))
    return Primitive.array_count_matches(pattern, true, 1, block_given?) == 1 unless none

    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      return true if block_given? ? yield(element) : element

      index += 1
    end
    false
  end

  def all?(pattern = (none = true))
    return Primitive.array_count_matches(pattern, false, 1, block_given?) == 0 unless none

    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      return false unless block_given? ? yield(element) : element

      index += 1
    end
    true
  end

  def none?(pattern = (none = true))
    return Primitive.array_count_matches(pattern, true, 1, block_given?) == 0 unless none

    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      return false if block_given? ? yield(element) : element

      index += 1
    end
    true
  end

  def one?(pattern = (none = true))
    return Primitive.array_count_matches(pattern, true, 2, block_given?) == 1 unless none

    index = total = 0
    while total < 2 && Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      total += 1 if block_given? ? yield(element) : element
      index += 1
    end
    total == 1
  end

  # How many elements, up to `limit`, match the pattern or, unless `matching`, fail to.
  Primitive.adopt def array_count_matches(pattern, matching, limit, has_block)
    Primitive.warn("given block not used") if has_block && Primitive.array_has_index(self, 0)
    index = total = 0
    while total < limit && Primitive.array_has_index(self, index)
      total += 1 if (pattern === Primitive.array_element(self, index) ? true : false) == matching
      index += 1
    end
    total
  end

  def bsearch
    return Primitive.enumerator unless block_given?

    index = Primitive.binary_search(0, Primitive.array_size(self)) { |middle| yield Primitive.array_at(middle) }
    Primitive.array_at(index) if index
  end

  def bsearch_index
    return Primitive.enumerator unless block_given?

    Primitive.binary_search(0, Primitive.array_size(self)) { |middle| yield Primitive.array_at(middle) }
  end

  # The first Integer from `low` up to but not including `high` for which the block is true, or any for which it is 0.
  # Of two middles it tries the upper one, or with a `bias` of 1 the lower.
  Primitive.adopt def binary_search(low, high, bias = 0)
    found = nil
    while low < high
      middle = (low + high - bias) >> 1
      answer = yield middle
      next low = middle + 1 unless answer
      next found = high = middle if Primitive.identical(answer, true)

      direction = Primitive.search_direction(answer)
      return middle if direction == 0

      direction < 0 ? high = middle : low = middle + 1
    end
    found
  end
end
