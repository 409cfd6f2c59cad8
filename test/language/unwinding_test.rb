# frozen_string_literal: true

def logged(log)
  yield
ensure
  log << :ensure
end

def first_even(numbers, log) = numbers.each { |number| logged(log) { return number if number.even? } }
def orphan = proc { return 1 }
def keep(&block) = block

it "runs ensure clauses for every way out" do
  log = []
  first_even([1, 2, 3], log).should == 2
  logged(log) { break 3 }.should == 3
  catch(:tag) { logged(log) { throw :tag, 4 } }.should == 4
  -> { logged(log) { raise "out" } }.should_raise RuntimeError
  log.size.should == 5
end

it "runs ensure clauses for jumps inside a loop" do
  log = []
  count = 0
  result = while count < 9
             begin
               count += 1
               next if count == 1
               redo if count == 2
               break :done
             ensure
               log << count
             end
           end
  [result, log].should == [:done, [1, 2, 3]]
end

it "jumps across built-in methods that call back" do
  catch(:tag) { Hash.new { throw :tag, 1 }[0] }.should == 1
  -> { "abc".gsub("b") { return 2 } }.call.should == 2
  [2, 1].sort { |left| break 3 if left }.should == 3
end

it "retries, and keeps $! only while a rescue clause runs" do
  seen = []
  begin
    seen << $!
    raise "again" if seen.size < 3
  rescue RuntimeError
    seen << $!.message
    retry
  end
  seen.push($!).should == [nil, "again", nil, nil]
end

it "records the exception being handled as the cause" do
  error = lambda do
    raise "first"
  ensure
    raise "second"
  end.should_raise(RuntimeError, "second")
  error.cause.message.should == "first"
end

it "refuses to jump to a frame that is gone" do
  -> { orphan.call }.should_raise(LocalJumpError).reason.should == :return
  -> { keep { break 2 }.call }.should_raise(LocalJumpError).exit_value.should == 2
  -> { throw :nowhere }.should_raise UncaughtThrowError, "uncaught throw :nowhere"
end

it "turns any endless recursion into SystemStackError" do
  mirror = Class.new do
    def plain = plain + 1
    def inspect = [self.class.new].inspect
    def evaluated = eval("evaluated", binding, __FILE__, __LINE__)
  end.new
  %i[plain inspect evaluated].each do |name|
    -> { mirror.send(name) }.should_raise SystemStackError
    -> { Fiber.new { mirror.send(name) }.resume }.should_raise SystemStackError if RUBY_ENGINE == "carmine"
  end
end

it "recurses 9,000 calls deep" do
  Class.new { def depth(count) = count == 0 ? 0 : 1 + depth(count - 1) }.new.depth(9000).should == 9000
end

it "names built-in methods in backtraces, at their caller's line" do
  error = -> { [0].each { |zero| 1 / zero } }.should_raise(ZeroDivisionError)
  error.backtrace_locations.first(3).map { |place| [place.label, place.lineno] }.should ==
    ["Integer#/", "block (3 levels) in <main>", "Array#each"].product([__LINE__ - 2])
end
