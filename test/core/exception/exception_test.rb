# frozen_string_literal: true

it "builds what raise is given" do
  -> { raise KeyError.new("old", key: nil), "new" }.should_raise(KeyError, "new").key.should == nil
  -> { raise IOError, "given", ["here:1"] }.should_raise(IOError).backtrace.should == ["here:1"]
  -> { raise "x", cause: IOError.new }.should_raise(RuntimeError).cause.class.should == IOError
  -> { raise 1 }.should_raise TypeError, "exception class/object expected"
end

it "reports the causes too" do
  cause = IOError.new("first\nmore").tap { |error| error.set_backtrace(["a.rb:1"]) }
  error = -> { raise ArgumentError, "second", ["b.rb:2", "c.rb:3"], cause: cause }.should_raise(ArgumentError)
  error.full_message(highlight: false).should == "b.rb:2: second (ArgumentError)\n\tfrom c.rb:3\na.rb:1: first (IOError)\nmore\n"
end

it "finds the class of a system error by its number" do
  error = SystemCallError.new("a.txt", Errno::ENOENT::Errno)
  [error.class, error.message].should == [Errno::ENOENT, "No such file or directory - a.txt"]
end

it "says which name was missing, and where" do
  error = -> { 1.nothing(2) }.should_raise(NoMethodError, "undefined method 'nothing' for an instance of Integer")
  [error.name, error.receiver, error.args].should == [:nothing, 1, [2]]
  -> { Comparable::Nothing }.should_raise NameError, "uninitialized constant Comparable::Nothing"
end

it "names the built-in method that a program called, and not that method's helpers" do
  error = -> { File.read("/no/such/file") }.should_raise Errno::ENOENT
  error.backtrace_locations[0].label.should == "IO.read"
end

it "tells whether a missing method could have been a private one" do
  calls = [-> { absent(1) }, -> { __send__(:absent) }, -> { 1.absent }, -> { public_send(:absent) }]
  calls.map { |call| call.should_raise(NoMethodError).private_call? }.should == [true, true, false, false]
end

it "gives `instance_eval` and its like a line in a backtrace" do
  label = proc { caller_locations(1, 1)[0].label }
  [instance_eval(&label), instance_exec(&label), Class.new.class_eval(&label), Module.new.module_exec(&label)].should ==
    ["BasicObject#instance_eval", "BasicObject#instance_exec", "Module#class_eval", "Module#module_exec"]
  Class.new.class_eval("caller_locations(1, 1)[0].label", __FILE__, __LINE__).should == "Module#class_eval"
end

it "shows a method of an internal file as a built-in one" do
  holder = Object.new
  holder.instance_eval("def outer(&) = inner(&); def inner = yield", "<internal:made>", 1)
  locations = nil
  holder.outer { locations = caller_locations(1).first(1) }
  locations.map { |location| [location.base_label, location.path] }.should == [["outer", __FILE__]]
end

it "passes the backtrace to a program's own `set_backtrace` when it raises" do
  watched = Class.new(StandardError) do
    attr_reader :given

    def set_backtrace(lines) = super(@given = lines)
  end
  error = -> { raise watched }.should_raise(watched)
  error.given.should == error.backtrace
  error.backtrace_locations.map(&:to_s).should == error.given
end

it "names `throw` in the backtrace of one that nothing catches" do
  -> { throw :nowhere }.should_raise(UncaughtThrowError).backtrace_locations[0].label.should == "Kernel#throw"
end

it "gives `new` a line in a backtrace unless it is called directly and without a block" do
  plain = Class.new do
    attr_reader :label

    def initialize = @label = caller_locations(1, 1)[0].label
  end
  wrapped = Class.new(plain) { def self.new = super.itself }
  [plain.new, plain.new { 1 }, wrapped.new].map { |made| made.label == "Class#new" }.should == [false, true, true]
end
