# frozen_string_literal: true

class Array
  def select
    return Primitive.sized_enumerator unless block_given?

    result = []
    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      Primitive.array_append(result, element) if yield element
      index += 1
    end
    result
  end
  alias filter select

  def reject
    return Primitive.sized_enumerator unless block_given?

    result = []
    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      Primitive.array_append(result, element) unless yield element
      index += 1
    end
    result
  end

  def select!(&block)
    return Primitive.sized_enumerator unless block_given?

    self if Primitive.array_filter(true, false, &block)
  end
  alias filter! select!

  def keep_if(&block)
    return Primitive.sized_enumerator unless block_given?

    Primitive.array_filter(true, false, &block)
    self
  end

  def reject!(&block)
    return Primitive.sized_enumerator unless block_given?

    self if Primitive.array_filter(false, true, &block)
  end

  def delete_if(&block)
    return Primitive.sized_enumerator unless block_given?

    Primitive.array_filter(false, true, &block)
    self
  end

  # Returns whether it removed anything. However the block is left, the elements that it has not judged stay.
  Primitive.adopt def array_filter(keeps_truthy, keeps_falsy)
    Primitive.check_frozen(self)
    index = kept = 0
    begin
      while Primitive.array_has_index(self, index)
        element = Primitive.array_element(self, index)
        if yield(element) ? keeps_truthy : keeps_falsy
          Primitive.array_store(self, kept, element) if kept < index
          kept += 1
        end
        index += 1
      end
    ensure
      Primitive.array_remove_between(kept, index) if kept < index
    end
    kept < index
  end

  def take_while(&block)
    block_given? ? Primitive.array_take(Primitive.array_leading_count(&block)) : Primitive.enumerator
  end

  def drop_while(&block)
    block_given? ? Primitive.array_drop(Primitive.array_leading_count(&block)) : Primitive.enumerator
  end

  Primitive.adopt def array_leading_count
    index = 0
    index += 1 while Primitive.array_has_index(self, index) && yield(Primitive.array_element(self, index))
    index
  end

  def uniq(&block) = block_given? ? Primitive.array_distinct_by(&block) : Primitive.array_distinct

  def uniq!(&block)
    Primitive.check_frozen(self)
    distinct = block_given? ? Primitive.array_distinct_by(&block) : Primitive.array_distinct
    Primitive.array_replace(distinct) if Primitive.array_size(distinct) != Primitive.array_size(self)
  end

  Primitive.adopt def array_distinct_by
    return Primitive.array_copy(self) unless Primitive.array_has_index(self, 1)

    seen = {}
    result = []
    index = 0
    while Primitive.array_has_index(self, index)
      element = Primitive.array_element(self, index)
      Primitive.array_append(result, element) if Primitive.hash_insert(seen, yield(element))
      index += 1
    end
    result
  end
end
