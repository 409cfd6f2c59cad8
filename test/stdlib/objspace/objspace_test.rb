# frozen_string_literal: true

require "objspace"

it "counts the storage that an object owns" do
  [Array.new(10_000, 1), "x" * 80_000, (1..4000).to_h { |number| [number, number] }].each do |large|
    ObjectSpace.memsize_of(large).should.between?(80_000, 300_000)
  end
  ObjectSpace.memsize_of(7).should == 0
end

it "finds what a hash, a closure and an object refer to" do
  held = Object.new
  holder = Object.new.tap { |object| object.instance_variable_set(:@held, held) }
  [{ key: held }, holder, Struct.new(:member).new(held), held..held].each do |container|
    ObjectSpace.reachable_objects_from(container).count { |object| object.equal?(held) }.should == 1
  end
end

it "remembers where objects were made only while it traces" do
  def make_pair = [1, 2]
  inside = ObjectSpace.trace_object_allocations { make_pair }
  [ObjectSpace.allocation_sourceline(inside), ObjectSpace.allocation_method_id(inside)].should == [__LINE__ - 2, :make_pair]
  ObjectSpace.allocation_sourcefile(make_pair).should == nil
end

it "dumps a string as one line of JSON" do
  ObjectSpace.dump(+"a\"\u0001").should.match?(/\A\{"address":"0x\h+", "type":"STRING", .*"value":"a\\"\\u0001".*\}\n\z/)
  [1, nil, :name].map { |value| ObjectSpace.dump(value).chomp }.should == ["1", "null", '{"type":"SYMBOL", "value":"name"}']
end

it "walks a chain of ancestors through wrappers" do
  before, after = Array.new(2) { Module.new }
  klass = Class.new.prepend(before).include(after)
  *places, last = Enumerator.produce(klass) { |place| ObjectSpace.internal_super_of(place) }.first(5).drop(1)
  places.map { |place| [place.type, ObjectSpace.internal_class_of(place)] }.should == [:T_ICLASS].product([before, klass, after])
  last.should == Object
  ObjectSpace.internal_super_of(klass).internal_object_id.should == places[0].internal_object_id
  places[0].inspect.should.match?(/\A#<InternalObject:0x\h+ T_ICLASS>\z/)
  [BasicObject, after].map { |last_one| ObjectSpace.internal_super_of(last_one) }.should == [nil, nil]
end

it "dumps the shapes that lead to an object's" do
  object = Object.new
  %i[@dumped_first @dumped_second].each { |name| object.instance_variable_set(name, 1) }
  id = Integer(ObjectSpace.dump(object)[/"shape_id":(\d+)/, 1])
  first, second = ObjectSpace.dump_shapes(output: :string, since: id - 1).lines
  first.should.match?(/"type":"SHAPE", "id":#{id - 1}, .*"edge_name":"@dumped_first", "edges":1/)
  second.should.match?(/"id":#{id}, "parent_id":#{id - 1}, "depth":3, .*"edge_name":"@dumped_second", "edges":0/)
end
