# frozen_string_literal: true

require_relative "../support/gem_sandbox"

BUILD = RbConfig::TOPDIR
ROOT = File.expand_path("../..", __dir__)
CMAKE = File.read("#{BUILD}/CMakeCache.txt")[/^CMAKE_COMMAND:INTERNAL=(.*)/, 1]

GemSandbox.open do |box|
  install = [CMAKE, "--install", BUILD, "--component", "runtime", "--prefix"]
  first = box.path("first")
  moved = box.path("moved to thé other's place")

  it "installs only `carmine` among the system's commands, and names no build folder" do
    box.run(*install, first)
    Dir.children("#{first}/bin").should == ["carmine"]
    (%w[ruby gem bundle irb rake erb rdoc] - Dir.children("#{first}/lib/carmine/bin")).should == []
    box.run_failing("grep", "--recursive", "--files-with-matches", "--fixed-strings", BUILD, "#{first}/lib").should == ""
  end

  it "works after a move, with the gems that were installed in it" do
    box.run("#{first}/lib/carmine/bin/gem", "install", "--local", box.build_gem("urn"), env: { "GEM_HOME" => nil })
    File.rename(first, moved)
    box.run("#{moved}/lib/carmine/bin/urn", env: { "GEM_HOME" => nil }).should == "1.0 carmine\n"
    box.run("#{moved}/bin/carmine", "-r", "#{ROOT}/test/support/testing.rb", "#{__dir__}/commands_test.rb").should.end_with?(" 0 failed\n")
  end

  it "lets a newer gem take over one of its commands" do
    box.run("#{moved}/lib/carmine/bin/gem", "install", "--local", box.build_gem("rake", "99"), env: { "GEM_HOME" => nil })
    box.run("#{moved}/lib/carmine/bin/rake", env: { "GEM_HOME" => nil }).should == "99 carmine\n"
  end

  it "has every option of --help in the man page" do
    page = File.read("#{moved}/share/man/man1/carmine.1").delete("\\")
    box.run("ruby", "--help").scan(/(?<=  |, )--?[a-zA-Z0-9][a-z-]*/).reject { |option| page.include?(option) }.should == []
  end

  it "refuses to overwrite another Ruby's library" do
    box.write("shared/lib/ruby/4.0.0/x86_64-linux/rbconfig.rb" => "")
    box.run_failing(*install, box.path("shared")).should.match?(/holds\s+another\s+Ruby/)
    Dir.children(box.path("shared/lib/ruby/4.0.0")).should == ["x86_64-linux"]
  end
end
