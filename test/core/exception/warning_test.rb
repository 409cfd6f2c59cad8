# frozen_string_literal: true

require_relative "../../support/subprocess"

it "warns of a redefined method unless it was aliased" do
  source = "def a; end\ndef a; end\nalias a a\ndef a; end\n"
  run_ruby("-w", "main.rb", files: { "main.rb" => source }).errors.should ==
    "main.rb:2: warning: method redefined; discarding old a\nmain.rb:1: warning: previous definition of a was here\n"
end

it "blames the same line with and without RubyGems" do
  source = "def complain = warn('no', uplevel: 1)\ncomplain\nGem::Version\ncomplain\n"
  run_ruby("main.rb", files: { "main.rb" => source }).errors.should == "main.rb:2: warning: no\nmain.rb:4: warning: no\n"
end

it "keeps a category's warnings back until it is switched on" do
  source = "warn 'a', category: :performance\nWarning[:performance] = true\nwarn 'b', category: :performance\n"
  run_ruby("-e", source).errors.should == "b\n"
  -> { Warning[:gossip] }.should_raise ArgumentError, "unknown category: gossip"
end

it "warns of replacing a method that identifies objects, however that is done" do
  source = "Class.new { define_method(:object_id) { 1 } }\nClass.new { attr_reader :__id__ }\nModule.new { def object_id = 1 }\n"
  run_ruby("main.rb", files: { "main.rb" => source }).errors.should ==
    "main.rb:1: warning: redefining 'object_id' may cause serious problems\nmain.rb:2: warning: redefining '__id__' may cause serious problems\n"
end

it "excuses an ignored block if any `def` of that name uses one, run or not" do
  source = "if ARGV.empty?\n  def quiet = 1\nelse\n  def quiet = yield\nend\ndef loud = 1\nquiet { }\nloud { }\n"
  run_ruby("-w", "main.rb", files: { "main.rb" => source }).errors.should ==
    "main.rb:8: warning: the block passed to 'Object#loud' defined at main.rb:6 may be ignored\n"
end
