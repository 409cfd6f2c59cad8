# frozen_string_literal: true

module Enumerable
  def to_set(*arguments, &block)
    return Set.new(self, &block) if arguments.empty?

    Kernel.warn("passing arguments to Enumerable#to_set is deprecated", uplevel: 0)
    arguments.shift.new(self, *arguments, &block)
  end
end

class Set
  class << self
    private

    # A direct subclass gets the library's layer, in which methods go through `add`, `each` and the like.
    def inherited(subclass)
      super
      return unless Primitive.identical(self, Set) && Primitive.set_loads_compatibility

      subclass.include(SubclassCompatible)
      subclass.extend(SubclassCompatible::ClassMethods)
    end
  end

  # A build without the standard library has only the core's own Set.
  Primitive.adopt def set_loads_compatibility
    require "set/subclass_compatible"
    true
  rescue LoadError
    false
  end

  def initialize(source = nil)
    Primitive.check_frozen(self)
    return self if source.nil?

    if block_given?
      Primitive.set_each_in(source) { |element| Primitive.set_add(self, yield(element)) }
    else
      Primitive.set_merge(source)
    end
    self
  end

  Primitive.adopt def set_each_in(source, &block)
    return source.each(&block) if Primitive.is_plain_array(source) || Primitive.is_a(source, Set)

    Primitive.send(source, Primitive.set_iterator_of(source), &block)
  end

  Primitive.adopt def set_iterator_of(source)
    return :each_entry if Primitive.responds_to(source, :each_entry)

    Primitive.responds_to(source, :each) ? :each : Primitive.raise(ArgumentError, "value must be enumerable")
  end

  Primitive.adopt def set_merge(source)
    Primitive.set_add_all(source) || Primitive.set_each_in(source) { |element| Primitive.set_add(self, element) }
  end

  Primitive.adopt def set_each(&block)
    Primitive.hash_each_part(Primitive.set_table(self), 0, &block)
    self
  end

  def each(&block) = block_given? ? Primitive.set_each(&block) : Primitive.sized_enumerator

  def to_set(*arguments, &block)
    instance_of?(Set) && arguments.empty? && !block_given? ? self : super
  end

  def merge(*sources, **nil)
    Primitive.check_frozen(self)
    Primitive.raise "cannot add to set during iteration" if Primitive.hash_is_iterating(Primitive.set_table(self))
    sources.each { |source| Primitive.set_merge(source) }
    self
  end

  def subtract(source)
    Primitive.check_frozen(self)
    Primitive.set_each_in(source) { |element| Primitive.set_remove(element) } unless Primitive.set_remove_all(source)
    self
  end

  def replace(source)
    Primitive.check_frozen(self)
    return Primitive.set_replace(source) if Primitive.is_a(source, Set)

    Primitive.set_iterator_of(source)
    Primitive.set_replace(Primitive.set_empty_like)
    Primitive.set_merge(source)
    self
  end

  def |(other) = dup.merge(other)
  alias + |
  alias union |

  def -(other) = dup.subtract(other)
  alias difference -

  def &(other)
    return Primitive.set_common_with(other) if Primitive.is_a(other, Set)

    result = Primitive.allocate(Primitive.class_of(self))
    Primitive.set_each_in(other) { |element| Primitive.set_add(result, element) if Primitive.set_includes(element) }
    result
  end
  alias intersection &

  def ^(other)
    result = dup
    (Primitive.is_a(other, Set) ? other : Set[].merge(other)).each { |element| result.delete?(element) || result.add(element) }
    result
  end

  def keep_if(&block) = block_given? ? Primitive.set_filter(true, false, &block) || self : Primitive.sized_enumerator
  def delete_if(&block) = block_given? ? Primitive.set_filter(false, true, &block) || self : Primitive.sized_enumerator
  def select!(&block) = block_given? ? Primitive.set_filter(true, false, &block) : Primitive.sized_enumerator
  def reject!(&block) = block_given? ? Primitive.set_filter(false, true, &block) : Primitive.sized_enumerator
  alias filter! select!

  # Nil if it removes nothing.
  Primitive.adopt def set_filter(keeps_truthy, keeps_falsy)
    Primitive.check_frozen(self)
    table = Primitive.set_table(self)
    before = table.size
    Primitive.hash_filter(table, keeps_truthy, keeps_falsy) { |element, _present| yield element }
    self if table.size != before
  end

  def collect!
    return Primitive.sized_enumerator unless block_given?

    Primitive.check_frozen(self)
    mapped = Primitive.allocate(Set)
    Primitive.set_each { |element| Primitive.set_add(mapped, yield(element)) }
    Primitive.set_replace(mapped)
  end
  alias map! collect!

  def flatten = Primitive.set_flatten_into(Primitive.allocate(Primitive.class_of(self)), self, [])
  def flatten! = (Primitive.set_replace(flatten) if any?(Set))

  Primitive.adopt def set_flatten_into(result, set, outer)
    Primitive.raise ArgumentError, "tried to flatten recursive Set" if outer.any? { |seen| Primitive.identical(seen, set) }
    outer.push(set)
    set.each { |element| Primitive.is_a(element, Set) ? Primitive.set_flatten_into(result, element, outer) : Primitive.set_add(result, element) }
    outer.pop
    result
  end

  def classify
    return Primitive.sized_enumerator unless block_given?

    classes = {}
    Primitive.set_each { |element| Primitive.set_add(classes[yield(element)] ||= Primitive.allocate(Primitive.class_of(self)), element) }
    classes
  end

  def divide(&block)
    return Primitive.sized_enumerator unless block_given?
    return Set.new(classify(&block).values) unless Primitive.block_arity(&block) == 2

    # Two elements belong together if the block holds for them in both orders.
    elements = to_a
    labels = elements.each_index.to_a
    labels.combination(2) do |first, second|
      next unless yield(elements[first], elements[second]) && yield(elements[second], elements[first])

      kept, merged = labels.values_at(first, second)
      labels.map! { |label| label == merged ? kept : label } unless kept == merged
    end
    Set.new(elements.group_by.with_index { |_element, index| labels[index] }.values) { |group| Primitive.class_of(self).new(group) }
  end
end
