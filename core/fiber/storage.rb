# frozen_string_literal: true

class Fiber
  def self.[](key) = (Primitive.get_field(current, :storage) || {})[Primitive.to_symbol(key)]

  def self.[]=(key, value)
    key = Primitive.to_symbol(key)
    Primitive.set_field(current, :storage, {}) unless Primitive.get_field(current, :storage)
    storage = Primitive.get_field(current, :storage)
    Primitive.identical(value, nil) ? storage.delete(key) : storage[key] = value
  end

  def self.blocking? = current.blocking? && 1

  def storage
    Primitive.raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to" unless equal?(Fiber.current)
    @storage.dup || {}
  end

  def storage=(values)
    unless values.nil?
      Primitive.raise TypeError, "storage must be a hash" unless Primitive.is_a(values, Hash)
      Primitive.raise FrozenError, "storage must not be frozen" if values.frozen?
      values.each_key { |key| Primitive.raise TypeError, "wrong argument type #{key.class} (expected Symbol)" unless Primitive.is_a(key, Symbol) }
    end
    @storage = values.dup
  end
end
