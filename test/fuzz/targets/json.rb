# frozen_string_literal: true

require "json"
require_relative "../target"

SWITCHES = %i[allow_nan allow_trailing_comma allow_control_characters symbolize_names freeze].freeze

def examine(choice, first, second)
  options = SWITCHES.each_with_index.to_h { |name, bit| [name, choice[bit] == 1] }.merge(max_nesting: choice.odd? ? 0 : 100)
  source = "#{first.b}\t#{second.b}".chomp("\t").force_encoding(first.encoding)
  value = unless_refused(JSON::ParserError) { JSON.parse(source, options) }
  text = unless_refused(JSON::GeneratorError, JSON::NestingError) { JSON.generate(value, ascii_only: choice[1] == 1) } or return
  check(JSON.parse(text, options) == value, "what was generated reads as something else")
end
