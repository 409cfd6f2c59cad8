# frozen_string_literal: true

require_relative "../../support/subprocess"

# Runs `source` with 64 MiB to spare.
def with_little_memory(source)
  run_ruby("-retc", "-e", <<~RUBY).then { _1.output + _1.errors }
    Process.setrlimit(:AS, File.read("/proc/self/statm").to_i * Etc.sysconf(Etc::SC_PAGESIZE) + (64 << 20))
    #{source}
  RUBY
end

it "raises NoMemoryError when an Integer's computation gets no memory, and goes on" do
  with_little_memory("begin; 3**(2**31); rescue NoMemoryError; print (7**5000 / 7**4999); end").should == "7"
end

it "raises NoMemoryError when a buffer outside the collected heap cannot be had" do
  source = "require 'socket'; begin; UNIXSocket.pair[0].recvmsg_nonblock(1, 0, 2**62); rescue NoMemoryError; print :raised; end"
  with_little_memory(source).should == "raised"
end

it "does not keep the names of methods that were asked for in vain" do
  before = Symbol.all_symbols.size
  100_000.times { 1.respond_to?(:"made_up_#{_1}") }
  GC.start
  (Symbol.all_symbols.size - before).should < 30_000
end

it "finds a method that is defined after many vain lookups" do
  target = Class.new { def method_missing(*) = :missing }.new
  ask = -> { target.late_arrival }
  ask.call.should == :missing
  20_000.times { target.respond_to?(:"made_up_#{_1}") }
  target.class.define_method(:late_arrival) { :found }
  ask.call.should == :found
end
