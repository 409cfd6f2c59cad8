# frozen_string_literal: true

it "never gives two objects the same id" do
  ids = Array.new(3) { Array.new(5000) { Object.new.object_id }.tap { GC.start } }.flatten
  ids.uniq.size.should == ids.size
  [nil.object_id, 1.object_id, ids.object_id].should == [4, 3, ids.object_id]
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
    3.times { GC.start }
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

it "gives a copy the finalizers of its original" do
  finalized = []
  original = Object.new
  ObjectSpace.define_finalizer(original, proc { |id| finalized << id })
  ids = Array.new(200) { original.dup.object_id }
  GC.start
  (finalized & ids).size.should > 100
  ObjectSpace.undefine_finalizer(original)
end

it "keeps a WeakKeyMap in step with a Hash" do
  random = Random.new(7)
  keys = Array.new(50) { |number| Struct.new(:number) { def hash = 1 }.new(number) } + Array.new(200) { |number| "key #{number}" }
  map = ObjectSpace::WeakKeyMap.new
  model = {}
  2000.times do |step|
    key = keys.sample(random:)
    next map.delete(key).should == model.delete(key) if random.rand(3).zero?

    map[key] = model[key] = step
  end
  keys.map { |key| map[key] }.should == keys.map { |key| model[key] }
end

it "counts the objects that a program makes" do
  GC.stat(:total_allocated_objects)
  before = GC.stat(:total_allocated_objects)
  10_000.times { Object.new }
  (GC.stat(:total_allocated_objects) - before).should.between?(10_000, 10_020)
  ObjectSpace.count_objects[:T_CLASS].should > 100
end

it "profiles only the collections that happen while it is on" do
  GC.start
  GC::Profiler.enable
  GC::Profiler.clear
  2.times { GC.start }
  GC::Profiler.raw_data.size.should == 2
  GC::Profiler.result.lines.size.should >= 4
  GC::Profiler.disable
  GC::Profiler.raw_data.should == nil
end

it "collects by itself under stress" do
  before = GC.count
  GC.stress = true
  300.times { Object.new }
  GC.stress = false
  GC.count.should > before
end

it "runs finalizers without being asked to collect" do
  finalized = 0
  note = proc { finalized += 1 }
  200.times { ObjectSpace.define_finalizer(Object.new, note) }
  collections = GC.count
  Array.new(1000) { "x" * 100 } until finalized > 100 || GC.count > collections + 20
  finalized.should > 100
end

it "counts every object, however often it is asked" do
  counts = Array.new(3000) { Object.new && GC.stat(:total_allocated_objects) }
  counts.each_cons(2).drop(10).map { |before, after| after - before }.uniq.should == [1]
end
