# frozen_string_literal: true

# Run by the new executable, on the library that cmake/StageLibrary.cmake has staged beside it. It writes the gemspecs
# if the library came from the release archive, drops the gems that cannot work, and writes the commands.

GEM_COMMAND = File.join(RbConfig::CONFIG["bindir"], "gem")
LIBRARY = RbConfig::CONFIG["rubylibdir"]
exit if File.exist?(GEM_COMMAND) || !File.directory?(LIBRARY)

require "rubygems"
require "fileutils"
require "rubygems/installer"
require "rubygems/carmine/extensions"
require "rubygems/carmine/wrappers"

# The unpacked release archive. Its gemspecs are programs that expect to be run in a git checkout.
class Release
  def initialize(folder)
    @folder = folder
    @tree = File.join(folder, "archive", Dir.children(File.join(folder, "archive")).first)
  end

  def write_gemspecs
    FileUtils.mkdir_p(Gem.default_specifications_dir)
    silence_git
    find("{lib,ext}/**/*.gemspec").grep_v(%r{/ext/(-test-|win32)}).each { |path| write_default_gem(path) }
    find("gems/*.gem").each do |path|
      spec = Gem::Package.new(path).spec
      spec.installed_by_version = Gem.rubygems_version
      File.write(File.join(Gem.default_dir, "specifications", spec.spec_name), spec.to_ruby_for_cache)
    end
    FileUtils.rm_rf(@folder)
  end

  private

  def find(pattern) = Dir.glob(pattern, base: @tree).map { |name| File.join(@tree, name) }

  def silence_git
    File.write(File.join(@folder, "git"), "#!/bin/sh\n", perm: 0o755)
    ENV["PATH"] = "#{@folder}:#{ENV.fetch('PATH', '')}"
  end

  # RubyGems says why, if it cannot read one. Its library then works all the same, but has no version.
  def write_default_gem(path)
    spec = Dir.chdir(File.dirname(path)) { Gem::Specification.load(path) } or return
    spec.extra_rdoc_files = spec.test_files = []
    spec.executables = spec.executables.select { |name| copy_executable(spec, name) }
    spec.files = features_of(File.basename(path, ".gemspec"))
    File.write(File.join(Gem.default_specifications_dir, spec.spec_name), spec.to_ruby)
  end

  def copy_executable(spec, name)
    path = find("{libexec,bin}/#{name}").first or return
    folder = File.join(Gem.default_dir, "gems", spec.full_name, spec.bindir)
    FileUtils.mkdir_p(folder)
    FileUtils.install(path, folder, mode: 0o755)
    true
  end

  # Requiring one of these activates the gem. The first stands for an extension, if the gem is just that.
  def features_of(name)
    stem = name.tr("-", "/")
    files = Dir.glob("{#{name},#{stem}}{.rb,/**/*.rb}", base: LIBRARY).uniq.map { |file| "lib/#{file}" }
    find("ext/#{stem}/extconf.rb").empty? ? files : ["lib/#{stem}.so", *files]
  end
end

def gemspecs(folder) = Dir.glob("*.gemspec", base: folder).map { |name| Gem::Specification.load(File.join(folder, name)) }

# RubyGems would complain, on every run, of each gem whose C extension is missing. Returns the gems that are left.
def drop_unusable(specs)
  built_in, dropped = specs.select { |spec| spec.extensions.any? }
                           .partition { |spec| Gem::Carmine::Extensions::BUNDLED[spec.name] == spec.version.to_s }
  built_in.each { |spec| Gem::Carmine::Extensions.mark_as_built(spec) }
  dropped.each do |missing|
    dropped.concat((specs - dropped).select { |spec| spec.runtime_dependencies.map(&:name).include?(missing.name) })
    FileUtils.rm_rf([missing.loaded_from, missing.full_gem_path])
  end
  specs - dropped
end

def installer_for(spec) = Gem::Installer.for_spec(spec, wrappers: true, force: true).extend(Gem::Carmine::Wrappers)

# The `#!` line that `-x` looks for would otherwise name the build folder.
def write_commands(spec)
  installer = installer_for(spec)
  installer.generate_bin
  installer.generate_plugins
  spec.executables.each do |name|
    path = File.join(Gem.default_bindir, name)
    File.write(path, File.read(path).sub("#!#{Gem.ruby}", "#!ruby"))
  end
end

def write_gem_command
  File.write(GEM_COMMAND, <<~RUBY, perm: 0o755)
    #{Gem::Carmine::Wrappers::NEIGHBOUR_PROLOG}#!ruby
    require "rubygems/gem_runner"

    Gem::GemRunner.new.run(ARGV.dup)
  RUBY
end

Gem.use_paths(Gem.default_dir, [Gem.default_dir])
release = File.join(RbConfig::TOPDIR, "ruby_release")
Release.new(release).write_gemspecs if File.directory?(release)
usable = drop_unusable(gemspecs(File.join(Gem.default_dir, "specifications")))
Gem::Specification.reset
(usable + gemspecs(Gem.default_specifications_dir)).each do |spec|
  write_commands(spec) unless spec.name == "minitest" # Its command needs Prism.
end
write_gem_command
