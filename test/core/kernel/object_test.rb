# frozen_string_literal: true

it "keeps any number of instance variables in order, on any kind of object" do
  random = Random.new(3)
  [Object.new, [], +"", {}, Class.new].each do |object|
    model = {}
    400.times do |step|
      name = :"@v#{random.rand(60)}"
      if model.key?(name) && random.rand(3) == 0
        object.remove_instance_variable(name).should == model.delete(name)
      else
        model[name] = object.instance_variable_set(name, step)
      end
    end
    object.instance_variables.to_h { |name| [name, object.instance_variable_get(name)] }.to_a.sort.should == model.to_a.sort
  end
end

it "clones the singleton class and frozen state, which dup leaves behind" do
  object = Object.new
  def object.special = 1
  object.instance_variable_set(:@self, object)
  object.freeze
  [object.clone.special, object.clone.frozen?, object.clone(freeze: false).frozen?].should == [1, true, false]
  [object.dup.respond_to?(:special), object.dup.frozen?].should == [false, false]
  object.inspect.gsub(/0x\h+/, "").should == "#<Object: @self=#<Object: ...>>"
end

it "defines singleton methods inside instance_eval" do
  object = Object.new
  object.instance_eval { def added = 1 }
  [object.singleton_methods, object.instance_exec(2) { |number| added + number }].should == [[:added], 3]
end

it "compares through <=>" do
  klass = Struct.new(:rank) do
    include Comparable
    def <=>(other) = other.respond_to?(:rank) ? rank <=> other.rank : nil
  end
  klass.new(5).clamp(klass.new(1)..klass.new(3)).rank.should == 3
  -> { klass.new(1) < 1 }.should_raise ArgumentError, /\Acomparison of .* with 1 failed/
end

it "tells its tracers of each assignment to a global variable, the latest first" do
  seen = []
  first = proc { |value| seen << [:first, value, $traced] }
  trace_var(:$traced, first)
  trace_var(:$traced) { |value| seen << [:second, value] }
  $traced = 1
  untrace_var(:$traced, first).should == [first]
  $traced = 2
  untrace_var(:$traced)
  $traced = 3
  seen.should == [[:second, 1], [:first, 1, 1], [:second, 2]]
end

it "keeps the variables of any number of anonymous classes" do
  objects = Array.new(40_000) { |index| Class.new.new.tap { |object| object.instance_variable_set(:"@own#{index}", index) } }
  objects.each_with_index.count { |object, index| object.instance_variable_get(:"@own#{index}") == index }.should == 40_000
end
