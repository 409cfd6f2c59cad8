# frozen_string_literal: true

Thread.report_on_exception = false

it "gives a thread's value or exception to whoever joins it" do
  Thread.new(2) { |number| number * 3 }.value.should == 6
  -> { Thread.new { raise IOError, "inside" }.join }.should_raise IOError, "inside"
end

it "takes turns with a thread that never waits" do
  done = false
  spinner = Thread.new { nil until done }
  sleep 0.01
  done = true
  spinner.join.status.should == false
end

it "kills a sleeping thread through its ensure clauses, even inside a fiber" do
  log = []
  thread = Thread.new do
    Fiber.new { sleep }.resume
  ensure
    log << :ensure
  end
  Thread.pass until thread.stop?
  [thread.kill.value, log].should == [nil, [:ensure]]
end

it "holds an interrupt back while it is masked" do
  log = []
  lambda do
    Thread.handle_interrupt(IOError => :never) do
      Thread.current.raise(IOError)
      log << Thread.pending_interrupt?
    end
  end.should_raise IOError
  log.should == [true]
end

it "excludes other threads with a Mutex" do
  mutex = Mutex.new
  count = 0
  Array.new(4) { Thread.new { 50.times { mutex.synchronize { count = count.tap { Thread.pass } + 1 } } } }.each(&:join)
  count.should == 200
  -> { mutex.synchronize { mutex.lock } }.should_raise ThreadError, "deadlock; recursive locking"
  Thread.new { mutex.lock }.join
  mutex.locked?.should == false
end

it "waits for a condition" do
  mutex = Mutex.new
  condition = ConditionVariable.new
  ready = false
  waiter = Thread.new { mutex.synchronize { condition.wait(mutex) until ready; mutex.owned? } }
  Thread.pass until waiter.stop?
  mutex.synchronize { ready = condition.signal }
  waiter.value.should == true
end

it "passes items through a bounded queue in order" do
  queue = SizedQueue.new(2)
  Thread.new { 100.times { |number| queue << number } && queue.close }
  Array.new(101) { queue.pop }.should == [*0...100, nil]
  Queue.new.pop(timeout: 0.001).should == nil
end

it "notices a deadlock" do
  -> { Queue.new.pop }.should_raise Exception, /\ANo live threads left/
end

it "lets the owner of a Monitor enter again" do
  monitor = Monitor.new
  monitor.synchronize { monitor.synchronize { Thread.new { monitor.try_enter }.value } }.should == false
end

# CRuby leaves the second until the thread next blocks.
if RUBY_ENGINE == "carmine"
  it "delivers an interrupt that came together with a signal whose handler raises" do
    former = trap(:USR2) { 1.then { raise "from the handler" } }
    main = Thread.current
    sender = Thread.new do
      Thread.pass until main.stop?
      Process.kill(:USR2, Process.pid)
      main.raise("from the thread")
    end
    lambda do
      sleep
    ensure
      turns = 0
      turns += 1 while sender.alive? || turns < 1000
    end.should_raise RuntimeError
    Thread.pending_interrupt?.should == false
  ensure
    trap(:USR2, former)
  end
end
