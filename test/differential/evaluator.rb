# frozen_string_literal: true

# Usage: RUBY evaluator.rb FILE SKIPPED
#
# Evaluates the lines of FILE after the first SKIPPED, and prints for each a line that tells any two results apart.
Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)
module Marker; end
class Text < String; end
class List < Array; end
class Table < Hash; end

class Plain
  def initialize(**fields) = fields.each { |name, value| instance_variable_set(:"@#{name}", value) }
end

class Delegating < Plain
  def marshal_dump = @content
  def marshal_load(content) = @content = content
end

class Packed < Plain
  def _dump(_depth) = @text
  def self._load(text) = new(text:)
end

def text(bytes, encoding) = bytes.b.force_encoding(encoding)
def changed(receiver) = receiver.dup.then { |copy| [yield(copy), copy] }

def validity(string) = [string.valid_encoding?, string.ascii_only?]
def is_stale(string) = validity(string) != validity(string.bytes.pack("C*").force_encoding(string.encoding))
def describe_string(string) = "#{string.b.dump}:#{string.encoding}#{' broken' unless string.valid_encoding?}#{' stale' if is_stale(string)}"

def describe_contents(value, &)
  case value
  when String then describe_string(value)
  when Array, Struct, Set then "[#{value.to_a.map(&).join(', ')}]"
  when Hash then "{#{value.to_a.map(&).join(', ')}}#{yield value.default if value.default}#{' by identity' if value.compare_by_identity?}"
  when Data then yield value.to_h
  when Range then [value.begin, value.end, value.exclude_end?].map(&).join("..")
  when Regexp then "#{describe_string(value.source)}/#{value.options}/#{value.encoding}"
  when MatchData then "#{yield value.to_a} at #{Array.new(value.size) { |group| value.offset(group) }}"
  when Time then "#{value.to_r} #{value.utc_offset} #{value.zone.inspect} #{value.utc?}"
  when Exception then value.message.b.dump
  end
end

def describe(value, seen = {}.compare_by_identity)
  case value
  when Float then value.nan? ? "NaN" : "#{value} (#{[value].pack('G').unpack1('H*')})"
  when Complex then "Complex(#{describe(value.real)}, #{describe(value.imaginary)})"
  when Symbol then ":#{describe_string(value.name)}"
  when Numeric, Module, Encoding, nil, true, false then value.inspect
  else
    return "(the same #{value.class} as #{seen[value]})" if seen.key?(value)

    seen[value] = seen.size unless value.frozen?
    fields = value.instance_variables.map { |name| " #{name.name.b.dump}=#{describe(value.instance_variable_get(name), seen)}" }
    "#{value.class}#{'+Marker' if value.is_a?(Marker)} #{describe_contents(value) { |part| describe(part, seen) }}#{fields.join}"
  end
end

def outcome_of(source)
  describe(eval(source, TOPLEVEL_BINDING.dup))
rescue StandardError, ScriptError, NoMemoryError, SystemStackError => e
  "raises #{e.class}: #{e.message.b.dump.gsub(/0x\h{16}/, '0x')}"
end

$stdout.sync = true
File.foreach(ARGV[0], chomp: true).with_index { |source, index| puts outcome_of(source) if index >= Integer(ARGV[1]) }
