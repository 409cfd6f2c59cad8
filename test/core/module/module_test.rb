# frozen_string_literal: true

it "orders ancestors, leaving out what is there already" do
  first, second, front = Array.new(3) { Module.new }
  second.include(first)
  base = Class.new { include first }
  klass = Class.new(base) { include second }.prepend(front)
  klass.ancestors.first(5).should == [front, klass, second, base, first]
  -> { first.include(second) }.should_raise ArgumentError, "cyclic include detected"
end

it "names a module when a named one first holds it" do
  outer = Module.new
  inner = outer.const_set(:Inner, Class.new)
  Object.const_set(:Outer, outer)
  [inner.name, inner.singleton_class.inspect, Object.const_get("Outer::Inner")].should == ["Outer::Inner", "#<Class:Outer::Inner>", inner]
  outer.private_constant :Inner
  -> { Outer::Inner }.should_raise NameError, "private constant Outer::Inner referenced"
end

it "applies the default visibility, and calls the hooks" do
  log = []
  mixin = Module.new do
    define_singleton_method(:method_added) { |name| log << name }
    attr_reader :shown

    private

    attr_writer :shown

    module_function

    def both = 1
  end
  [mixin.instance_methods, mixin.private_instance_methods.sort, mixin.both, log].should == [[:shown], %i[both shown=], 1, %i[shown shown= both]]
end

it "removes and undefines methods" do
  base = Class.new { def name = :base }
  klass = Class.new(base) { def name = :own }
  klass.remove_method(:name).new.name.should == :base
  klass.undef_method(:name).new.respond_to?(:name).should == false
  base.subclasses.should == [klass]
end

it "copies a class with its methods and constants" do
  original = Class.new { def self.size = self::SIZE }
  original.const_set(:SIZE, 1)
  copy = original.dup
  original.send(:remove_const, :SIZE)
  copy.size.should == 1
end

it "shares class variables down the hierarchy" do
  base = Class.new
  base.class_variable_set(:@@count, 1)
  Class.new(base).class_eval("@@count += 1", __FILE__, __LINE__)
  base.class_variable_get(:@@count).should == 2
end

class Original
  LEVEL = 1
  def level = LEVEL
end

it "has a copied class's methods read the copy's constants" do
  copy = Original.dup
  copy.send(:remove_const, :LEVEL)
  copy.const_set(:LEVEL, 2)
  [copy.new.level, Original.new.level].should == [2, 1]
end

it "extends nil and true through their classes, and refuses a number" do
  addition = Module.new { def added_to_nil = :added }
  nil.extend(addition).added_to_nil.should == :added
  true.extend(addition).added_to_nil.should == :added
  -> { 1.extend(addition) }.should_raise TypeError, "can't define singleton"
end
