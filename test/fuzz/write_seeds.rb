# frozen_string_literal: true

# Usage: write_seeds.rb TARGET FOLDER
require "fileutils"
require "rbconfig"
require_relative "seeds"

target, folder = ARGV
FileUtils.mkdir_p(folder)
Seeds.public_send(target).each_with_index { |text, index| File.binwrite(File.join(folder, "#{index}.rb"), text) }
if target == "precompiled"
  system(RbConfig.ruby, "--precompile", folder, err: File::NULL) # The invalid ones are passed over.
  FileUtils.rm(Dir.glob("*.rb", base: folder).map { |name| File.join(folder, name) })
end
