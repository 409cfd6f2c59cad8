# frozen_string_literal: true

it "never gives two objects the same id" do
  ids = Array.new(3) { Array.new(5000) { Object.new.object_id }.tap { GC.start } }.flatten
  ids.uniq.size.should == ids.size
  [nil.object_id, 1.object_id, ids.object_id].should == [8, 3, ids.object_id]
end

it "finds the living instances of a class" do
  klass = Class.new
  kept = Array.new(3) { klass.new }
  ObjectSpace.each_object(klass).sort_by(&:object_id).should == kept.sort_by(&:object_id)
end

it "lets go of what only a weak map refers to" do
  kept = +"kept"
  [ObjectSpace::WeakMap.new, ObjectSpace::WeakKeyMap.new].each do |map|
    map[kept] = 1
    2000.times { |number| map["key #{number}"] = number }
    GC.start
    map[kept].should == 1
    (map.respond_to?(:size) ? map.size : map.inspect[/size=(\d+)/, 1].to_i).should < 1000
  end
end

it "runs finalizers after a collection" do
  finalized = []
  note = proc { |id| finalized << id }
  ids = Array.new(200) { Object.new.tap { |object| ObjectSpace.define_finalizer(object, note) }.object_id }
  GC.start
  (finalized & ids).size.should > 100
end

it "keeps a large heap whole, also in a forked child" do
  kept = Array.new(1_000_000) { |number| [number.to_s] }
  3.times { GC.start }
  Process.wait(fork { GC.start || exit!(kept.sum { |(text)| text.to_i } == 499_999_500_000) })
  $?.success?.should == true
end
