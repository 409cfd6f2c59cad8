# frozen_string_literal: true

require "date"
require_relative "../target"

ARGUMENTS = [0, -7, 255, 1 << 31, -(1 << 70), 2.675, -1e300, 5e-324, Float::NAN, Rational(-22, 7), :name, nil].freeze
TIMES = [Time.utc(2024, 2, 29, 23, 59, 59.5r), Time.at(-1e17.to_r / 3, in: "-03:30:15"), Date.new(-4712, 1, 1), DateTime.new(10**15, 12, 31, 1, 2, 1/3r, "+09:00")].freeze

# `sprintf` and `strftime`.
def examine(choice, template, text)
  return if asks_for_bulk?(template)

  arguments = [text, *ARGUMENTS].rotate(choice)
  arguments = [{ a: arguments[0], b: arguments[1] }] if choice > 26
  unless_refused(ArgumentError, TypeError, RangeError, KeyError) { format(template, *arguments) }
  unless_refused(ArgumentError, Errno::ERANGE) { TIMES[choice % TIMES.size].strftime(template) }
end
