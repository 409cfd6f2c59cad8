# frozen_string_literal: true

module Shouting
  refine String do
    def upcase = "#{super}!"
    def shout = upcase
  end

  refine Integer do
    def +(_other) = :refined
  end
end

def before_using = ["a".upcase, 1 + 1]
using Shouting

it "counts for the code after using, and for no other" do
  ["a".shout, "a".send(:upcase), 1 + 1].should == ["A!", "A!", :refined]
  before_using.should == ["A", 2]
  Module.used_modules.should == [Shouting]
end

it "gives way to a subclass's own method" do
  Class.new(String) { def upcase = :own }.new.upcase.should == :own
end
