# frozen_string_literal: true

# Tests the installation that runs it, wherever that is. moving_test.rb and bin/check-install run it on theirs.
require_relative "../support/gem_sandbox"

COMMANDS = RbConfig::CONFIG["bindir"]

GemSandbox.open do |box|
  it "runs a script that uses json, yaml and a freshly installed gem, from its own files alone" do
    box.run("gem", "build", "kettle.gemspec", chdir: box.write_gem("kettle"))
    box.run("gem", "install", "--local", "kettle-1.0/kettle-1.0.gem").should.include?("Successfully installed kettle-1.0")
    box.write("script.rb" => <<~RUBY)
      require "json"
      require "yaml"
      require "kettle"
      puts JSON.generate(YAML.safe_load("kettle: '\#{Kettle::VERSION}'"))
      p $LOADED_FEATURES.select { |path| path.start_with?("/") && !path.start_with?(*ARGV) }
    RUBY
    box.run("ruby", "script.rb", "#{RbConfig::TOPDIR}/", box.folder).should == %({"kettle":"1.0"}\n[]\n)
  end

  it "has a command for each tool" do
    box.write("Rakefile" => "task(:default) { puts RUBY_ENGINE }", "page.erb" => "<%= 6 * 7 %>", "pot.rb" => "# Holds *tea*.\nclass Pot; end")
    box.run("bundle", "--version").should.include?(Gem::VERSION)
    box.run("rake").should == "#{RUBY_ENGINE}\n"
    box.run("erb", "page.erb").should == "42"
    box.run("irb", input: "6 * 7\n").should.match?(/^42$/)
    box.run("rdoc", "--quiet", "pot.rb")
    File.read(box.path("doc/Pot.html")).should.include?("Holds <strong>tea</strong>")
  end

  next unless RUBY_ENGINE == "carmine"

  it "starts itself from its commands and a gem's, whatever is on PATH" do
    File.symlink("#{COMMANDS}/rake", box.path("linked"))
    elsewhere = { "PATH" => "/usr/bin:/bin" }
    box.run(box.path("linked"), env: elsewhere).should == "carmine\n"
    box.run(box.path("gems/bin/kettle"), "a b", env: elsewhere).should == "1.0 carmine a b\n"
    box.run(RbConfig.ruby, "-S", "rake", env: { "PATH" => box.folder }).should == "carmine\n"
  end

  it "knows where it is" do
    File.realpath(RbConfig.ruby).should == File.realpath("/proc/self/exe")
    RbConfig.ruby.should == File.join(*RbConfig::CONFIG.values_at("bindir", "ruby_install_name"))
    Gem.default_dir.should == "#{File.dirname(File.realpath('/proc/self/exe'), 2)}/lib/ruby/gems/4.0.0"
  end

  it "loads its library precompiled" do
    box.run("ruby", "--parser-summary", "-ryaml", "-rcsv", "-e", "").should.match?(/^parsed: .*, 1 files.*\nprecompiled: \d\d+ files/)
  end
end
