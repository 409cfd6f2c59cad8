# frozen_string_literal: true

# Prints tables.inc from the Unicode Character Database as a Ruby of the version that we follow knows it:
#
#   ruby support/unicode/generate_tables.rb > support/unicode/tables.inc
require "rbconfig"

CHARACTERS = [*0..0xd7ff, *0xe000..0x10ffff].map { |code| code.chr("UTF-8") }.freeze

def hex(number) = format("%#x", number)

def print_table(type, name, rows)
  return if rows.empty?

  puts "constexpr #{type} #{name}[] = {"
  puts(rows.map { |row| "{#{row.join(",")}}," }.join(" ").scan(/\S.{0,117}(?= |\z)/).map { |line| "  #{line}" })
  puts "};"
end

def print_property(name, pattern)
  runs = CHARACTERS.grep(pattern).map(&:ord).slice_when { |code, following| following != code + 1 }
  print_table("CodeSpan", name, runs.map { |run| [hex(run.first), hex(run.last)] })
end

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

# Lists only the characters for which `mapping` differs from `usual`.
def print_mapping(name, mapping, usual)
  changes = CHARACTERS.filter_map { |each| [each.ord, mapping.call(each).codepoints] if mapping.call(each) != usual.call(each) }
  single, several = changes.partition { |_, codes| codes.size == 1 }
  print_table("CaseRun", "#{name}_runs", runs_of(single.map(&:flatten)).map { |first, last, *rest| [hex(first), hex(last), *rest] })
  print_table("CaseExpansion", "#{name}_expansions", several.map { |code, codes| [hex(code), "{#{codes.map { |each| hex(each) }.join(",")}}"] })
end

# A character is in the first class whose properties it has one of.
GRAPHEME_CLASSES = {
  CarriageReturn: "GCB=CR", LineFeed: "GCB=LF", Control: "GCB=Control", Joiner: "GCB=ZWJ", Linker: "InCB=Linker",
  ConjunctExtend: "InCB=Extend", Extend: "GCB=Extend", Regional: "GCB=Regional_Indicator", Prepend: "GCB=Prepend",
  SpacingMark: "GCB=SpacingMark", Leading: "GCB=L", Vowel: "GCB=V", Trailing: "GCB=T", Syllable: "GCB=LV GCB=LVT",
  Pictograph: "Extended_Pictographic", Consonant: "InCB=Consonant"
}.transform_values do |properties|
  Regexp.new(properties.gsub("GCB", "Grapheme_Cluster_Break").split.map { |name| "\\p{#{name}}" }.join("|"), Regexp::FIXEDENCODING)
end

def print_grapheme_classes
  classes = CHARACTERS.filter_map { |each| GRAPHEME_CLASSES.find { |_, pattern| pattern.match?(each) }&.then { |name, _| [each.ord, name] } }
  runs = classes.slice_when { |(code, name), following| following != [code + 1, name] }
  print_table("GraphemeSpan", "grapheme_classes", runs.map { |run| [hex(run.first[0]), hex(run.last[0]), run.first[1]] })
end

puts "// Made by generate_tables.rb. The data is the Unicode Character Database #{RbConfig::CONFIG["UNICODE_VERSION"]},"
puts "// copyright Unicode, Inc., under the Unicode License (https://www.unicode.org/license.txt)."
puts "constexpr std::string_view database_version = \"#{RbConfig::CONFIG["UNICODE_VERSION"]}\";"
print_property "printable", /[[:print:]]/
print_property "alphabetic", /[[:alpha:]]/
print_property "digits", /[[:digit:]]/
print_mapping "upper", :upcase.to_proc, :itself.to_proc
print_mapping "lower", :downcase.to_proc, :itself.to_proc
print_mapping "title", :capitalize.to_proc, :upcase.to_proc
print_mapping "fold", ->(each) { each.downcase(:fold) }, :downcase.to_proc
print_mapping "swap", :swapcase.to_proc, ->(each) { each.downcase == each ? each.upcase : each.downcase }
print_grapheme_classes
