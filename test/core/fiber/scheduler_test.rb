# frozen_string_literal: true

require "timeout"
require "zlib"
require_relative "../../support/fiber_scheduler"
require_relative "../../support/subprocess"

Warning[:experimental] = false

it "is current only in a fiber that does not block, and is closed when its thread ends" do
  seen = []
  calls = TestScheduler.run do |scheduler|
    seen << Fiber.scheduler.equal?(scheduler) << Fiber.current_scheduler << Fiber.blocking?
    Fiber.schedule { seen << Fiber.current_scheduler.equal?(scheduler) << Fiber.blocking { Fiber.current_scheduler } << Fiber.blocking? }
  end
  seen.should == [true, nil, 1, true, nil, false]
  calls.should == [:fiber, :close]
  -> { Fiber.schedule { nil } }.should_raise RuntimeError
  -> { Fiber.set_scheduler(Object.new) }.should_raise ArgumentError
end

it "is closed by its successor, by scheduler_close if it has that" do
  calls = TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:scheduler_close) { @calls << :scheduler_close }
    Fiber.set_scheduler(nil)
  end
  calls.should == [:scheduler_close]
end

it "runs the main thread's fibers before the exit handlers" do
  script = "at_exit { p 3 }; Fiber.set_scheduler(TestScheduler.new); Fiber.schedule { sleep 0; p 2 }; p 1"
  run_ruby("-r", File.expand_path("../../support/fiber_scheduler.rb", __dir__), "-e", script).output.should == "1\n2\n3\n"
end

it "hands a Queue's items from fiber to fiber, and times a pop out" do
  got = []
  calls = TestScheduler.run do
    queue = SizedQueue.new(1)
    Fiber.schedule { 4.times { |i| got << queue.pop(timeout: (0.001 if i == 3)) } }
    Fiber.schedule { 3.times { |i| queue << i } }
  end
  got.should == [0, 1, 2, nil]
  (calls & [:block, :unblock]).size.should == 2
end

it "lets fibers of one thread share a Mutex and a ConditionVariable" do
  steps = []
  TestScheduler.run do
    mutex = Mutex.new
    condition = ConditionVariable.new
    Fiber.schedule { mutex.synchronize { steps << :waits << (condition.wait(mutex) && :woken) } }
    Fiber.schedule { mutex.synchronize { condition.signal.then { sleep 0.001 }.then { steps << :signalled } } }
  end
  steps.should == [:waits, :signalled, :woken]
end

it "is unblocked from another thread" do
  steps = []
  TestScheduler.run do
    gate = Queue.new
    Fiber.schedule { steps << Thread.new { gate.pop }.value }
    Fiber.schedule { (steps << :first).then { gate << :second } }
  end
  steps.should == [:first, :second]
end

it "lets one fiber fill a pipe while another drains it" do
  text = nil
  calls = TestScheduler.run do
    reader, writer = IO.pipe
    Fiber.schedule { text = reader.read(200_001) }
    Fiber.schedule { writer.write("a" * 200_000) }
    Fiber.schedule { sleep(0.001).then { writer.write("b") } }
  end
  text.count("a").should == 200_000
  calls.should.include?(:io_wait)
end

it "passes the timeout of a wait on" do
  results = []
  TestScheduler.run do
    reader, writer = IO.pipe
    Fiber.schedule { results << reader.wait_readable(0.001) << writer.wait_writable.equal?(writer) << reader.wait(IO::READABLE, 0) }
  end
  results.map { |result| result || nil }.should == [nil, true, nil]
end

it "interrupts a fiber whose stream is closed" do
  error = nil
  calls = TestScheduler.run do
    reader, writer = IO.pipe
    Fiber.schedule do
      reader.read(1)
    rescue IOError => e
      error = e
    end
    Fiber.schedule { [reader, writer].each(&:close) }
  end
  error.message.should == "stream closed in another thread"
  calls.should.include?(:fiber_interrupt)
end

it "moves bytes through io_read, io_write, io_pread and io_pwrite" do
  written = []
  read = []
  in_folder_with("file" => "") do
    TestScheduler.run do |scheduler|
      scheduler.define_singleton_method(:io_read) { |_io, buffer, _length, offset| buffer.set_string("hook\n", offset) }
      scheduler.define_singleton_method(:io_pread) { |_io, buffer, from, _length, offset| from == 9 ? -Errno::EIO::Errno : buffer.set_string(from.to_s, offset) }
      scheduler.define_singleton_method(:io_write) { |_io, buffer, _length, _offset| (written << buffer.get_string).then { buffer.size } }
      scheduler.define_singleton_method(:io_pwrite) { |_io, buffer, from, _length, _offset| (written << from).then { buffer.size } }
      file = File.open("file", "r+")
      Fiber.schedule do
        file.syswrite("out")
        file.pwrite("x", 7)
        read << file.gets << file.pread(1, 3)
        file.pread(1, 9)
      rescue Errno::EIO => e
        read << e.class
      end
      file.close
    end
  end
  written.should == ["out", 7]
  read.should == ["hook\n", "3", Errno::EIO]
end

it "leaves select, waiting for a child, timeouts and closing to the optional hooks" do
  results = []
  TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:io_select) { |*arguments| arguments.size }
    scheduler.define_singleton_method(:process_wait) { |pid, flags| Fiber.blocking { Process::Status.wait(pid, flags) }.tap { results << :waited } }
    scheduler.define_singleton_method(:timeout_after) { |seconds, *, &block| block.call(seconds + 1) }
    scheduler.define_singleton_method(:io_close) { |_io| (results << :closing).then { false } }
    Fiber.schedule do
      results << IO.select([], [], [], 5) << Timeout.timeout(5) { |seconds| seconds }
      Process.wait(spawn("exit 3"))
      results << $?.exitstatus
      File.open(File::NULL).close
    end
  end
  results.uniq.should == [4, 6, :waited, 3, :closing]
end

it "can have another thread do long work, once, while other fibers run" do
  text = Random.new(1).bytes(100_000)
  steps = []
  last = nil
  TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:blocking_operation_wait) { |work| Thread.new { sleep(0.001).then { (last = work).call } }.join }
    Fiber.schedule { steps << (Zlib.inflate(Zlib.deflate(text)) == text) }
    Fiber.schedule { steps << :other }
  end
  steps.should == [:other, true]
  -> { last.call }.should_raise RuntimeError
end

it "passes on what the hook for long work raises" do
  error = nil
  TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:blocking_operation_wait) { |_work| raise IOError, "refused" }
    Fiber.schedule { error = -> { Zlib.deflate("a" * 100_000) }.should_raise(IOError) }
  end
  error.message.should == "refused"
end

it "gets a turn from a fiber that never waits, while an interrupt is put off" do
  turns = 0
  busy = lambda do |file|
    Thread.new(Thread.current) { |target| target.raise(IOError) }.join
    Fiber.schedule { Thread.handle_interrupt(IOError => :never) { file.syswrite("a").then { file.sysread(1) } } }
  end
  TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:yield) { turns += 1 }
    File.open("/dev/zero", "r+") do |file|
      -> { Thread.handle_interrupt(IOError => :never) { Fiber.blocking { busy.call(file) } } }.should_raise IOError
    end
  end
  turns.should >= 1
end
