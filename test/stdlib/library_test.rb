# frozen_string_literal: true

require_relative "../support/subprocess"

# A build that was given no library has nothing to test here.
if File.directory?(RbConfig::CONFIG["rubylibdir"])
  it "runs Ruby's own pure-Ruby library" do
    run_ruby("-roptparse", "-e", "p ARGV.getopts('n:')", "--", "-n", "3").output.should == %({"n" => "3"}\n)
    run_ruby("-rtempfile", "-e", "Tempfile.create { |file| p file.size }").output.should == "0\n"
  end

  it "finds a bundled gem, unless gems are disabled" do
    run_ruby("-rostruct", "-e", "p OpenStruct.new(a: 1)").output.should == "#<OpenStruct a=1>\n"
    run_ruby("--disable-gems", "-rostruct", "-e", "1").errors.should.include? "cannot load such file -- ostruct"
    run_ruby("-e", "begin; require 'no/such'; rescue LoadError; end").errors.should == "" if RUBY_ENGINE == "carmine"
  end
end

it "expands its configuration" do
  RbConfig.expand(+"$(MAJOR).${MINOR} $(unknown)").should == "4.0 $(unknown)"
end
