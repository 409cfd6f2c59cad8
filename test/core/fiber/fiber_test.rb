# frozen_string_literal: true

it "passes values both ways" do
  fiber = Fiber.new { |first, step:| [first, Fiber.yield(first + step)] }
  [fiber.resume(1, step: 2), fiber.resume(4, 5), fiber.alive?].should == [3, [1, [4, 5]], false]
  -> { fiber.resume }.should_raise FiberError, "attempt to resume a terminated fiber"
end

it "raises in, and out of, a fiber" do
  fiber = Fiber.new do
    Fiber.yield
  rescue ArgumentError => e
    raise IOError, e.message
  end
  fiber.resume
  -> { fiber.raise(ArgumentError, "both ways") }.should_raise IOError, "both ways"
end

it "runs ensure clauses when killed" do
  log = []
  fiber = Fiber.new do
    Fiber.yield
  ensure
    log << :ensure
  end
  fiber.resume
  [fiber.kill.alive?, log].should == [false, [:ensure]]
end

it "keeps what suspended fibers hold through collections" do
  fibers = Array.new(2000) { |id| Fiber.new { ["left #{id}", Fiber.yield, "right #{id}"].join } }
  fibers.each(&:resume)
  3.times do
    50_000.times { |number| ["garbage #{number}"] }
    GC.start
  end
  fibers.map(&:resume).should == Array.new(2000) { |id| "left #{id}right #{id}" }
end

it "frees the stacks of abandoned fibers" do
  Array.new(70_000) { Fiber.new { Fiber.yield 1 }.resume }.sum.should == 70_000
end

it "gives a new fiber a copy of the storage" do
  Fiber[:depth] = 1
  [Fiber.new { Fiber[:depth] += 1 }.resume, Fiber[:depth]].should == [2, 1]
end
