# frozen_string_literal: true

Warning[:experimental] = false
Thread.report_on_exception = false

def passed(object, **options) = Ractor::Port.new.send(object, **options).receive
def failure_of(*arguments, &) = Ractor.new(*arguments, &).then { |ractor| -> { ractor.join } }.should_raise(Ractor::RemoteError).cause

Pair = Struct.new(:left, :right)

it "runs its block on copies of the arguments, as itself" do
  list = [+"a"]
  ractor = Ractor.new(list, name: "worker") { |own| [own[0] << "b", self, Ractor.current, Ractor.main?, Thread.main == Thread.current] }
  ractor.value.should == ["ab", ractor, ractor, false, true]
  list.should == ["a"]
  ractor.name.should == "worker"
  ractor.inspect.should.match?(/\A#<Ractor:#\d+ worker .*:\d+ \w+>\z/)
  [Ractor.main, Ractor.main?].should == [Ractor.current, true]
end

it "refuses a block that uses the variables around it" do
  outer = 1
  -> { Ractor.new { -> { outer } } }.should_raise ArgumentError, "can not isolate a Proc because it accesses outer variables (outer)."
  -> { Ractor.new }.should_raise ArgumentError
end

it "receives on its default port, and counts while it lives" do
  ractor = Ractor.new { [receive, recv, Ractor.receive, Ractor.recv] }
  Ractor.count.should >= 2
  (ractor.send(1) << nil << 3).default_port << 4
  ractor.value.should == [1, nil, 3, 4]
  -> { ractor << 5 }.should_raise Ractor::ClosedError
  Ractor.new { close.closed? }.value.should == true
end

it "lets only a port's creator receive from it or close it" do
  port = Ractor::Port.new
  failure_of(port, &:receive).should.instance_of?(Ractor::Error)
  failure_of(port) { |own| own.close }.should.instance_of?(Ractor::Error)
  (port << 1).close
  [port.closed?, port.receive].should == [true, 1]
  -> { port.receive }.should_raise Ractor::ClosedError
  port.inspect.should.start_with?("#<Ractor::Port to:#1 id:")
end

it "wraps an exception for the one who joins, and gives its value to one Ractor only" do
  failing = Ractor.new { raise IOError, "inside" }
  error = -> { failing.value }.should_raise Ractor::RemoteError
  [error.ractor, error.cause.message].should == [failing, "inside"]
  finished = Ractor.new { [] }.tap(&:value)
  failure_of(finished) { |other| other.value }.should.instance_of?(Ractor::Error)
end

it "tells its monitors how it ended" do
  port = Ractor::Port.new
  ignored = Ractor::Port.new
  ractor = Ractor.new { raise receive }
  [ractor.monitor(port), ractor.monitor(ignored)].should == [true, true]
  ractor.unmonitor(ignored) << "stop"
  port.receive.should == :aborted
  (ignored << :nothing).receive.should == :nothing
  Ractor.new { 1 }.join.monitor(port).should == false
  port.receive.should == :exited
end

it "selects among ports and Ractors" do
  quiet = Ractor::Port.new
  busy = Ractor::Port.new
  ractor = Ractor.new(busy) { |port| (port << :hello).then { receive } }
  Ractor.select(quiet, busy, ractor).should == [busy, :hello]
  Ractor.select(quiet, ractor << :bye).should == [ractor, :bye]
  -> { Ractor.select(1) }.should_raise ArgumentError
end

it "has storage and standard streams of its own" do
  Ractor[:key] = :main
  Ractor.new { [Ractor[:key], Ractor.store_if_absent(:key) { 1 }, Ractor.store_if_absent(:key) { 2 }, self["key"] += 1] }.value.should == [nil, 1, 1, 2]
  Ractor.current[:key].should == :main
  Ractor.new { $stdout = $stderr }.join
  $stdout.should.equal?(STDOUT)
end

it "loads a library for another Ractor" do
  Ractor.new { Ractor._require("shellwords") && Shellwords.split("a b") }.value.should == %w[a b]
  Ractor.new { require "tsort" }.value.should == true
end

it "shares only what is frozen all the way down" do
  [1, :a, 2**70, Class.new, "a", [1..2].freeze, Ractor.current, Ractor::Port.new].each { |object| Ractor.shareable?(object).should == true }
  [+"a", [[]].freeze, { a: [] }.freeze, Pair.new([]).freeze, proc { 1 }.freeze].each { |object| Ractor.shareable?(object).should == false }
end

it "freezes a graph with cycles, or a copy of it" do
  graph = Pair.new({ [+"key"] => Set[[]] }, +"a"..+"b")
  graph.left[:cycle] = graph
  Ractor.make_shareable([+"a"], copy: true)[0].should.frozen?
  Ractor.make_shareable(graph).should.equal?(graph)
  [graph.left.keys[0][0], graph.left.values[0].first, graph.right.end].all?(&:frozen?).should == true
  passed(graph).should.equal?(graph)
  -> { Ractor.make_shareable([Mutex.new]) }.should_raise Ractor::Error
end

it "makes a Proc shareable unless its variables can change" do
  fixed = 2
  changing = 1
  mutable = []
  Ractor.new(Ractor.shareable_lambda(self: 20) { |n| (self * fixed) + n }) { |function| function.call(2) }.value.should == 42
  Ractor.shareable_proc { self }.then { |block| [block.call, block.lambda?] }.should == [nil, false]
  Ractor.shareable?(Ractor.make_shareable(nil.instance_eval { -> { fixed } })).should == true
  -> { Ractor.shareable_proc { mutable } }.should_raise Ractor::IsolationError
  -> { Ractor.shareable_proc { changing } }.should_raise Ractor::IsolationError
  -> { Ractor.make_shareable(-> { 1 }) }.should_raise Ractor::IsolationError
  changing += 1
  changing.should == 2
end

it "copies any graph to an equal one that shares nothing mutable" do
  random = Random.new(3)
  grow = lambda do |depth|
    children = Array.new(depth == 0 ? 0 : random.rand(3)) { grow.call(depth - 1) }
    [children, children.to_h { |child| [child, +"v"] }, Pair.new(*children), [[children]], +"leaf"].sample(random:)
  end
  100.times do
    copy = passed(original = [grow.call(4)] * 2)
    copy.should == original
    [copy[0].equal?(copy[1]), copy[0].equal?(original[0])].should == [true, false]
  end
  -> { passed(proc { 1 }) }.should_raise TypeError
end

it "leaves nothing usable behind when it moves" do
  text = +"text"
  list = [Pair.new(text)]
  passed(list, move: true).should == [Pair.new("text")]
  -> { list.size }.should_raise Ractor::MovedError
  -> { text == "text" }.should_raise Ractor::MovedError
  [-> { !text }, -> { text != 1 }, -> { text.__id__ }, -> { text.__send__(:size) }, -> { text.instance_exec { 1 } }].each { |use| use.should_raise Ractor::MovedError }
  reader, writer = IO.pipe
  (Ractor.new { receive.then { |io| io.puts("moved").then { io.close } } }).send(writer, move: true)
  reader.read.should == "moved\n"
end

it "keeps global variables from other Ractors" do
  $shared = 1
  failure_of { $shared }.message.should == "can not access global variable $shared from non-main Ractor"
  failure_of { $fresh = 1 }.should.instance_of?(Ractor::IsolationError)
  Ractor.new { "ab" =~ /b/ && [$~[0], $$, $/] }.value.should == ["b", Process.pid, "\n"]
  ($shared += 1).should == 2
end
