# frozen_string_literal: true

# Stages the library from an archive that is laid out as Ruby's releases are, and made of this build's library.
require_relative "../support/gem_sandbox"
require "digest"

ROOT = File.expand_path("../..", __dir__)
CMAKE = File.read("#{RbConfig::TOPDIR}/CMakeCache.txt")[/^CMAKE_COMMAND:INTERNAL=(.*)/, 1]

# Where a release has these files of the library.
EXTENSION_HALVES = { "ext/json/lib" => %w[json.rb json], "ext/psych/lib" => %w[psych.rb psych], "ext/digest/lib" => %w[digest.rb],
                     "ext/digest/sha2/lib" => %w[digest/sha2.rb digest/sha2], "ext/io/console/lib" => %w[io/console] }.freeze

def gemspec(name, version, settings = "") = "Gem::Specification.new('#{name}') { |s| s.version = #{version}; #{settings} }"

def lay_out_library(tree)
  FileUtils.mkdir_p("#{tree}/gems")
  FileUtils.cp_r(RbConfig::CONFIG["rubylibdir"], "#{tree}/lib")
  FileUtils.rm_r([*Dir.glob("#{tree}/lib/**/*.rbc"), "#{tree}/lib/rubygems/carmine", "#{tree}/lib/rubygems/defaults"])
  EXTENSION_HALVES.each do |folder, names|
    FileUtils.mkdir_p("#{tree}/#{folder}")
    FileUtils.mv(names.map { |name| "#{tree}/lib/#{name}" }, "#{tree}/#{folder}")
  end
end

def make_archive(box)
  tree = box.path("ruby-4.0.6")
  lay_out_library(tree)
  box.write({ "COPYING" => "terms", "lib/mkmf.rb" => "abort", "ext/-test-/probe/lib/probe.rb" => "", "ext/win32/lib/win32/resolv.rb" => "",
              "ext/json/json.gemspec" => gemspec("json", "File.read('lib/json/version.rb')[/VERSION = .([\\d.]+)/, 1]"),
              "ext/stringio/stringio.gemspec" => gemspec("stringio", "File.read(\"\#{__dir__}/stringio.c\")[/[\\d.]+/]"),
              "ext/stringio/stringio.c" => "/* 3.2.0 */", "ext/stringio/extconf.rb" => "",
              "lib/net/http/net-http.gemspec" => gemspec("net-http", "'0.9.1'", "s.files = `git ls-files`.split"),
              "lib/erb/erb.gemspec" => gemspec("erb", "'6.0.1'", "s.bindir = 'libexec'; s.executables = ['erb']"),
              "libexec/erb" => "puts 'the erb of the archive'" }.transform_keys { |name| "ruby-4.0.6/#{name}" })
  native = { files: { "extconf.rb" => "" }, settings: "spec.extensions = ['extconf.rb']" }
  FileUtils.mv([box.build_gem("kettle"), box.build_gem("racc", "1.8.1", **native), box.build_gem("whistle", **native),
                box.build_gem("siren", settings: "spec.add_dependency 'whistle'")], "#{tree}/gems")
  box.run("tar", "--create", "--gzip", "--file=ruby.tar.gz", "ruby-4.0.6")
  box.path("ruby.tar.gz")
end

# As for a user who has no micromamba. The address is always a local file's.
def staging(box, prefix, source: "", url: "", hash: "")
  [CMAKE, "-Dsource=#{source}", "-Dprefix=#{box.path(prefix)}", "-Darchive_url=#{url}", "-Darchive_hash=#{hash}", "-P", "#{ROOT}/cmake/StageLibrary.cmake"]
end

GemSandbox.open do |box|
  archive = make_archive(box)
  no_tools = { env: { "PATH" => box.path("nowhere") } }
  library = box.path("new build/lib/ruby/4.0.0")
  box.environment["PATH"] = "#{box.path('new build/lib/carmine/bin')}:/usr/bin:/bin"

  it "goes on with only the core when the download fails" do
    box.run(*staging(box, "core", url: "file://#{box.path('absent')}"), **no_tools).should.include?("Building without Ruby's library")
  end

  it "refuses a download with another hash, and a file that is no release" do
    box.run_failing(*staging(box, "forged", url: "file://#{archive}", hash: "0" * 64), **no_tools).should.include?("SHA-256")
    File.exist?(box.path("home/.cache/carmine/ruby-4.0.6.tar.gz")).should == false
    box.run_failing(*staging(box, "other", source: box.path("ruby-4.0.6/gems/kettle-1.0.gem"))).should.match?(/not\s+a\s+release\s+archive/)
  end

  it "downloads the archive, and gathers the library from its folders" do
    box.run(*staging(box, "new build", url: "file://#{archive}", hash: Digest::SHA256.file(archive).hexdigest), **no_tools)
    ruby_files = ->(folder) { Dir.glob("**/*.rb", base: folder) }
    ruby_files.(library).should == ruby_files.(RbConfig::CONFIG["rubylibdir"])
    Dir.glob("**/*.gemspec", base: library).should == []
    File.read("#{library}/../COPYING").should == "terms"
    File.read("#{library}/mkmf.rb").should == File.read("#{ROOT}/library/mkmf.rb")
  end

  it "writes the gemspecs and the commands, and leaves out the gems that cannot work" do
    FileUtils.mkdir(box.path("new build/bin"))
    FileUtils.cp(File.realpath(RbConfig.ruby), box.path("new build/bin"))
    FileUtils.cp(Dir.glob("#{RbConfig::TOPDIR}/lib/carmine/*.so"), box.path("new build/lib/carmine"))
    box.run("ruby", "#{ROOT}/tools/finish_library.rb").should == ""
    box.run("gem", "list", "--local").should == <<~TEXT
      erb (default: 6.0.1)
      json (default: 2.18.0)
      kettle (1.0)
      net-http (default: 0.9.1)
      racc (1.8.1)
      stringio (default: 3.2.0)
    TEXT
    (box.run("erb") + box.run("kettle") + box.run("racc")).should == "the erb of the archive\n1.0 carmine\n1.8.1 carmine\n"
    Dir.children(box.path("new build")).sort.should == %w[bin lib]
  end

  it "activates a default gem when one of its files is required" do
    script = "Gem; %w[json net/http/status stringio].each { |name| require name }; puts Gem.loaded_specs.keys.sort"
    box.run("ruby", "-e", script).should == "json\nnet-http\nstringio\n"
  end
end
