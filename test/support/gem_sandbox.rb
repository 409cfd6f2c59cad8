# frozen_string_literal: true

require_relative "library"
require "fileutils"
require "open3"
require "rubygems/package"
require "tmpdir"

# A user's home in a fresh folder, for running `gem` and `bundle`. Its only source of gems is an empty folder, so that
# no command asks a host for anything unless a test names one.
class GemSandbox
  attr_reader :folder, :environment

  def self.open(commands = RbConfig::CONFIG["bindir"])
    Dir.mktmpdir("carmine-gems") { |folder| yield new(File.realpath(folder), commands) }
  end

  def initialize(folder, commands)
    @folder = folder
    @environment = { "HOME" => path("home"), "GEM_HOME" => path("gems"), "TMPDIR" => folder, "LC_ALL" => "C.UTF-8",
                     "PATH" => "#{commands}:#{path('gems/bin')}:/usr/bin:/bin" }
    # A `gemhome` in the system's settings would override GEM_HOME.
    write("home/.gitconfig" => "[user]\nname = Test\nemail = test@example.invalid\n", "home/.gemrc" => <<~YAML)
      gemhome:
      :sources:
      - file://#{path('no_gems')}
      :prevent_update_suggestion: true
      install: --no-document
    YAML
  end

  def path(name) = File.join(folder, name)

  def write(files)
    files.each do |name, text|
      FileUtils.mkdir_p(File.dirname(path(name)))
      File.binwrite(path(name), text)
    end
  end

  # These give all that the command wrote.
  def run(*command, **options) = run_expecting(true, command, **options)
  def run_failing(*command, **options) = run_expecting(false, command, **options)

  # Writes the folder of a gem whose library defines `Name::VERSION`, and whose command prints that and its engine.
  def write_gem(name, version = "1.0", files: {}, settings: "")
    files = { "lib/#{name}.rb" => "module #{name.capitalize}; VERSION = '#{version}'; end\n",
              "exe/#{name}" => "require '#{name}'\nputs [#{name.capitalize}::VERSION, RUBY_ENGINE, *ARGV].join(' ')\n" }.merge(files)
    gemspec = <<~RUBY
      Gem::Specification.new("#{name}", "#{version}") do |spec|
        spec.summary = spec.author = "A test"
        spec.files = #{files.keys}
        spec.bindir = "exe"
        spec.executables = ["#{name}"]
        #{settings}
      end
    RUBY
    write(files.merge("#{name}.gemspec" => gemspec).transform_keys { |file| "#{name}-#{version}/#{file}" })
    path("#{name}-#{version}")
  end

  # Gives the path of the `.gem` file.
  def build_gem(name, ...)
    Dir.chdir(write_gem(name, ...)) do |source|
      Gem::Package.build(Gem::Specification.load("#{source}/#{name}.gemspec"), true, false, "#{source}.gem")
    end
  end

  private

  def run_expecting(succeeds, command, chdir: ".", env: {}, input: "")
    program, *arguments = command
    output, status = Open3.capture2e(environment.merge(env), [program, program], *arguments,
                                     chdir: File.expand_path(chdir, folder), unsetenv_others: true, stdin_data: input)
    Testing.check(status.success? == succeeds) { "#{command.join(' ')} ended with #{status}:\n#{output}" }
    output
  end
end

Gem::DefaultUserInteraction.ui = Gem::SilentUI.new
