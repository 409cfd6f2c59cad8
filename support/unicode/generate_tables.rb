# frozen_string_literal: true

# Prints tables.inc, given the folder that https://www.unicode.org/Public/17.0.0/ucd/UCD.zip unpacks to:
#
#   ruby support/unicode/generate_tables.rb FOLDER > support/unicode/tables.inc
require_relative "database"
require_relative "printing"

Character = Struct.new(:name, :category, :decomposition, :upper, :lower, :title)
SpecialCasing = Struct.new(:lower, :title, :upper, :condition)

DATABASE = Database.from_command_line
CHARACTERS = DATABASE.rows("UnicodeData").to_h { |row| [row[0].hex, Character.new(*row.values_at(1, 2, 5, 12, 13, 14))] }.freeze
SPECIAL_CASING = DATABASE.rows("SpecialCasing").map { |code, *rest| [code.hex, SpecialCasing.new(*rest)] }.reject { _2.condition }.to_h.freeze
FOLDINGS = DATABASE.rows("CaseFolding").filter_map { |code, status, codes| [code.hex, codes] if %w[C F].include?(status) }.to_h.freeze

def expansion(code, codes) = [hex(code), "{{#{codes.map { |each| hex(each) }.join(",")}}}"]

def print_property(name, set) = print_table("CodeSpan", name, set.map { |range| [hex(range.begin), hex(range.end)] })

def runs_of(pairs)
  pairs.each_with_object([]) do |(code, target), runs|
    first, last, stride, delta = runs.last
    if delta == target - code && code - last <= 2 && (first == last || code - last == stride)
      runs[-1] = [first, code, code - last, delta]
    else
      runs << [code, code, 1, target - code]
    end
  end
end

def codes_in(field) = field&.scan(/\b\h{4,}\b/)&.map(&:hex)&.then { |codes| codes unless codes.empty? }
def mapped(code, kind) = codes_in(SPECIAL_CASING.dig(code, kind) || CHARACTERS.dig(code, kind)) || [code]
def same(code) = [code]
def upper(code) = mapped(code, "upper")
def lower(code) = mapped(code, "lower")
def fold(code) = codes_in(FOLDINGS[code]) || [code]
def opposite(code) = lower(code) == [code] ? upper(code) : lower(code)

# Georgian's capitals are only for text that is all capitals, so Ruby starts a word with the small letter.
def title(code) = CHARACTERS[code].name.start_with?("GEORGIAN MTAVRULI") ? lower(code) : mapped(code, "title")

# A title-case letter is two letters in one, and Ruby swaps each.
def swap(code)
  return opposite(code) unless CHARACTERS[code].category == "Lt"

  codes_in(CHARACTERS[code].decomposition).flat_map { |part| opposite(part) }
end

# The characters that fold alike form a ring.
RINGS = CHARACTERS.keys.group_by { |code| fold(code) }.values.flat_map { |ring| ring.zip(ring.rotate) }.to_h.freeze
def next_in_ring(code) = [RINGS[code]]

# Lists only the characters for which `mapping` differs from `usual`.
def print_mapping(mapping, usual)
  changes = CHARACTERS.keys.map { |code| [code, send(mapping, code)] }.reject { |code, codes| codes == send(usual, code) }
  single, several = changes.partition { |_, codes| codes.size == 1 }
  print_table("CaseRun", "#{mapping}_runs", runs_of(single.map(&:flatten)).map { |first, last, *rest| [hex(first), hex(last), *rest] })
  print_table("CaseExpansion", "#{mapping}_expansions", several.map { |each| expansion(*each) })
end

# A character is in the first class that has it.
def grapheme_classes
  breaks = DATABASE.grapheme_breaks
  conjuncts = DATABASE.conjunct_breaks
  {
    CarriageReturn: breaks["CR"], LineFeed: breaks["LF"], Control: breaks["Control"], Joiner: breaks["ZWJ"],
    Linker: conjuncts["Linker"], ConjunctExtend: conjuncts["Extend"], Extend: breaks["Extend"],
    Regional: breaks["Regional_Indicator"], Prepend: breaks["Prepend"], SpacingMark: breaks["SpacingMark"], Leading: breaks["L"],
    Vowel: breaks["V"], Trailing: breaks["T"], Syllable: breaks["LV"] + breaks["LVT"],
    Pictograph: DATABASE.binary_properties["Extended_Pictographic"], Consonant: conjuncts["Consonant"]
  }
end

def print_grapheme_classes
  classes = grapheme_classes.flat_map { |name, set| set.flat_map(&:to_a).product([name]) }.uniq(&:first).sort
  runs = classes.slice_when { |(code, name), following| following != [code + 1, name] }
  print_table("GraphemeSpan", "grapheme_classes", runs.map { |run| [hex(run.first[0]), hex(run.last[0]), run.first[1]] })
end

puts "// Made by generate_tables.rb. The data is the Unicode Character Database #{DATABASE.version},"
puts "// copyright Unicode, Inc., under the Unicode License (https://www.unicode.org/license.txt)."
puts "constexpr std::string_view database_version = \"#{DATABASE.version}\";"
{ printable: "Print", alphabetic: "Alpha", digits: "Digit" }.each { |table, name| print_property(table, DATABASE.posix_classes[name]) }
{ upper: :same, lower: :same, title: :upper, fold: :lower, swap: :opposite }.each { |mapping, usual| print_mapping(mapping, usual) }
print_mapping(:next_in_ring, :same)
print_table("CaseExpansion", "all_long_foldings", FOLDINGS.keys.map { |code| [code, fold(code)] }.reject { |_, codes| codes.one? }.map { |each| expansion(*each) })
print_grapheme_classes
