# frozen_string_literal: true

require "rbconfig"

Outcome = Struct.new(:output, :errors, :status)

# Gives the block a fresh folder that holds `files`, as the working directory.
def in_folder_with(files = {})
  folder = File.join(ENV.fetch("TMPDIR", "/tmp"), "carmine-test-#{Process.pid}-#{Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)}")
  Dir.mkdir(folder)
  Dir.chdir(folder) do
    files.each { |name, text| File.binwrite(name, text) }
    yield Dir.pwd
  end
ensure
  system("rm", "-rf", "--", folder, exception: true)
end

# Runs the Ruby that runs this test, in a folder that holds `files`.
def run_ruby(*arguments, files: {}, input: "")
  in_folder_with(files.merge(".input" => input)) do
    system(RbConfig.ruby, *arguments, in: ".input", out: ".output", err: ".errors")
    Outcome.new(File.read(".output"), File.read(".errors"), $?.exitstatus)
  end
end
