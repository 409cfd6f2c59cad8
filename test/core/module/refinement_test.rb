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

module Initials
  def initials = words.map { |word| word[0] }.join
  def words = split
end

module Abbreviating
  refine String do
    import_methods Initials
    alias_method :letters, :chars
  end
end

it "shows a refinement to reflection and `eval` only where it is active" do
  seen = nil
  Module.new do
    using Abbreviating
    seen = ["ruby on rails".initials, "ab".letters, "a b".method(:words).call, "".respond_to?(:words), eval('"x y".initials', binding, __FILE__, __LINE__), Module.used_modules.first]
  end
  seen.should == ["ror", %w[a b], %w[a b], true, "xy", Abbreviating]
  "".respond_to?(:words).should == false
  -> { eval('"x y".initials', binding, __FILE__, __LINE__) }.should_raise NoMethodError
  Abbreviating.refinements[0].inspect.should == "#<refinement:String@Abbreviating>"
end

module LateRefinement
  refine(Integer) { def early = :early }
  refine(String) do
    def ask(number) = number.respond_to?(:late) && [number.__send__(:late), [number].map(&:late)]
  end
end

module UsesLateRefinement
  using LateRefinement
  def self.ask = "".ask(1)
end

it "finds a method that a refinement gains after its name was first looked for" do
  UsesLateRefinement.ask.should == false
  LateRefinement.module_eval { refine(Integer) { def late = :late } }
  UsesLateRefinement.ask.should == [:late, [:late]]
end

# On CRuby the two share the cache of the call.
if RUBY_ENGINE == "carmine"
  it "keeps apart the refinements of modules that one block has made" do
    modules = %w[one two].map do |word|
      Module.new do
        refine(String) do
          define_method(:word) { word }
          def relayed = word()
        end
      end
    end
    modules.map { _1.refinements[0].instance_method(:relayed).bind_call("") }.should == %w[one two]
  end
end
it "lets the block of refine set outer variables and break" do
  seen = result = nil
  Module.new do
    result = refine(String) do
      seen = self
      break :left
    end
  end
  [seen.target, result].should == [String, :left]
end
