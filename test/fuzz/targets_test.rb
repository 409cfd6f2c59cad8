# frozen_string_literal: true

require_relative "../support/subprocess"

Dir.glob("*.rb", base: "#{__dir__}/targets").map { |name| File.basename(name, ".rb") }.each do |target|
  it "finds no fault in the seeds of #{target}" do
    outcome = run_ruby("-r#{__dir__}/seeds", "-r#{__dir__}/targets/#{target}", "-e", "print Seeds.#{target}.each { fuzz(_1) }.size")
    outcome.errors.should == ""
    outcome.output.to_i.should > 20
  end
end
