# frozen_string_literal: true

# Prints decompositions.inc, given the folder that https://www.unicode.org/Public/17.0.0/ucd/UCD.zip unpacks to:
#
#   ruby support/unicode/generate_decompositions.rb FOLDER > support/unicode/decompositions.inc
require_relative "database"
require_relative "printing"

DATABASE = Database.from_command_line
CANONICAL = DATABASE.rows("UnicodeData").select { |row| row[5].match?(/\A\h/) }.to_h { |row| [row[0].hex, row[5].split.map(&:hex)] }.freeze
OLD_ENOUGH = DATABASE.sets("DerivedAge").select { |age, _| age.to_f <= 3.2 }.values.flatten.freeze
NEVER_COMPOSED = DATABASE.sets("DerivedNormalizationProps")["Full_Composition_Exclusion"]
# macOS leaves the ranges whole, and Ruby these Greek letters too.
LEFT_WHOLE = [
  0x2000..0x2fff, 0xf900..0xfaff, (0x10000..), 0x390, 0x3b0, *0x1f71.step(0x1f7d, 2), 0x1fbb, 0x1fc9, 0x1fcb, 0x1fdb, 0x1feb, 0x1fee,
  0x1ff9, 0x1ffb
].freeze

def within?(set, code) = set.any? { |member| member === code }
def parts_of(code) = CANONICAL[code]&.flat_map { |part| parts_of(part) } || [code]
def braced(codes) = "{#{codes.map { |code| hex(code) }.join(",")}}"

codes = CANONICAL.keys.select { |code| within?(OLD_ENOUGH, code) && !within?(LEFT_WHOLE, code) }
composed = codes.reject { |code| within?(NEVER_COMPOSED, code) }.sort_by(&CANONICAL)

puts "// Made by generate_decompositions.rb. The data is the Unicode Character Database #{DATABASE.version},"
puts "// copyright Unicode, Inc., under the Unicode License (https://www.unicode.org/license.txt)."
print_table("Decomposition", "decompositions", codes.map { |code| [hex(code), braced(parts_of(code))] })
print_table("Composition", "compositions", composed.map { |code| [braced(CANONICAL[code]), hex(code)] })
