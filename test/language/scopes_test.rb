# frozen_string_literal: true

require_relative "../support/subprocess"

module Shadows
  File = :shadow
  ONLY_HERE = 1
end

class Shadowed
  include Shadows

  class << self
    def file = File
    def only_here = ONLY_HERE
  end
end

it "looks for a constant in a singleton class's ancestors, and not in those of its class" do
  Shadowed.file.should.equal? File
  -> { Shadowed.only_here }.should_raise NameError
end

it "lets an eval or a block return from the top level, but not an eval in a block" do
  run_ruby("-e", "eval('proc { return }.call'); print 1").output.should == ""
  run_ruby("-e", "begin; 1.times { eval('return') }; rescue LocalJumpError; print 1; end").output.should == "1"
  run_ruby("-e", "print(-> { 1.times { eval('return 2') } }.call)").output.should == "2"
end

it "keeps what a library adds to TOPLEVEL_BINDING, out of the main program's sight" do
  files = { "early.rb" => "TOPLEVEL_BINDING.eval('early = 1; own = 1')",
            "main.rb" => "own = 2; p TOPLEVEL_BINDING.eval('[early, own]'), defined?(early)" }
  run_ruby("-r./early", "main.rb", files:).output.should == "[1, 2]\nnil\n"
end

it "interpolates a Regexp, a number and a Symbol into a Regexp, each in its own encoding" do
  bytes = /[\xC2-\xDF]/n
  /#{bytes}+/.encoding.should == Encoding::BINARY
  number = 1
  name = :a
  /#{number}#{name}#{nil.itself}/.should == /1a/
end
