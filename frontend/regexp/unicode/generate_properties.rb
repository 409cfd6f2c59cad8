# frozen_string_literal: true

# Prints properties.inc, given the folder that https://www.unicode.org/Public/17.0.0/ucd/UCD.zip unpacks to:
#
#   ruby frontend/regexp/unicode/generate_properties.rb FOLDER > frontend/regexp/unicode/properties.inc
require_relative "../../../support/unicode/database"

DATABASE = Database.from_command_line

def prefixed(prefix, sets) = sets.transform_keys { |name| prefix + name }
def with_remainder(name, sets) = sets.merge(name => DATABASE.complement(*sets.values))

def with_aliases(sets, synonyms)
  sets.flat_map { |name, set| (synonyms.find { |names| names.include?(name) } || [name]).product([set]) }.to_h
end

def value_aliases(property) = DATABASE.rows("PropertyValueAliases").filter_map { |owner, *names| names if owner == property }

# An age includes those before it.
def ages
  added = DATABASE.sets("DerivedAge")
  added.to_h { |age, _| [age, DATABASE.union(*added.select { |other, _| other.to_f <= age.to_f }.values)] }
end

def properties
  [
    { "Any" => Database::EVERYTHING, "Assigned" => DATABASE.complement(DATABASE.categories["Cn"]) },
    with_aliases(DATABASE.categories, value_aliases("gc")),
    with_aliases(with_remainder("Unknown", DATABASE.sets("Scripts")), value_aliases("sc")),
    with_aliases(DATABASE.binary_properties, DATABASE.rows("PropertyAliases")),
    DATABASE.posix_classes,
    prefixed("Age=", ages),
    prefixed("In", with_remainder("No_Block", DATABASE.sets("Blocks"))),
    prefixed("Grapheme_Cluster_Break=", DATABASE.grapheme_breaks),
    prefixed("InCB=", DATABASE.conjunct_breaks)
  ].reduce(:merge).transform_keys { |name| name.downcase.delete(" _-") }
end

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
entries = properties.sort.map do |name, set|
  boundaries = set.flat_map { |range| [range.begin, range.end + 1] }
  "{\"#{name}\",#{offsets[boundaries]},#{boundaries.size}}"
end

puts "// Made by generate_properties.rb from the Unicode Character Database #{DATABASE.version}."
puts "// Data copyright Unicode, Inc., under the Unicode License: https://www.unicode.org/license.txt"
print_table "Entry entries", entries
print_table("int32_t boundary_steps", [0, *pool].each_cons(2).map { |previous, code| code - previous })
