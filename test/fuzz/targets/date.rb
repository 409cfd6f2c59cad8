# frozen_string_literal: true

require "date"
require_relative "../target"

STANDARDS = %i[iso8601 rfc3339 xmlschema rfc2822 httpdate jisx0301].freeze

# Each of these calls its namesake with an underscore, and then makes a date of the parts.
def examine(choice, text, template)
  klass = choice.odd? ? Date : DateTime
  unless_refused(ArgumentError, RangeError) { klass.strptime(text, template).inspect }
  unless_refused(ArgumentError, RangeError) { klass.parse(text, choice[1] == 0).inspect }
  STANDARDS.each { |name| unless_refused(ArgumentError, RangeError) { klass.public_send(name, text).inspect } }
  unless_refused(ArgumentError, RangeError) { Time.new(text, precision: choice - 1).inspect }
end
