# frozen_string_literal: true

module Enumerable
  def lazy = Primitive.shown_as(Primitive.lazy_to_enum(:each) { Primitive.size_if_known(self) }, nil, [])
end

class Enumerator
  # An operation makes a new Lazy whose `@stage` draws from this one. Between stages each element goes with a flag that
  # says whether it is several values packed into an Array, since some operations spread those over their block.
  class Lazy
    %i[
      collect collect_concat drop drop_while filter filter_map find_all flat_map grep grep_v map reject select take take_while
      uniq with_index zip
    ].each { |name| private alias_method(:"_enumerable_#{name}", name) }

    def initialize(source, size = nil, &block)
      Primitive.raise ArgumentError, "tried to call lazy new without a block" unless block_given?
      generator = Generator.new { |output, *arguments| source.each(*arguments) { |*values| block.call(output, *values) } }
      Primitive.enumerator_initialize(generator, size)
      @shown = [source, :each, []]
      self
    end

    # Makes `lazy.inspect` show a call on self.
    Primitive.adopt def shown_as(lazy, name, arguments)
      Primitive.set_field(lazy, :shown, [self, name, arguments])
      lazy
    end

    # The block gets the arguments of `each`, and a Proc that passes an element and its flag on.
    Primitive.adopt def lazy_stage(name, shown_arguments, size, &stage)
      generator = Generator.new { |output, *arguments| stage.call(arguments, proc { |element, _packed| output << element }) }
      lazy = Primitive.new_lazy(generator, size)
      Primitive.set_field(lazy, :stage, stage)
      Primitive.shown_as(lazy, name, shown_arguments)
    end

    Primitive.adopt def lazy_draw(arguments, &block)
      return @stage.call(arguments, block) if @stage && @arguments.empty?

      each(*arguments) { |element| yield element, Primitive.packed_several }
    end

    Primitive.adopt def lazy_requires_block(name, has_block)
      Primitive.raise ArgumentError, "tried to call lazy #{name} without a block" unless has_block
    end

    def map
      Primitive.lazy_requires_block(:map, block_given?)
      Primitive.lazy_stage(Primitive.running_method_name, [], proc { size }) do |arguments, emit|
        Primitive.lazy_draw(arguments) { |element, packed| emit.call(packed ? yield(*element) : yield(element), false) }
      end
    end
    alias collect map

    def flat_map
      Primitive.lazy_requires_block(:flat_map, block_given?)
      Primitive.lazy_stage(Primitive.running_method_name, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) do |element, packed|
          mapped = packed ? yield(*element) : yield(element)
          is_lazy = Primitive.responds_to(mapped, :force) && Primitive.responds_to(mapped, :each)
          nested = is_lazy ? mapped : Primitive.try_to_ary(mapped)
          nested ? nested.each { |inner| emit.call(inner, Primitive.packed_several) } : emit.call(mapped, false)
        end
      end
    end
    alias collect_concat flat_map

    def select
      Primitive.lazy_requires_block(:select, block_given?)
      Primitive.lazy_stage(Primitive.running_method_name, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) { |element, packed| emit.call(element, packed) if yield element }
      end
    end
    alias filter select
    alias find_all select

    def reject
      Primitive.lazy_requires_block(:reject, block_given?)
      Primitive.lazy_stage(:reject, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) { |element, packed| emit.call(element, packed) unless yield element }
      end
    end

    def filter_map
      Primitive.lazy_requires_block(:filter_map, block_given?)
      Primitive.lazy_stage(:filter_map, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) do |element, packed|
          mapped = packed ? yield(*element) : yield(element)
          emit.call(mapped, false) if mapped
        end
      end
    end

    def grep(pattern, &block) = Primitive.lazy_matches(:grep, pattern, true, false, &block)
    def grep_v(pattern, &block) = Primitive.lazy_matches(:grep_v, pattern, false, true, &block)

    Primitive.adopt def lazy_matches(name, pattern, keeps_matches, keeps_others)
      Primitive.lazy_stage(name, [pattern], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) do |element, packed|
          next unless pattern === element ? keeps_matches : keeps_others

          block_given? ? emit.call(yield(element), false) : emit.call(element, packed)
        end
      end
    end

    def compact
      Primitive.lazy_stage(:compact, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) { |element, packed| emit.call(element, packed) unless Primitive.identical(element, nil) }
      end
    end

    def uniq
      Primitive.lazy_stage(:uniq, [], nil) do |arguments, emit|
        seen = {}
        Primitive.lazy_draw(arguments) do |element, packed|
          emit.call(element, packed) if Primitive.hash_insert(seen, block_given? ? yield(element) : element)
        end
      end
    end

    def take(count)
      length = Primitive.to_long(count)
      Primitive.raise ArgumentError, "attempt to take negative size" if length < 0
      Primitive.lazy_stage(:take, [length], proc { (known = size) && [known, length].min }) do |arguments, emit|
        next if (left = length) == 0

        Primitive.lazy_draw(arguments) do |element, packed|
          emit.call(element, packed)
          break if (left -= 1) == 0
        end
      end
    end

    def take_while
      Primitive.lazy_requires_block(:take_while, block_given?)
      Primitive.lazy_stage(:take_while, [], nil) do |arguments, emit|
        Primitive.lazy_draw(arguments) do |element, packed|
          break unless packed ? yield(*element) : yield(element)

          emit.call(element, packed)
        end
      end
    end

    def drop(count)
      length = Primitive.to_long(count)
      Primitive.raise ArgumentError, "attempt to drop negative size" if length < 0
      Primitive.lazy_stage(:drop, [count], proc { (known = size) && [known - length, 0].max }) do |arguments, emit|
        left = length
        Primitive.lazy_draw(arguments) { |element, packed| left > 0 ? left -= 1 : emit.call(element, packed) }
      end
    end

    def drop_while
      Primitive.lazy_requires_block(:drop_while, block_given?)
      Primitive.lazy_stage(:drop_while, [], nil) do |arguments, emit|
        dropping = true
        Primitive.lazy_draw(arguments) do |element, packed|
          emit.call(element, packed) unless dropping &&= packed ? yield(*element) : yield(element)
        end
      end
    end

    def zip(*others)
      return super if block_given?

      arrays = others.map { |other| Primitive.try_to_ary(other) || break }
      others.each { |other| Primitive.check_enumerable(other) } unless arrays
      Primitive.lazy_stage(:zip, others, proc { size }) do |arguments, emit|
        sources = arrays || others.map(&:to_enum)
        index = -1
        Primitive.lazy_draw(arguments) { |element, _packed| emit.call(Primitive.zip_row(element, sources, index += 1), false) }
      end
    end

    def with_index(offset = 0)
      Primitive.lazy_stage(:with_index, [offset], proc { size }) do |arguments, emit|
        index = (offset.nil? ? 0 : Primitive.to_int(offset)) - 1
        Primitive.lazy_draw(arguments) do |element, _packed|
          next emit.call([element, index += 1], true) unless block_given?

          yield element, index += 1
          emit.call(element, false)
        end
      end
    end

    def each_with_index(*, &block) = with_index(0, &block)

    def chunk(...) = super.lazy
    def chunk_while(...) = super.lazy
    def slice_after(...) = super.lazy
    def slice_before(...) = super.lazy
    def slice_when(...) = super.lazy

    def lazy = self
    alias force to_a

    def eager
      enumerator = Primitive.plain_to_enum(:each)
      Primitive.set_field(enumerator, :size, :size_of_receiver)
      enumerator
    end

    # A method that Lazy overrides would only make another Lazy, so the eager one of that name is run instead.
    def to_enum(name = :each, *arguments, **keywords, &size)
      name = Primitive.to_symbol(name)
      lazy = Primitive.lazy_to_enum(name, *arguments, **keywords, &size)
      eager_name = :"_enumerable_#{name}"
      return lazy unless Lazy.private_method_defined?(eager_name)

      Primitive.set_field(lazy, :method, eager_name)
      Primitive.shown_as(lazy, name, Primitive.get_field(lazy, :arguments))
    end
    alias enum_for to_enum
  end
end
