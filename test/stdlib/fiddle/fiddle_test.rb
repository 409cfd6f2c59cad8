# frozen_string_literal: true

require "fiddle/import"

def c_function(name, parameters, result) = Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], parameters, result)

it "passes and returns each kind of value" do
  c_function("strlen", [:voidp], :size_t).call("hello").should == 5
  c_function("labs", [:long], :long).call(-2**62).should == 2**62
  c_function("strtoull", %i[const_string voidp int], Fiddle::TYPE_ULONG_LONG).call("ffffffffffffffff", nil, 16).should == 2**64 - 1
  -> { c_function("abs", [:int], :int).call(2**31) }.should_raise RangeError
  c_function("strchr", %i[const_string int], :const_string).call("abc", 98).should == "bc"
  Fiddle::Function.new(Fiddle.dlopen("libm.so.6")["powf"], %i[float float], :float).call(2, 0.5).should.between?(1.4142, 1.4143)
end

it "calls a variadic function, which writes into a String" do
  buffer = "\0" * 32
  size = c_function("snprintf", %i[voidp size_t const_string variadic], :int).call(buffer, 32, "%d %s %.1f", :int, -7, :const_string, "and", :double, 2.5)
  buffer[0, size].should == "-7 and 2.5"
end

it "keeps the error number of the latest call" do
  c_function("close", [:int], :int).call(-1).should == -1
  Fiddle.last_error.should == Errno::EBADF::Errno
end

it "sorts with a closure, and lets its exception through" do
  sort = c_function("qsort", %i[voidp size_t size_t voidp], :void)
  random = Random.new(3)
  numbers = Array.new(200) { random.rand(-1000..1000) }
  bytes = numbers.pack("l*")
  sort.call(bytes, numbers.size, 4, Fiddle::Closure::BlockCaller.new(:int, %i[voidp voidp]) { |left, right| left[0, 4].unpack1("l") <=> right[0, 4].unpack1("l") })
  bytes.unpack("l*").should == numbers.sort
  -> { sort.call(bytes, 2, 4, Fiddle::Closure::BlockCaller.new(:int, %i[voidp voidp]) { raise "no order" }) }.should_raise RuntimeError, "no order"
end

it "frees memory at the end of a block" do
  pointer = Fiddle::Pointer.malloc(8, Fiddle::RUBY_FREE) do |memory|
    memory[0, 3] = "abc"
    memory[1] = 255
    [memory[1], (memory + 2).to_s, (memory + 2).size, memory.ref.ptr].should == [-1, "c", 6, memory]
    memory
  end
  pointer.freed?.should == true
  -> { Fiddle::NULL[0] }.should_raise Fiddle::DLError
end

it "imports functions and structs by their C declarations" do
  library = Module.new do
    extend Fiddle::Importer
    dlload "libc.so.6"
    extern "int clock_gettime(int, void*)"
  end
  time = library.struct(["long seconds", "long nanoseconds"]).malloc(Fiddle::RUBY_FREE)
  library.clock_gettime(Process::CLOCK_REALTIME, time).should == 0
  time.seconds.should > 1_600_000_000
  -> { Fiddle::Handle::DEFAULT["no_such_symbol"] }.should_raise Fiddle::DLError, 'unknown symbol "no_such_symbol"'
end

it "views a pointer's memory as bytes until it is released" do
  pointer = Fiddle::Pointer[+"a\xFF"]
  view = Fiddle::MemoryView.export(pointer) do |open|
    pointer[0] = 98
    [open.obj, open.byte_size, open.ndim, open.readonly?, open[0], open[1], open.to_s].should == [pointer, 2, 1, true, 98, 255, "b\xFF".b]
    -> { open[0, 0] }.should_raise IndexError, "wrong number of index (2 for 1)"
    -> { open[2] }.should_raise IndexError if RUBY_ENGINE == "carmine"
    open
  end
  [view.obj, view.byte_size, view[0], view.to_s].should == [nil, nil, nil, ""]
  ["text", Fiddle::NULL].each { |target| -> { Fiddle::MemoryView.new(target) }.should_raise ArgumentError, /Unable to get a memory view/ }
end
