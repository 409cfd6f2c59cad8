# frozen_string_literal: true

# The blocks given to `each` return nil, since `each` can see that and must not get hold of a half-built result.
module Enumerable
  def to_a(*arguments, **keywords) = Primitive.elements(*arguments, **keywords)
  alias entries to_a

  Primitive.adopt def elements(*arguments, **keywords)
    return Primitive.array_copy(self) if Primitive.is_plain_array(self) && arguments.empty? && keywords.empty?

    result = []
    each(*arguments, **keywords) { |element| Primitive.array_append(result, element); nil }
    result
  end

  def map(&block)
    return Primitive.sized_enumerator unless block_given?

    # `each` can see its block's arity, and a Hash's yields two values if that is 2 or more.
    result = []
    if Primitive.takes_pair(&block)
      each { |first, second| Primitive.array_append(result, yield(first, second)); nil }
    elsif Primitive.requires_several(&block)
      each(&Primitive.with_arity(Primitive.block_arity(&block)) { |element| Primitive.array_append(result, Primitive.yield_unpacked(element)); nil })
    else
      each { |element| Primitive.array_append(result, Primitive.yield_unpacked(element)); nil }
    end
    result
  end
  alias collect map

  def flat_map
    return Primitive.sized_enumerator unless block_given?

    result = []
    each { |element| Primitive.array_append_flattened(result, Primitive.yield_unpacked(element)) }
    result
  end
  alias collect_concat flat_map

  def select(&block)
    return Primitive.sized_enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    result = []
    each { |element| Primitive.array_append(result, element) if spreading ? Primitive.call_unpacking(spreading, element) : yield(element); nil }
    result
  end
  alias filter select
  alias find_all select

  def reject(&block)
    return Primitive.sized_enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    result = []
    each { |element| Primitive.array_append(result, element) unless spreading ? Primitive.call_unpacking(spreading, element) : yield(element); nil }
    result
  end

  def filter_map
    return Primitive.sized_enumerator unless block_given?

    result = []
    each do |element|
      mapped = Primitive.yield_unpacked(element)
      Primitive.array_append(result, mapped) if mapped
      nil
    end
    result
  end

  def compact = Primitive.elements.compact

  def grep(pattern, &block) = Primitive.select_matches(pattern, true, false, &block)
  def grep_v(pattern, &block) = Primitive.select_matches(pattern, false, true, &block)

  # Without a block, a Regexp leaves `$~` alone.
  Primitive.adopt def select_matches(pattern, keeps_matches, keeps_others, &block)
    is_quiet = !block_given? && Primitive.is_a(pattern, Regexp) && Primitive.is_built_in(pattern, :===)
    spreading = Primitive.spreading_lambda(&block)
    result = []
    each do |element|
      matches = is_quiet ? Primitive.regexp_accepts_quietly(pattern, element) : pattern === element
      next unless matches ? keeps_matches : keeps_others

      element = spreading ? Primitive.call_unpacking(spreading, element) : yield(element) if block_given?
      Primitive.array_append(result, element)
      nil
    end
    result
  end

  def take_while
    return Primitive.enumerator unless block_given?

    result = []
    each do |element|
      break unless Primitive.yield_unpacked(element)

      Primitive.array_append(result, element)
      nil
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    Primitive.raise ArgumentError, "attempt to drop negative size" if count < 0
    result = []
    each { |element| count > 0 ? count -= 1 : Primitive.array_append(result, element); nil }
    result
  end

  def drop_while(&block)
    return Primitive.enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    result = []
    dropping = true
    each do |element|
      dropping &&= spreading ? Primitive.call_unpacking(spreading, element) : yield(element)
      Primitive.array_append(result, element) unless dropping
      nil
    end
    result
  end

  def uniq
    seen = {}
    result = []
    each do |element|
      Primitive.array_append(result, element) if Primitive.hash_insert(seen, block_given? ? Primitive.yield_unpacked(element) : element)
      nil
    end
    result
  end

  def partition(&block)
    return Primitive.sized_enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    accepted = []
    rejected = []
    each do |element|
      verdict = spreading ? Primitive.call_unpacking(spreading, element) : yield(element)
      Primitive.array_append(verdict ? accepted : rejected, element)
      nil
    end
    [accepted, rejected]
  end

  def group_by(&block)
    return Primitive.sized_enumerator unless block_given?

    spreading = Primitive.spreading_lambda(&block)
    groups = {}
    each { |element| Primitive.hash_add_to_group(groups, spreading ? Primitive.call_unpacking(spreading, element) : yield(element), element) }
    groups
  end

  def tally(counts = {})
    counts = Primitive.to_hash(counts)
    Primitive.check_frozen(counts)
    return Primitive.hash_count_elements(counts, self) if Primitive.is_plain_array(self)

    each { |element| Primitive.hash_count(counts, element) }
    counts
  end

  def to_h(*arguments)
    result = {}
    each(*arguments) { |element| Primitive.hash_store_pair(result, block_given? ? Primitive.yield_unpacked(element) : element) }
    result
  end

  def zip(*others, &block)
    sources = Primitive.zip_sources(others)
    result = [] unless block_given?
    spreading = Primitive.spreading_lambda(&block)
    index = -1
    each do |element|
      row = Primitive.zip_row(element, sources, index += 1)
      if result
        Primitive.array_append(result, row)
      else
        spreading ? Primitive.call_spreading(spreading, row) : yield(others.empty? ? element : row)
      end
      nil
    end
    result
  end

  # Arrays if all can be converted, and enumerators otherwise.
  Primitive.adopt def zip_sources(others)
    arrays = others.map { |other| Primitive.try_to_ary(other) || break }
    arrays || others.each { |other| Primitive.check_enumerable(other) }.map { |other| other.to_enum(:each) }
  end

  Primitive.adopt def zip_row(element, sources, index)
    row = [element]
    sources.each_index do |place|
      source = sources[place]
      Primitive.array_append(row, Primitive.is_a(source, Array) ? source.at(index) : source&.next)
    rescue StopIteration
      Primitive.array_append(row, sources[place] = nil)
    end
    row
  end
end
