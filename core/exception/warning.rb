# frozen_string_literal: true

module Warning
  extend self

  def warn(message, category: nil)
    Primitive.raise TypeError, "wrong argument type #{Primitive.type_name(message)} (expected String)" unless Primitive.is_a(message, String)
    $stderr.write(message) if category.nil? || Warning[category]
    nil
  end

  class << self
    def categories = [:deprecated, :experimental, :performance, :strict_unused_block]

    def [](category)
      Primitive.raise TypeError, "wrong argument type #{Primitive.type_name(category)} (expected Symbol)" unless Primitive.is_a(category, Symbol)
      Primitive.raise ArgumentError, "unknown category: #{category}" unless categories.include?(category)
      state = Primitive.get_field(self, category)
      state.nil? ? category == :experimental : state
    end

    def []=(category, state)
      Primitive.set_field(self, category, !!state) if self[category] != !!state
    end
  end
end
