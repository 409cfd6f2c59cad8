# frozen_string_literal: true

# Taking values one at a time. `each` runs in a Fiber, unless it is a plain Array's, where an index does as well.
class Enumerator
  def next = Primitive.as_one_value(Primitive.take_next_values)
  def next_values = Primitive.take_next_values
  def peek = Primitive.as_one_value(Primitive.array_copy(Primitive.peek_next_values))
  def peek_values = Primitive.array_copy(Primitive.peek_next_values)

  def feed(value)
    Primitive.check_frozen(self)
    Primitive.raise TypeError, "feed value already set" if @feed
    @feed = [value]
    nil
  end

  def rewind
    Primitive.check_frozen(self)
    @receiver.rewind if Primitive.responds_to(@receiver, :rewind)
    @fiber = @position = @lookahead = @feed = @stop = nil
    self
  end

  Primitive.adopt def as_one_value(values) = values.size > 1 ? values : values[0]

  Primitive.adopt def take_next_values
    values = Primitive.peek_next_values
    @lookahead = nil
    values
  end

  Primitive.adopt def peek_next_values
    Primitive.check_frozen(self)
    return @lookahead if @lookahead

    @lookahead = @position || Primitive.walks_plain_array ? Primitive.next_by_index : Primitive.next_by_fiber unless @stop
    return @lookahead if @lookahead

    error = StopIteration.new("iteration reached an end")
    Primitive.set_field(error, :result, @stop[0])
    Primitive.raise error
  end

  Primitive.adopt def walks_plain_array
    !@fiber && @method == :each && @arguments.empty? && Primitive.is_plain_array(@receiver) && Primitive.is_built_in(self, :each)
  end

  # These two give nil at the end, and then `@stop` holds what `each` returned.
  Primitive.adopt def next_by_index
    @feed = nil if @position
    array = @receiver
    index = @position || 0
    @position = index + 1
    return [Primitive.array_element(array, index)] if Primitive.array_has_index(array, index)

    @stop = [array]
    nil
  end

  Primitive.adopt def next_by_fiber
    unless @fiber&.alive?
      # Only a field that has been set is read from the inline cache.
      @position = @stop = nil
      @feed ||= nil
      @fiber = Fiber.new(blocking: true) do
        result = each do |*values|
          Fiber.yield(values)
          fed = @feed or next
          @feed = nil
          fed[0]
        end
        @stop = [result]
        nil
      end
    end
    @fiber.resume
  end

  [Chain, Product].each { |klass| klass.undef_method(:next, :next_values, :peek, :peek_values, :feed) }
end
