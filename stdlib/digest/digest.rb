# frozen_string_literal: true

module Digest
  module Instance
    Primitive.adopt def digest_lacks(name) = Primitive.raise(RuntimeError, "#{Primitive.class_of(self)} does not implement #{name}()")

    def update(_text) = Primitive.digest_lacks(:update)
    alias << update
    private def finish = Primitive.digest_lacks(:finish)
    def reset = Primitive.digest_lacks(:reset)
    def block_length = Primitive.digest_lacks(:block_length)
    def digest_length = Primitive.to_str(digest).bytesize
    def length = digest_length
    alias size length
    def new = dup.reset

    Primitive.adopt def digest_so_far = Primitive.send(clone, :finish)

    Primitive.adopt def digest_and_reset
      bytes = finish
      reset
      bytes
    end

    Primitive.adopt def digest_afresh(text)
      reset
      update(text)
      Primitive.digest_and_reset
    end

    def digest(text = (none = true)) = none ? Primitive.digest_so_far : Primitive.digest_afresh(text)
    def digest! = Primitive.digest_and_reset
    def hexdigest(text = (none = true)) = Primitive.digest_hexencode(none ? Primitive.digest_so_far : Primitive.digest_afresh(text))
    def hexdigest! = Primitive.digest_hexencode(Primitive.digest_and_reset)
    def to_s = hexdigest
    def inspect = "#<#{Primitive.class_of(self)}: #{hexdigest}>"

    def ==(other)
      return Primitive.digest_so_far == other.digest if Primitive.is_a(other, Instance)

      Primitive.digest_hexencode(Primitive.digest_so_far) == Primitive.try_to_str(other)
    end
  end

  class Class
    def self.digest(text = Primitive.raise(ArgumentError, "no data given"), *arguments)
      new(*arguments).digest(Primitive.to_str(text))
    end

    def self.hexdigest(*arguments) = Primitive.digest_hexencode(digest(*arguments))
    def initialize; end
  end
end
