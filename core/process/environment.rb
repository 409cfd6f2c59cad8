# frozen_string_literal: true

class << ENV
  include Enumerable

  def [](name) = Primitive.env_get(name)

  def store(name, value)
    Primitive.env_set(name, value)
    value
  end
  alias []= store

  def fetch(name, default = (none = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !none
    value = Primitive.env_get(name)
    return value if value
    return yield name if block_given?
    return default unless none

    Primitive.raise KeyError.new("key not found: \"#{Primitive.to_str(name)}\"", receiver: self, key: name)
  end

  def delete(name)
    name = Primitive.to_str(name)
    value = Primitive.env_get(name)
    Primitive.env_set(name, nil)
    value.nil? && block_given? ? yield(name) : value
  end

  def include?(name) = !Primitive.env_get(name).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value) = (value = Primitive.try_to_str(value)) && Primitive.env_snapshot.value?(value)
  alias has_value? value?

  def assoc(name) = (value = Primitive.env_get(name = Primitive.to_str(name))) && [name, value]
  def rassoc(value) = (value = Primitive.try_to_str(value)) && Primitive.env_snapshot.rassoc(value)
  def key(value) = Primitive.env_snapshot.key(Primitive.to_str(value))
  def values_at(*names) = names.map { |name| Primitive.env_get(name) }
  def slice(*names) = names.to_h { |name| [name, Primitive.env_get(name)] }.compact
  def except(*names) = Primitive.env_snapshot.except(*names.map { |name| Primitive.to_str(name) })
  def keys = Primitive.env_snapshot.keys
  def values = Primitive.env_snapshot.values
  def size = Primitive.env_snapshot.size
  alias length size
  def empty? = Primitive.env_snapshot.empty?
  def invert = Primitive.env_snapshot.invert
  def to_a = Primitive.env_snapshot.to_a
  def to_hash = Primitive.env_snapshot
  def to_h(&) = Primitive.env_snapshot.to_h(&)
  def to_s = +"ENV"
  def inspect = Primitive.env_snapshot.inspect
  def rehash = nil
  def freeze = Primitive.raise(TypeError, "ENV cannot be frozen")
  def dup = Primitive.raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    Primitive.raise TypeError, "Cannot freeze ENV" if freeze == true
    Primitive.raise ArgumentError, "unexpected value for freeze: #{freeze.class}" if freeze
    Primitive.raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
  end

  def each_pair(&)
    return to_enum(:each_pair) { size } unless block_given?

    Primitive.env_snapshot.each_pair(&)
    self
  end
  alias each each_pair

  def each_key(&)
    return to_enum(:each_key) { size } unless block_given?

    keys.each(&)
    self
  end

  def each_value(&)
    return to_enum(:each_value) { size } unless block_given?

    values.each(&)
    self
  end

  def select(&) = block_given? ? Primitive.env_snapshot.select(&) : to_enum(:select) { size }
  alias filter select
  def reject(&) = block_given? ? Primitive.env_snapshot.reject(&) : to_enum(:reject) { size }

  def reject!(&)
    return to_enum(:reject!) { size } unless block_given?

    self unless Primitive.env_snapshot.select(&).each_key { |name| Primitive.env_set(name, nil) }.empty?
  end

  def select! = block_given? ? reject! { |name, value| !yield(name, value) } : to_enum(:select!) { size }
  alias filter! select!
  def delete_if(&) = block_given? ? reject!(&) || self : to_enum(:delete_if) { size }
  def keep_if(&) = block_given? ? select!(&) || self : to_enum(:keep_if) { size }
  def clear = delete_if { true }
  def shift = Primitive.env_snapshot.first&.tap { |name, _| Primitive.env_set(name, nil) }

  def merge!(*hashes)
    hashes.each do |hash|
      Primitive.to_hash(hash).each_pair do |name, value|
        old_value = block_given? && Primitive.env_get(name)
        Primitive.env_set(name, old_value ? yield(name, old_value, value) : value)
      end
    end
    self
  end
  alias update merge!

  def replace(hash)
    hash = Primitive.to_hash(hash).transform_keys { |name| Primitive.to_str(name) }
    merge!(hash).keep_if { |name, _| hash.key?(name) }
  end
end
