# frozen_string_literal: true

module OpenSSL
  class Config
    include Enumerable

    class << self
      alias load new

      def parse(text) = allocate.instance_exec { Primitive.openssl_load_configuration(Primitive.is_a(text, IO) ? text.read : text) }
      def parse_config(source) = parse(source).then { |config| config.sections.to_h { |name| [name, config[name]] } }
    end

    def initialize(path = nil) = path ? Primitive.openssl_load_configuration(File.binread(path)) : freeze
    def initialize_copy(original) = Primitive.openssl_load_configuration(original.to_s)
    def to_s = sections.map { |name| "[ #{name} ]\n#{self[name].map { |key, value| "#{key}=#{value}\n" }.join}\n" }.join
    def inspect = "#<#{self.class} sections=#{sections.inspect}>"

    def each
      return to_enum(:each) unless block_given?

      sections.each { |name| self[name].each { |key, value| yield [name, key, value] } }
      self
    end
  end
end
