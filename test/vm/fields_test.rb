# frozen_string_literal: true

class Varied
  attr_accessor :first, :last

  def bump = @last += 1
end

def varied_objects(random)
  Array.new(1500) do
    names = Array.new(random.rand(2..6)) { :"@name#{random.rand(500)}" }.uniq
    object = Varied.new.tap { |fresh| fresh.first = 0 }
    names.each { |name| object.instance_variable_set(name, name.to_s) }
    [object.tap { object.last = 1 }, names]
  end
end

it "keeps the variables of a class whose objects all have different ones" do
  varied_objects(Random.new(1)).each do |object, names|
    object.instance_variables.should == [:@first, *names, :@last]
    names.map { |name| object.instance_variable_get(name) }.should == names.map(&:to_s)
    [object.bump, object.dup.bump, object.last, object.first].should == [2, 3, 2, 0]
  end
end

it "removes and marshals the variables of such objects" do
  varied_objects(Random.new(2)).each do |object, names|
    [:@first, names.last].each { |name| object.remove_instance_variable(name) }
    copy = Marshal.load(Marshal.dump(object))
    [copy.instance_variables, copy.last, object.first].should == [[*names[...-1], :@last], 1, nil]
  end
end

it "keeps the members of a Struct apart from thousands of variables" do
  pair = Struct.new(:left, :right).new(1, 2)
  3000.times { |i| pair.instance_variable_set(:"@extra#{i}", i) }
  pair.remove_instance_variable(:@extra0)
  [pair.dup.to_a, pair.dup.instance_variable_get(:@extra2999), pair.instance_variables.size].should == [[1, 2], 2999, 2999]
end

it "reads a variable as nil only until it is set" do
  lazy = Class.new { def peek = @late }
  objects = Array.new(3) { lazy.new }
  objects.map(&:peek).should == [nil, nil, nil]
  objects[1].instance_variable_set(:@late, 1)
  objects.map(&:peek).should == [nil, 1, nil]
  objects[1].remove_instance_variable(:@late)
  objects.map(&:peek).should == [nil, nil, nil]
end

it "tells apart objects that keep their variables in tables" do
  Varied.class_eval { def latecomer = @latecomer }
  crowded = Varied.new
  3000.times { |i| crowded.instance_variable_set(:"@extra#{i}", i) }
  crowded.latecomer.should == nil
  crowded.instance_variable_set(:@latecomer, 1)
  crowded.latecomer.should == 1
end
