# frozen_string_literal: true

# Takes an inventory of the Ruby that runs this file and of a target, and prints where they differ.
require "optparse"
require "rbconfig"
require_relative "extensions"

CRUBY_INTERNALS = /\A(RubyVM|Ruby::Box::|Module#with_jit)/

# Each fact's subject (`Array#first`, `File::SEPARATOR`), mapped to what is true of it.
#: (Array[String], Array[String]) -> Hash[String, String]
def inventory(ruby, arguments)
  output = IO.popen([*ruby, File.join(__dir__, "inventory.rb"), *arguments], &:read)
  abort "#{ruby.first} could not take the inventory" unless $?.success?
  output.lines(chomp: true).to_h { |line| line.split("\t", 2) }
end

# A built-in method with optional parameters has an arity of -1, also where CRuby's is written in Ruby and tells more.
#: (String, String) -> bool
def agree?(expected, actual) = expected == actual || expected.sub(/arity -\d+/, "arity -1") == actual

# Prints the differences and a summary. Returns whether there were none.
#: (String, Array[String], ?Array[String], target: String, ?extra: bool) -> bool
def compare(title, libraries, names = [], target:, extra: false)
  arguments = [libraries.join(","), *names]
  # RubyGems and did_you_mean add to the core, so the reference loads them only to find a library.
  expected = inventory([RbConfig.ruby, *("--disable-gems" if libraries.empty?)], arguments)
  actual = inventory([target], arguments)

  missing = (expected.keys - actual.keys).grep_v(CRUBY_INTERNALS)
  absent_modules = missing.select { |subject| expected[subject].start_with?("class", "module") }
  missing.reject! { |subject| absent_modules.any? { |name| subject.match?(/\A#{name}[#.: ]/) } }
  left_out, missing = missing.partition { |subject| PARTS_LEFT_OUT.include?(subject) }
  differing = (expected.keys & actual.keys).reject { |subject| agree?(expected[subject], actual[subject]) }

  left_out.each { |subject| puts "left out #{subject} (#{expected[subject]})" }
  missing.each { |subject| puts "missing  #{subject} (#{expected[subject]})" }
  differing.each { |subject| puts "differs  #{subject}: #{actual[subject]}; CRuby: #{expected[subject]}" }
  (actual.keys - expected.keys).each { |subject| puts "extra    #{subject} (#{actual[subject]})" } if extra
  puts "#{title}#{expected.size} compared, #{missing.size} missing, #{differing.size} different"
  expected.any? && missing.empty? && differing.empty?
end

options = { require: [] }
parser = OptionParser.new(<<~USAGE)
  Usage: bin/compare-methods [-r LIBRARY]... [MODULE]...
         bin/compare-methods --extensions

  Compares the named modules and those nested in them. With no name, compares all that the libraries add, or the core.

USAGE
parser.on("-r", "--require LIBRARY", "Load a library first") { |library| options[:require] + [library] }
parser.on("--extensions", "Compare every extension, each in a process of its own")
parser.on("--target RUBY", "The Ruby to check (default: build/bin/carmine)")
parser.on("--extra", "Also list what only the target has")
names = parser.parse(ARGV, into: options)

subjects = options[:extensions] ? EXTENSIONS.transform_keys { |name| "#{name}: " } : { "" => [options[:require], names] }
exit subjects.map { |title, subject| compare(title, *subject, **options.slice(:target, :extra)) }.all?
