# frozen_string_literal: true

require_relative "../support/subprocess"

it "loads a module's library only when it is required" do
  program = "def loaded = File.read('/proc/self/maps').scan(/lib(?:crypto|ssl|yaml|ffi|z)\\b/).uniq; p loaded; require 'zlib'; p loaded"
  outcome = run_ruby("-e", program)
  outcome.errors.should == ""
  outcome.output.should == %([]\n["libz"]\n) if RUBY_ENGINE == "carmine"
end
