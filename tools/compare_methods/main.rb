# frozen_string_literal: true

# Takes an inventory of the Ruby that runs this file and of a target, and prints where they differ.
require "optparse"
require "rbconfig"

CRUBY_INTERNALS = /\A(RubyVM|Ruby::Box::|Module#with_jit)/

# Each fact's subject (`Array#first`, `File::SEPARATOR`), mapped to what is true of it.
#: (Array[String], Array[String]) -> Hash[String, String]
def inventory(ruby, arguments)
  output = IO.popen([*ruby, File.join(__dir__, "inventory.rb"), *arguments], &:read)
  abort "#{ruby.first} could not take the inventory" unless $?.success?
  output.lines(chomp: true).to_h { |line| line.split("\t", 2) }
end

options = { require: [] }
parser = OptionParser.new(<<~USAGE)
  Usage: bin/compare-methods [-r LIBRARY]... [MODULE]...

  Compares the named modules and those nested in them. With no name, compares all that the libraries add, or the core.

USAGE
parser.on("-r", "--require LIBRARY", "Load a library first") { |library| options[:require] + [library] }
parser.on("--target RUBY", "The Ruby to check (default: build/bin/carmine)")
parser.on("--extra", "Also list what only the target has")
names = parser.parse(ARGV, into: options)

arguments = [options[:require].join(","), *names]
# RubyGems and did_you_mean add to the core, so the reference loads them only to find a library.
expected = inventory([RbConfig.ruby, *("--disable-gems" if options[:require].empty?)], arguments)
actual = inventory([options.fetch(:target)], arguments)

missing = (expected.keys - actual.keys).grep_v(CRUBY_INTERNALS)
absent_modules = missing.select { |subject| expected[subject].start_with?("class", "module") }
missing.reject! { |subject| absent_modules.any? { |name| subject.match?(/\A#{name}[#.: ]/) } }
differing = (expected.keys & actual.keys).reject { |subject| expected[subject] == actual[subject] }

missing.each { |subject| puts "missing  #{subject} (#{expected[subject]})" }
differing.each { |subject| puts "differs  #{subject}: #{actual[subject]}; CRuby: #{expected[subject]}" }
(actual.keys - expected.keys).each { |subject| puts "extra    #{subject} (#{actual[subject]})" } if options[:extra]
puts "#{expected.size} compared, #{missing.size} missing, #{differing.size} different"
exit missing.empty? && differing.empty?
