# frozen_string_literal: true

require "fileutils"
require "open3"
require "tmpdir"

# A C++ project outside the checkout, beside an installation of this build.
class HostProject
  ROOT = File.expand_path("../..", __dir__)
  CACHE = File.read("#{RbConfig::TOPDIR}/CMakeCache.txt")
  CMAKE = CACHE[/^CMAKE_COMMAND:INTERNAL=(.*)/, 1]
  COMPILER = CACHE[/^CMAKE_CXX_COMPILER:\w+=(.*)/, 1]
  # Each is a program and its output.
  EXAMPLES = File.read("#{ROOT}/docs/embedding.md").scan(/^```cpp\n(.*?)^```\n(?:```text\n(.*?)^```)?/m)

  def self.open = Dir.mktmpdir { |folder| yield new(folder) }

  attr_reader :folder, :prefix

  def initialize(folder)
    @folder = folder
    @prefix = "#{folder}/prefix"
    %w[runtime engine].each { |part| run(CMAKE, "--install", RbConfig::TOPDIR, "--component", part, "--prefix", prefix) }
  end

  def write(name, text) = File.write("#{folder}/#{name}", text)

  def describe(lines)
    write("CMakeLists.txt", ["cmake_minimum_required(VERSION 4.4)", "project(host CXX)", *lines, ""].join("\n"))
  end

  # Returns the build folder.
  def configure(*options, source: folder, compiler: COMPILER)
    Dir.mktmpdir("build", folder).tap do |build|
      run(CMAKE, "-S", source, "-B", build, "-DCMAKE_CXX_COMPILER=#{compiler}", "-DCMAKE_PREFIX_PATH=#{prefix}",
          "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wno-missing-field-initializers -Werror", *options)
    end
  end

  def build(...) = configure(...).tap { |build| run(CMAKE, "--build", build, "--parallel", "2") }

  def run(*command)
    output, errors, status = Open3.capture3(*command, chdir: folder)
    status.success? ? output : raise("#{command} failed:\n#{output}#{errors}")
  end
end
