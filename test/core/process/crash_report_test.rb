# frozen_string_literal: true

require_relative "../../support/subprocess"

def crash(body) = run_ruby("-e", "Process.setrlimit(:CORE, 0); require 'fiddle'\ndef inner = #{body}\ndef outer = [1].each { inner }\n#{yield}")

it "prints the backtrace and the buffered output when a foreign function faults" do
  outcome = crash("Fiddle::Function.new(Fiddle::Handle::DEFAULT['strlen'], [:voidp], :size_t).call(0)") { "print 'so far'; outer" }
  outcome.status.should == nil
  outcome.output.should == "so far"
  outcome.errors.should.match?(/\[BUG\] Segmentation fault.*-e:2:in 'Object#inner'.*-e:3:in 'block in Object#outer'.*-e:4:in '<main>'/m)
end

it "prints the backtrace of the thread that aborted, while another runs" do
  outcome = crash("Fiddle::Function.new(Fiddle::Handle::DEFAULT['abort'], [], :void).call") { "Thread.new { outer }; loop {}" }
  outcome.status.should == nil
  outcome.errors.should.match?(/\[BUG\] Aborted.*-e:2:in 'Object#inner'/m)
end
