# frozen_string_literal: true

class Hash
  def each(&block)
    return Primitive.sized_enumerator unless block_given?

    # A lambda gets one pair whatever its arity.
    spreads = Primitive.takes_pair(&block) && !Primitive.is_lambda(&block)
    position = -1
    Primitive.hash_begin_iteration(self)
    begin
      while (position = Primitive.hash_position_after(self, position))
        key = Primitive.hash_key_at(self, position)
        value = Primitive.hash_value_at(self, position)
        spreads ? yield(key, value) : yield([key, value])
      end
    ensure
      Primitive.hash_end_iteration(self)
    end
    self
  end
  alias each_pair each

  def each_key(&block) = block_given? ? Primitive.hash_each_key(self, &block) : Primitive.sized_enumerator

  def each_value
    return Primitive.sized_enumerator unless block_given?

    Primitive.hash_each_entry(self) { |_key, value, _position| yield value }
  end

  Primitive.adopt def hash_each_key(hash)
    position = -1
    Primitive.hash_begin_iteration(hash)
    yield Primitive.hash_key_at(hash, position) while (position = Primitive.hash_position_after(hash, position))
    hash
  ensure
    Primitive.hash_end_iteration(hash)
  end

  Primitive.adopt def hash_each_entry(hash)
    position = -1
    Primitive.hash_begin_iteration(hash)
    while (position = Primitive.hash_position_after(hash, position))
      yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position), position
    end
    hash
  ensure
    Primitive.hash_end_iteration(hash)
  end

  def any?(pattern = (none = true), &block)
    return false if Primitive.hash_size(self) == 0
    return true if none && !block_given?

    Primitive.warn("given block not used") if !none && block_given?
    spreads = none && Primitive.block_arity(&block) > 1
    Primitive.hash_each_entry(self) do |key, value, _position|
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
    Primitive.hash_each_entry(hash) do |key, value, position|
      Primitive.hash_remove_at(hash, position) unless yield(key, value) ? keeps_truthy : keeps_falsy
    end
  end

  def transform_values(&block)
    block_given? ? Primitive.hash_map_values(Primitive.hash_copy(self), &block) : Primitive.sized_enumerator
  end

  def transform_values!(&block) = block_given? ? Primitive.hash_map_values(self, &block) : Primitive.sized_enumerator

  Primitive.adopt def hash_map_values(hash)
    Primitive.check_frozen(hash)
    Primitive.hash_each_entry(hash) { |_key, value, position| Primitive.hash_set_value_at(hash, position, yield(value)) }
  end

  def transform_keys(mapping = (none = true), &block)
    return Primitive.sized_enumerator if none && !block_given?

    mapping = Primitive.to_hash(mapping) unless none
    result = {}
    Primitive.hash_each_entry(self) do |key, value, _position|
      Primitive.hash_store(result, none ? yield(key) : Primitive.hash_translate(mapping, key, &block), value)
    end
    result
  end

  def transform_keys!(mapping = (none = true), &block)
    return Primitive.sized_enumerator if none && !block_given?

    mapping = Primitive.to_hash(mapping) unless none
    Primitive.check_frozen(self)
    new_keys = Primitive.hash_empty_like(self)
    Primitive.hash_each_entry(Primitive.hash_copy(self)) do |key, value, _position|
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

    result = {}
    Primitive.hash_each_entry(self) { |key, value, _position| Primitive.hash_store_pair(result, yield(key, value)) }
    result
  end

  def to_proc
    hash = self # `instance_exec` would change self.
    ->(key) { Primitive.hash_get(hash, key) }
  end
end
