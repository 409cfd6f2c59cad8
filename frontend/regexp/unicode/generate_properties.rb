# frozen_string_literal: true

# Prints properties.inc from the Unicode Character Database as a Ruby of the version that we follow knows it:
#
#   ruby frontend/regexp/unicode/generate_properties.rb > frontend/regexp/unicode/properties.inc
require "rbconfig"

EVERY_CHARACTER = [*0..0xd7ff, *0xe000..0x10ffff].pack("U*").freeze
NAMES = File.read(File.join(__dir__, "property_names.txt")).split.sort.freeze

# The codes at which a property starts and stops holding, in turn.
def boundaries_of(name) = EVERY_CHARACTER.scan(/\p{#{name}}+/).flat_map { |run| [run.ord, run[-1].ord + 1] }

def print_table(declaration, items)
  puts "constexpr #{declaration}[] = {"
  width = 0
  items.slice_before { |item| (width += item.to_s.size + 1) > 118 && (width = item.to_s.size + 1) }.each do |line|
    puts "  #{line.join(",")},"
  end
  puts "};"
end

pool = []
offsets = Hash.new { |known, boundaries| known[boundaries] = pool.size.tap { pool.concat(boundaries) } }
entries = NAMES.map do |name|
  boundaries = boundaries_of(name)
  "{\"#{name}\",#{offsets[boundaries]},#{boundaries.size}}"
end

puts "// Made by generate_properties.rb from the Unicode Character Database #{RbConfig::CONFIG["UNICODE_VERSION"]}."
puts "// Data copyright Unicode, Inc., under the Unicode License: https://www.unicode.org/license.txt"
print_table "Entry entries", entries
print_table("int32_t boundary_steps", [0, *pool].each_cons(2).map { |previous, code| code - previous })
