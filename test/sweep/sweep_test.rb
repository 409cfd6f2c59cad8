# frozen_string_literal: true

require_relative "sweep"

it "survives awkward calls of built-in methods" do
  findings = []
  Sweep.run(calls: 40_000, seed: 1) { findings << _1 }.should >= 40_000
  findings.should == []
end
