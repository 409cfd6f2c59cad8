# frozen_string_literal: true

class Struct
  def each
    return Primitive.enumerator { Primitive.record_size } unless block_given?

    size = Primitive.record_size
    index = -1
    yield Primitive.record_value_at(index) while (index += 1) < size
    self
  end

  def each_pair(&block)
    return Primitive.enumerator { Primitive.record_size } unless block_given?

    spreads = Primitive.spreads_pair(&block)
    Primitive.record_members.each_with_index do |name, index|
      spreads ? yield(name, Primitive.record_value_at(index)) : yield([name, Primitive.record_value_at(index)])
    end
    self
  end

  def select(*arguments)
    Primitive.check_arity(arguments.size, 0, 0)
    return Primitive.enumerator { Primitive.record_size } unless block_given?

    Array.new(Primitive.record_size) { |index| Primitive.record_value_at(index) }.select { |value| yield value }
  end
  alias filter select

  def to_h(&block) = block_given? ? Primitive.record_to_hash.to_h(&block) : Primitive.record_to_hash
end

class Data
  def to_h(&block) = block_given? ? Primitive.record_to_hash.to_h(&block) : Primitive.record_to_hash
end
