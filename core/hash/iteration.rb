# frozen_string_literal: true

class Hash
  def each(&block)
    return Primitive.sized_enumerator unless block_given?

    spreads = Primitive.spreads_pair(&block)
    index = Primitive.hash_first_index(self)
    entries = Primitive.hash_begin_iteration(self)
    begin
      while Primitive.array_has_index(entries, index)
        if Primitive.array_element(entries, index + 2)
          key = Primitive.array_element(entries, index)
          value = Primitive.array_element(entries, index + 1)
          spreads ? yield(key, value) : yield([key, value])
        end
        index += 3
      end
    ensure
      Primitive.hash_end_iteration(self)
    end
    self
  end
  alias each_pair each

  def each_key(&block) = block_given? ? Primitive.hash_each_part(self, 0, &block) : Primitive.sized_enumerator
  def each_value(&block) = block_given? ? Primitive.hash_each_part(self, 1, &block) : Primitive.sized_enumerator

  # Yields the keys if `part` is 0, and the values if it is 1.
  Primitive.adopt def hash_each_part(hash, part)
    index = Primitive.hash_first_index(hash)
    entries = Primitive.hash_begin_iteration(hash)
    while Primitive.array_has_index(entries, index)
      yield Primitive.array_element(entries, index + part) if Primitive.array_element(entries, index + 2)
      index += 3
    end
    hash
  ensure
    Primitive.hash_end_iteration(hash) if entries
  end

  Primitive.adopt def hash_each_entry(hash)
    index = Primitive.hash_first_index(hash)
    entries = Primitive.hash_begin_iteration(hash)
    while Primitive.array_has_index(entries, index)
      if Primitive.array_element(entries, index + 2)
        yield Primitive.array_element(entries, index), Primitive.array_element(entries, index + 1), index
      end
      index += 3
    end
    hash
  ensure
    Primitive.hash_end_iteration(hash) if entries
  end

  def any?(pattern = (none = true), &block)
    return false if Primitive.hash_size(self) == 0
    return true if none && !block_given?

    Primitive.warn("given block not used") if !none && block_given?
    spreads = none && Primitive.spreads_pair(&block)
    Primitive.hash_each_entry(self) do |key, value, _index|
      return true if spreads ? yield(key, value) : none ? yield([key, value]) : pattern === [key, value]
    end
    false
  end

  def select(&block)
    block_given? ? Primitive.hash_filter(Primitive.hash_copy(self), true, false, &block) : Primitive.sized_enumerator
  end
  alias filter select

  def reject(&block)
    block_given? ? Primitive.hash_filter(Primitive.hash_copy(self), false, true, &block) : Primitive.sized_enumerator
  end

  def keep_if(&block) = block_given? ? Primitive.hash_filter(self, true, false, &block) : Primitive.sized_enumerator
  def delete_if(&block) = block_given? ? Primitive.hash_filter(self, false, true, &block) : Primitive.sized_enumerator

  def select!(&block)
    return Primitive.sized_enumerator unless block_given?

    self if Primitive.hash_size(self) != Primitive.hash_size(Primitive.hash_filter(self, true, false, &block))
  end
  alias filter! select!

  def reject!(&block)
    return Primitive.sized_enumerator unless block_given?

    self if Primitive.hash_size(self) != Primitive.hash_size(Primitive.hash_filter(self, false, true, &block))
  end

  Primitive.adopt def hash_filter(hash, keeps_truthy, keeps_falsy)
    Primitive.check_frozen(hash)
    index = Primitive.hash_first_index(hash)
    entries = Primitive.hash_begin_iteration(hash)
    begin
      while Primitive.array_has_index(entries, index)
        if Primitive.array_element(entries, index + 2)
          verdict = yield Primitive.array_element(entries, index), Primitive.array_element(entries, index + 1)
          Primitive.hash_remove_at(hash, index) unless verdict ? keeps_truthy : keeps_falsy
        end
        index += 3
      end
    ensure
      Primitive.hash_end_iteration(hash)
    end
    hash
  end

  def transform_values(&block)
    block_given? ? Primitive.hash_map_values(Primitive.hash_copy(self), &block) : Primitive.sized_enumerator
  end

  def transform_values!(&block) = block_given? ? Primitive.hash_map_values(self, &block) : Primitive.sized_enumerator

  Primitive.adopt def hash_map_values(hash)
    Primitive.check_frozen(hash)
    index = Primitive.hash_first_index(hash)
    entries = Primitive.hash_begin_iteration(hash)
    begin
      while Primitive.array_has_index(entries, index)
        if Primitive.array_element(entries, index + 2)
          Primitive.hash_set_value_at(hash, index, yield(Primitive.array_element(entries, index + 1)))
        end
        index += 3
      end
    ensure
      Primitive.hash_end_iteration(hash)
    end
    hash
  end

  def transform_keys(mapping = (none = true), &block)
    return Primitive.sized_enumerator if none && !block_given?

    mapping = Primitive.to_hash(mapping) unless none
    result = Primitive.hash_with_room_for(Primitive.hash_size(self))
    Primitive.hash_each_entry(self) do |key, value, _index|
      Primitive.hash_store(result, none ? yield(key) : Primitive.hash_translate(mapping, key, &block), value)
    end
    result
  end

  def transform_keys!(mapping = (none = true), &block)
    return Primitive.sized_enumerator if none && !block_given?

    mapping = Primitive.to_hash(mapping) unless none
    Primitive.check_frozen(self)
    new_keys = Primitive.hash_empty_like(self)
    Primitive.hash_each_entry(Primitive.hash_copy(self)) do |key, value, _index|
      new_key = none ? yield(key) : Primitive.hash_translate(mapping, key, &block)
      Primitive.hash_remove(self, key) unless new_keys.key?(key)
      Primitive.hash_store(self, new_key, value)
      Primitive.hash_insert(new_keys, new_key)
    end
    self
  end

  Primitive.adopt def hash_translate(mapping, key)
    absent = []
    found = Primitive.hash_lookup(mapping, key, absent)
    return found unless Primitive.identical(found, absent)

    block_given? ? yield(key) : key
  end

  def to_h
    return Primitive.hash_as_plain unless block_given?

    result = Primitive.hash_with_room_for(Primitive.hash_size(self))
    Primitive.hash_each_entry(self) { |key, value, _index| Primitive.hash_store_pair(result, yield(key, value)) }
    result
  end

  def to_proc
    hash = self # `instance_exec` would change self.
    ->(key) { Primitive.hash_get(hash, key) }
  end
end
