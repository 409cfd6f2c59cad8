# frozen_string_literal: true

# The text files of the Unicode Character Database. A set of code points is a sorted Array of Ranges that do not touch.
class Database
  EVERYTHING = [0..0x10ffff].freeze
  BINARY_PROPERTY_FILES = %w[PropList DerivedCoreProperties emoji/emoji-data].freeze

  def self.from_command_line = new(ARGV.fetch(0) { abort "Usage: #{$PROGRAM_NAME} UCD_FOLDER" })

  def initialize(folder)
    @folder = folder
    @files = Hash.new { |files, name| files[name] = read(name) }
  end

  def version = "#{sets('DerivedAge').keys.max_by(&:to_f)}.0"
  def rows(file) = @files[file]

  # For each value in a column, the code points that have it.
  def sets(file, column = 1)
    rows(file).group_by { |row| row[column] }.except(nil).transform_values do |group|
      union(group.map { |row| Range.new(*row[0].split("..").values_at(0, -1).map(&:hex)) })
    end
  end

  def union(*sets)
    sets.flatten(1).sort_by(&:begin).each_with_object([]) do |range, merged|
      next merged << range if merged.empty? || range.begin > merged.last.end + 1

      merged[-1] = merged.last.begin..[merged.last.end, range.end].max
    end
  end

  def complement(*sets)
    [-1..-1, *union(*sets), 0x110000..0x110000].each_cons(2).map { |left, right| (left.end + 1)..(right.begin - 1) }.select(&:any?)
  end

  def binary_properties = @binary_properties ||= BINARY_PROPERTY_FILES.map { |file| sets(file) }.reduce(:merge).except("InCB")
  def conjunct_breaks = sets("DerivedCoreProperties", 2)
  def grapheme_breaks = sets("auxiliary/GraphemeBreakProperty")

  # The general categories, and their groups.
  def categories
    @categories ||= sets("extracted/DerivedGeneralCategory").then do |single|
      groups = single.keys.group_by { |name| name[0] }.merge("LC" => %w[Lu Ll Lt])
      single.merge(groups.transform_values { |names| union(*single.values_at(*names)) })
    end
  end

  # As Ruby's documentation of Regexp defines them, after Unicode Technical Standard #18.
  def posix_classes
    alpha, space, upper, lower, hex, joiners =
      binary_properties.values_at("Alphabetic", "White_Space", "Uppercase", "Lowercase", "ASCII_Hex_Digit", "Join_Control")
    digit, punctuation = categories.values_at("Nd", "P")
    graph = complement(space, *categories.values_at("Cc", "Cs", "Cn"))
    {
      "Alpha" => alpha, "Space" => space, "Upper" => upper, "Lower" => lower, "XDigit" => hex, "Digit" => digit,
      "Punct" => punctuation, "Graph" => graph, "Cntrl" => categories["Cc"], "ASCII" => [0..0x7f], "Alnum" => union(alpha, digit),
      "Blank" => union(categories["Zs"], [9..9]), "Print" => union(graph, categories["Zs"]),
      "Word" => union(alpha, digit, joiners, *categories.values_at("M", "Pc")),
      "XPosixPunct" => union(punctuation, "$+<=>^`|~".codepoints.map { |code| code..code })
    }
  end

  private

  def read(name)
    lines = File.foreach(File.join(@folder, "#{name}.txt"), encoding: "UTF-8").map { |line| line[/[^#]*/].strip }
    lines.reject(&:empty?).map { |line| line.split(";").map(&:strip) }
  end
end
