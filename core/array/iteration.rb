# frozen_string_literal: true

class Array
  def each
    return to_enum(:each) { size } unless block_given?

    index = 0
    while Primitive.array_has_index(self, index)
      yield Primitive.array_element(self, index)
      index += 1
    end
    self
  end
end
