# frozen_string_literal: true

class Traced
  attr_reader :size

  def add(number)
    number + 1
  end

  def each_pair
    [1, 2].each do |number|
      add(number)
    end
  end

  def fail_deeply = [1].each { raise "failed" } # rubocop:disable Lint/UnreachableLoop
end

def events_of(*kinds, describe: ->(trace) { [trace.event, trace.method_id] }, **target, &)
  events = []
  TracePoint.new(*kinds) { |trace| events << describe.call(trace) }.enable(**target, &)
  events
end

it "sees calls and returns in code that has already run hot, and leaves that working" do
  object = Traced.new
  100.times { object.each_pair }
  events_of(:call, :return) { object.each_pair }.should == [%i[call each_pair], *[%i[call add], %i[return add]] * 2, %i[return each_pair]]
  Array.new(100) { |number| object.add(number) }.sum.should == 5050
end

it "sees each line, with its binding" do
  object = Traced.new
  describe = ->(trace) { [trace.lineno, trace.binding.local_variable_get(:number)] }
  events_of(:line, describe:, target: object.method(:each_pair), target_line: 12) { object.each_pair }.should == [[12, 1], [12, 2]]
end

it "sees built-in methods, those written in the prelude and operators too" do
  object = Traced.new
  events = events_of(:c_call, :c_return) { object.size || object.each_pair }
  events.should == [%i[c_call size], %i[c_return size], %i[c_call each], *[%i[c_call +], %i[c_return +]] * 2, %i[c_return each]]
end

it "sees frames that an exception leaves, and where it is rescued" do
  events = events_of(:raise, :return, :rescue) do
    Traced.new.fail_deeply
  rescue RuntimeError
    nil
  end
  events.map(&:first).should == %i[raise return rescue]
end

it "gives the value that is returned" do
  object = Traced.new
  events_of(:return, describe: :return_value.to_proc) { object.add(4) }.should == [5]
end

it "lets a hook's exception out, and stops tracing" do
  trace = TracePoint.new(:call) { raise ArgumentError }
  -> { trace.enable { Traced.new.add(1) } }.should_raise ArgumentError
  trace.enabled?.should == false
  -> { trace.event }.should_raise RuntimeError, "access from outside"
end

it "traces a fiber that was suspended before it began" do
  fiber = Fiber.new do
    Fiber.yield
    Traced.new.add(1)
  end
  fiber.resume
  events_of(:call) { fiber.resume }.should == [%i[call add]]
end

it "calls a trace function with the older names of events" do
  names = []
  set_trace_func(proc { |name, _path, _line, id, _binding, owner| names << name if id == :add && owner == Traced })
  Traced.new.add(1)
  set_trace_func(nil)
  names.should == %w[call line return]
end

it "reports each hook's events while hooks for other kinds come and go" do
  seen = []
  target = Object.new
  def target.work
    itself
  end
  TracePoint.new(:class, :end) { |point| seen << point.event }.enable do
    3.times { target.work }
    eval("module TracedBody; end", nil, __FILE__, __LINE__)
    TracePoint.new(:call) { |point| seen << point.method_id }.enable { target.work }
    TracePoint.new(:line) { seen << :line }.enable do
      target.work
    end
    target.work
    eval("module TracedBody; end", nil, __FILE__, __LINE__)
  end
  seen.should == %i[class end work line line class end]
end
