# frozen_string_literal: true

module ObjectSpace
  module_function def each_object(kind = nil, &block)
    return to_enum(:each_object, kind) unless block

    Primitive.living_objects(kind).each(&block).size
  end

  class WeakMap
    def keys = Primitive.weak_map_pairs.map(&:first)
    def values = Primitive.weak_map_pairs.map(&:last)
    def size = Primitive.weak_map_pairs.size
    alias length size

    def each
      Primitive.weak_map_pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _| yield key }
    def each_value = each { |_, value| yield value }

    def delete(key)
      return (yield key if block_given?) unless key?(key)

      value = self[key]
      Primitive.weak_map_erase(key)
      value
    end

    def inspect
      entries = Primitive.weak_map_pairs.map { |pair| pair.map { |side| Primitive.responds_to(side, :inspect) ? side.inspect : Primitive.default_to_s(side) }.join(" => ") }
      "#{Primitive.default_to_s(self).chop}#{': ' unless entries.empty?}#{entries.join(', ')}>"
    end
  end

  # Its keys' hash codes lead to lists of [weak key, value].
  class WeakKeyMap
    def [](key) = entry_for(key)&.last
    def key?(key) = !entry_for(key).nil?
    def getkey(key) = (entry = entry_for(key)) && Primitive.weak_target(entry.first)
    def inspect = "#{Primitive.default_to_s(self).chop} size=#{prune.sum { |_, entries| entries.size }}>"

    def []=(key, value)
      case key
      when nil, true, false, Integer, Float, Symbol then Primitive.raise ArgumentError, "WeakKeyMap keys must be garbage collectable"
      end
      entry = entry_for(key)
      if entry
        entry[1] = value
      else
        prune if buckets.size >= (@prune_at || 64)
        (buckets[Primitive.send(key, :hash)] ||= []) << [Primitive.refer_weakly(key), value]
      end
    end

    def delete(key)
      entry = entry_for(key) or return (yield key if block_given?)
      buckets[Primitive.send(key, :hash)].delete_if { |each| each.equal?(entry) }
      entry.last
    end

    def clear
      buckets.clear
      self
    end

    private

    def buckets = @buckets ||= {}
    def entry_for(key) = buckets[Primitive.send(key, :hash)]&.find { |reference, _| (known = Primitive.weak_target(reference)) && Primitive.eql(key, known) }

    def prune
      buckets.delete_if { |_, entries| entries.keep_if { |reference, _| Primitive.weak_target(reference) }.empty? }
      @prune_at = 2 * buckets.size + 64
      buckets
    end
  end
end
