# frozen_string_literal: true

class Date
  def self._load(bytes) = allocate.marshal_load(Marshal.load(bytes))

  def step(limit, stride = 1)
    return to_enum(:step, limit, stride) unless block_given?

    direction = Primitive.compare(stride, 0)
    date = self
    while direction == 0 || Primitive.compare(date, limit) != direction
      yield date
      date += stride
    end
    self
  end

  def upto(last, &block) = block ? step(last, 1, &block) : to_enum(:upto, last)
  def downto(first, &block) = block ? step(first, -1, &block) : to_enum(:downto, first)

  Primitive.adopt def date_deconstruct(keys, known)
    unless keys.nil? || Primitive.is_a(keys, Array)
      Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)")
    end
    wanted = keys ? keys.take_while { |key| Primitive.is_a(key, Symbol) } & known : known
    wanted.to_h { |key| [key, Primitive.send(self, key)] }
  end

  def deconstruct_keys(keys) = Primitive.date_deconstruct(keys, %i[year month day yday wday])
end

class DateTime
  def deconstruct_keys(keys) = Primitive.date_deconstruct(keys, %i[year month day yday wday hour min sec sec_fraction zone])
end
