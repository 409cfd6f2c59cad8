# frozen_string_literal: true

# Usage: write_seeds.rb source|precompiled FOLDER
require "fileutils"
require "rbconfig"
require_relative "../frontend/syntax_examples"

target, folder = ARGV
paragraphs = Dir.glob("../../{core,test}/**/*.rb", base: __dir__).flat_map { |path| File.read(File.join(__dir__, path)).split("\n\n") }
seeds = SyntaxExamples::VALID + SyntaxExamples::INVALID + paragraphs.select { |text| text.size < 400 }.sample(500, random: Random.new(1))
FileUtils.mkdir_p(folder)
seeds.each_with_index { |text, index| File.write(File.join(folder, "#{index}.rb"), text) }
if target == "precompiled"
  system(RbConfig.ruby, "--precompile", folder, err: File::NULL) # The invalid ones are passed over.
  FileUtils.rm(Dir.glob("*.rb", base: folder).map { |name| File.join(folder, name) })
end
