# frozen_string_literal: true

it "compiles and runs source through RubyVM::InstructionSequence" do
  code = RubyVM::InstructionSequence.compile("[__FILE__, __LINE__, self]", "a.rb", nil, 7)
  [code.path, code.eval].should == ["a.rb", ["a.rb", 7, TOPLEVEL_BINDING.receiver]]
  -> { RubyVM::InstructionSequence.compile("def") }.should_raise SyntaxError
end

it "does not pass for CRuby, even afterwards" do
  RubyVM::InstructionSequence.compile("1").eval.should == 1
  Object.const_defined?(:RubyVM).should == (RUBY_ENGINE == "ruby")
end
