# frozen_string_literal: true

require_relative "kinds"

ROUNDS = 6
STEPS_PER_ROUND = 500
# Stale words on the stack keep a few dead objects.
TOLERANCE = ROUNDS * STEPS_PER_ROUND / 4

def living_objects
  2.times { GC.start }
  ObjectSpace.each_object.count
end

# The test collects between rounds, so the collector's own pace plays no part.
def churn(kind, rounds)
  rounds.each do |round|
    STEPS_PER_ROUND.times { kind.step.call(round * STEPS_PER_ROUND + _1) }
    GC.start
  end
end

Churn::KINDS.each do |name, kind|
  it "keeps nothing of the #{name.to_s.tr('_', ' ')} that a program has dropped" do
    churn(kind, 0..0)
    before = living_objects
    churn(kind, 1..ROUNDS)
    (living_objects - before).should < TOLERANCE
  end
end

it "collects for the sake of memory outside the heap" do
  [->(_) { IO::Buffer.new(1 << 20) }, Churn::OUTSIDE_KINDS[:big_numbers].step].each do |step|
    GC.start
    before = GC.count
    150.times(&step)
    GC.count.should > before
  end
end

it "closes the files that a program has dropped" do
  before = Dir.children("/proc/self/fd").size
  churn(Churn::KINDS[:files], 0..1)
  (Dir.children("/proc/self/fd").size - before).should < 50
end

it "finds the same symbols and strings while their neighbours in the table die" do
  kept = []
  10.times do |round|
    made = Array.new(3000) { |i| "name #{round} #{i}".then { [_1.to_sym, -_1] } }
    kept.concat(made.each_slice(7).map(&:first))
    made.clear
    GC.start
    kept.all? { |symbol, text| text.dup.to_sym.equal?(symbol) && (-text.dup).equal?(text) }.should == true
  end
end
