# frozen_string_literal: true

# An Enumerator stands for the call `@receiver.@method(*@arguments)`; enumerator.cpp sets the same fields.
class Enumerator
  class Yielder
    def initialize(&block)
      Primitive.raise LocalJumpError, "no block given" unless block_given?
      @block = block
      self
    end

    def yield(*values) = @block.call(*values)

    def <<(value)
      @block.call(value)
      self
    end

    def to_proc = method(:yield).to_proc
  end

  class Generator
    include Enumerable

    def initialize(body = (none = true; nil), &block)
      Primitive.raise LocalJumpError, "no block given" if none && !block_given?
      Primitive.raise TypeError, "wrong argument type #{Primitive.class_of(body)} (expected Proc)" unless none || Primitive.is_a(body, Proc)
      @block = body || block
      self
    end

    def initialize_copy(other)
      super
      @block or Primitive.raise ArgumentError, "uninitialized generator"
      self
    end

    def each(*arguments, **keywords, &block)
      Primitive.raise ArgumentError, "uninitialized generator" unless @block
      @block.call(Yielder.new(&block), *arguments, **keywords)
    end
  end

  class Producer
    def each
      value = @initial.empty? ? @block.call : @initial[0]
      while true
        yield value
        value = @block.call(value)
      end
    rescue StopIteration
      value
    end

    def inspect = "#<Enumerator::Producer>"
  end

  def self.produce(*initial, size: Float::INFINITY, &block)
    Primitive.raise ArgumentError, "no block given" unless block_given?
    Primitive.check_arity(initial.size, 0, 1)
    producer = Primitive.allocate(Producer)
    Primitive.set_field(producer, :initial, initial)
    Primitive.set_field(producer, :block, block)
    enumerator = producer.to_enum
    Primitive.set_field(enumerator, :size, Primitive.checked_enumerator_size(size))
    enumerator
  end

  def initialize(size = nil, &block)
    Primitive.raise ArgumentError, "no block given" unless block_given?
    Primitive.enumerator_initialize(Generator.new(&block), Primitive.checked_enumerator_size(size))
  end

  Primitive.adopt def enumerator_initialize(generator, size)
    @position = nil if @position # It was an index into the former receiver.
    @receiver = generator
    @method = :each
    @arguments = []
    @has_keywords = false
    @size = size
    self
  end

  Primitive.adopt def checked_enumerator_size(size)
    return size if size.nil? || Primitive.responds_to(size, :call) || (Primitive.is_a(size, Float) && size.infinite? == 1)

    Primitive.to_int(size)
  end

  def initialize_copy(other)
    super
    Primitive.raise ArgumentError, "uninitialized enumerator" unless @method
    Primitive.raise TypeError, "can't copy execution context" if @fiber || @position
    @lookahead = @feed = @stop = nil
    self
  end

  def each(*more, &block)
    Primitive.raise ArgumentError, "uninitialized enumerator" unless @method
    return Primitive.with_more_arguments(more).each(&block) unless more.empty?
    return self unless block_given?
    return Primitive.send(@receiver, @method, &block) if @arguments.empty?
    return Primitive.send(@receiver, @method, *@arguments, &block) unless @has_keywords

    Primitive.send(@receiver, @method, *@arguments[...-1], **@arguments[-1], &block)
  end

  Primitive.adopt def with_more_arguments(more)
    copy = dup
    Primitive.set_field(copy, :arguments, @arguments + more)
    Primitive.set_field(copy, :has_keywords, false)
    Primitive.set_field(copy, :size, nil)
    copy
  end

  def size
    Primitive.raise ArgumentError, "uninitialized enumerator" unless @method
    return Primitive.size_if_known(@receiver) if Primitive.identical(@size, :size_of_receiver)
    return @size unless Primitive.responds_to(@size, :call)

    @has_keywords ? @size.call(*@arguments[...-1], **@arguments[-1]) : @size.call(*@arguments)
  end

  def with_index(offset = (none = true; nil))
    return none ? Primitive.sized_enumerator : Primitive.sized_enumerator(offset) unless block_given?

    index = (Primitive.identical(offset, nil) ? 0 : Primitive.to_int(offset)) - 1
    each { |element| yield element, index += 1 }
  end

  def each_with_index
    return Primitive.sized_enumerator unless block_given?

    index = -1
    each { |element| yield element, index += 1 }
  end

  def with_object(memo)
    return Primitive.sized_enumerator(memo) unless block_given?

    each { |element| yield element, memo }
    memo
  end
  alias each_with_object with_object

  def inspect
    Primitive.describe_enumerator(@method) do
      receiver, name, arguments = @shown || [@receiver, @method, @arguments]
      name ? "#{Primitive.inspect(receiver)}:#{name}#{Primitive.describe_arguments(arguments)}" : Primitive.inspect(receiver)
    end
  end

  Primitive.adopt def describe_enumerator(is_initialized, &block)
    "#<#{Primitive.class_of(self)}: #{is_initialized ? Primitive.unless_inspecting(&block) || "..." : "uninitialized"}>"
  end

  Primitive.adopt def describe_arguments(arguments)
    return "" if arguments.empty?

    last = arguments.last
    parts = arguments.map { |argument| Primitive.inspect(argument) }
    parts[-1] = parts[-1][1...-1] if Primitive.is_a(last, Hash) && !last.empty? && last.keys.all?(Symbol)
    "(#{parts.join(", ")})"
  end
end
