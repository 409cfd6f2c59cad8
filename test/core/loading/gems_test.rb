# frozen_string_literal: true

require_relative "../../support/subprocess"

# Runs `source` with one gem installed, whose only file defines FOUND.
def run_with_gem(name, version, source)
  in_folder_with do |home|
    system("mkdir", "-p", "specifications", "gems/#{name}-#{version}/lib", exception: true)
    File.write("gems/#{name}-#{version}/lib/#{name}.rb", "FOUND = '#{version}'")
    File.write("specifications/#{name}-#{version}.gemspec", <<~RUBY)
      Gem::Specification.new("#{name}", "#{version}") { |spec| spec.files = ["lib/#{name}.rb"] }
    RUBY
    IO.popen({ "GEM_HOME" => home }, [RbConfig.ruby, "-w", "-e", source], err: %i[child out], &:read)
  end
end

it "finds a gem by its file or by its name" do
  run_with_gem("teapot", "1.2", "require 'teapot'; print FOUND").should == "1.2"
  run_with_gem("teapot", "1.2", "print gem('teapot', '~> 1.0'), $:.grep(/teapot/).size").should == "true1"
end

it "prefers a newer version of a default gem" do
  run_with_gem("shellwords", "99.0", "require 'shellwords'; print FOUND").should == "99.0"
  run_with_gem("shellwords", "0.0.1", "require 'shellwords'; print defined?(Shellwords)").should == "constant"
end

it "finds gems after a library has wrapped require" do
  aliased = "module Kernel; alias plain require; def require(name) = plain(name); end"
  prepended = "Kernel.prepend(Module.new { def require(name) = super })"
  [aliased, prepended].each do |wrapper|
    run_with_gem("teapot", "1.2", "#{wrapper}; require 'teapot'; require 'shellwords'; print FOUND").should == "1.2"
  end
end

it "suggests the name that was meant, once" do
  run_ruby("-e", "colour = 1; color").errors.scan("Did you mean?  colour").size.should == 1
  run_ruby("-e", "begin; { size: 1 }.fetch(:sise); rescue => e; p e.corrections; end").output.should == %([":size"]\n)
  run_ruby("-rdid_you_mean", "-e", "[].frist").errors.scan("Did you mean?  first").size.should == 1
  run_ruby("--disable=did_you_mean", "-e", "[].frist").errors.include?("Did you mean").should == false
end

if RUBY_ENGINE == "carmine"
  it "does not load RubyGems for the standard library" do
    run_with_gem("teapot", "1.2", "require 'shellwords'; print $\".grep(/rubygems/).size").should == "0"
  end
end
