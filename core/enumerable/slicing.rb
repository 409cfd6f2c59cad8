# frozen_string_literal: true

# Enumerators over runs of neighbouring elements.
module Enumerable
  def chunk
    return Primitive.sized_enumerator unless block_given?

    Enumerator.new do |output|
      run = run_key = nil
      each do |element|
        key = yield element
        is_separator = Primitive.identical(key, nil) || Primitive.identical(key, :_separator)
        is_alone = Primitive.identical(key, :_alone)
        if Primitive.is_a(key, Symbol) && !is_separator && !is_alone && key.start_with?("_")
          Primitive.raise "symbols beginning with an underscore are reserved"
        end
        next Primitive.array_append(run, element) if run && !is_separator && !is_alone && Primitive.equal(run_key, key)

        output << [run_key, run] if run
        run = is_separator ? nil : [element]
        run_key = key
      end
      output << [run_key, run] if run
      nil
    end
  end

  def slice_when
    Primitive.raise ArgumentError, "tried to create Proc object without a block" unless block_given?
    Primitive.slices { |previous, element| yield previous, element }
  end

  def chunk_while
    Primitive.raise ArgumentError, "tried to create Proc object without a block" unless block_given?
    Primitive.slices { |previous, element| yield(previous, element) ? false : true }
  end

  # The block says whether a new slice starts between two neighbours.
  Primitive.adopt def slices
    Enumerator.new do |output|
      slice = previous = nil
      each do |element|
        if slice && yield(previous, element)
          output << slice
          slice = nil
        end
        Primitive.array_append(slice ||= [], previous = element)
        nil
      end
      output << slice if slice
      nil
    end
  end

  def slice_before(*pattern)
    Primitive.check_arity(pattern.size, block_given? ? 0 : 1, block_given? ? 0 : 1)
    Enumerator.new do |output|
      slice = nil
      each do |element|
        if (block_given? ? yield(element) : pattern[0] === element) && slice
          output << slice
          slice = nil
        end
        Primitive.array_append(slice ||= [], element)
        nil
      end
      output << slice if slice
      nil
    end
  end

  def slice_after(*pattern)
    Primitive.raise ArgumentError, "both pattern and block are given" if block_given? && !pattern.empty?
    Primitive.check_arity(pattern.size, 1, 1) unless block_given?
    Enumerator.new do |output|
      slice = nil
      each do |element|
        Primitive.array_append(slice ||= [], element)
        next unless block_given? ? yield(element) : pattern[0] === element

        output << slice
        slice = nil
      end
      output << slice if slice
      nil
    end
  end
end
