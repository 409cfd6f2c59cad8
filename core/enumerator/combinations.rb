# frozen_string_literal: true

module Enumerable
  def chain(*others) = Primitive.chain_of([self, *others])

  Primitive.adopt def chain_of(parts)
    chain = Enumerator::Chain.new(*parts)
    parts.any?(Enumerator::Lazy) ? chain.lazy : chain
  end
end

# Enumerators that are made of other enumerables.
class Enumerator
  def +(other) = Primitive.chain_of([self, other])

  def self.product(*factors, **keywords, &block)
    Primitive.raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}" unless keywords.empty?
    product = Product.new(*factors)
    return product unless block_given?

    product.each(&block)
    nil
  end

  class Chain < Enumerator
    def initialize(*parts) # rubocop:disable Lint/MissingSuper
      @parts = parts
      @reached = -1
      self
    end

    def initialize_copy(other) = Primitive.copy_enumerator_parts(other, "chain")

    def each(*arguments, &block)
      return arguments.empty? ? self : Primitive.enumerator(*arguments) unless block_given?

      Primitive.enumerator_parts("chain").each_with_index do |part, index|
        @reached = index
        part.each(*arguments, &block)
      end
      self
    end

    def size
      Primitive.enumerator_parts("chain").sum do |part|
        size = Primitive.size_if_known(part)
        Primitive.is_a(size, Integer) ? size : (return size)
      end
    end

    def rewind
      Primitive.rewind_all(Primitive.enumerator_parts("chain").first(@reached + 1).reverse)
      @reached = -1
      super
    end

    def inspect = Primitive.describe_enumerator(@parts) { @parts.inspect }
  end

  class Product < Enumerator
    def initialize(*factors, **keywords) # rubocop:disable Lint/MissingSuper
      Primitive.raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}" unless keywords.empty?
      @parts = factors
      self
    end

    def initialize_copy(other) = Primitive.copy_enumerator_parts(other, "product")

    def each(&block)
      Primitive.each_tuple(Primitive.enumerator_parts("product"), [], &block) if block_given?
      self
    end

    Primitive.adopt def each_tuple(factors, start, &block)
      return yield start if start.size == factors.size

      factors[start.size].each_entry { |element| Primitive.each_tuple(factors, [*start, element], &block) }
    end

    def size
      sizes = Primitive.enumerator_parts("product").map do |factor|
        size = Primitive.size_if_known(factor)
        size == 0 ? (return 0) : size
      end
      sizes.inject(1, :*) if sizes.all? { |size| Primitive.is_a(size, Integer) || (Primitive.is_a(size, Float) && size.infinite?) }
    end

    def rewind
      Primitive.rewind_all(Primitive.enumerator_parts("product"))
      super
    end

    def inspect = Primitive.describe_enumerator(@parts) { @parts.inspect }
  end

  Primitive.adopt def enumerator_parts(kind) = @parts || Primitive.raise(ArgumentError, "uninitialized #{kind}")

  Primitive.adopt def copy_enumerator_parts(other, kind)
    return self if Primitive.identical(self, other)

    Primitive.check_frozen(self)
    unless Primitive.identical(Primitive.class_of(self), Primitive.class_of(other))
      Primitive.raise TypeError, "initialize_copy should take same class object"
    end
    @parts = Primitive.get_field(other, :parts)
    Primitive.enumerator_parts(kind)
    self
  end

  Primitive.adopt def rewind_all(parts) = parts.each { |part| part.rewind if Primitive.responds_to(part, :rewind) }
end
