# frozen_string_literal: true

require "fcntl"
require "io/nonblock"
require_relative "../../support/subprocess"

Warning[:experimental] = false

it "stores numbers in either byte order" do
  buffer = IO::Buffer.new(8)
  buffer.set_values(%i[U16 s16 f32], 0, [0x0102, -2, 1.5]).should == 8
  buffer.get_string(0, 4).should == "\x01\x02\xfe\xff".b
  buffer.get_value(:f32, 4).to_r.should == 1.5r
  -> { buffer.get_value(:u32, 5) }.should_raise ArgumentError
end

it "changes a file through a mapping, until that is freed" do
  in_folder_with("data" => "abcdef") do
    buffer = File.open("data", "r+") { |file| IO::Buffer.map(file) }
    slice = buffer.slice(2, 3)
    slice.xor!(IO::Buffer.for(" "))
    buffer.free
    File.read("data").should == "abCDEf"
    -> { slice.get_string }.should_raise IO::Buffer::InvalidatedError
  end
end

it "moves bytes through a pipe" do
  IO.pipe do |reader, writer|
    IO::Buffer.for("hello").write(writer).should == 5
    IO::Buffer.string(5) { |buffer| buffer.read(reader) }.should == "hello"
  end
end

it "switches a descriptor's blocking for a block" do
  IO.pipe do |reader, _|
    reader.nonblock(false) { reader.fcntl(Fcntl::F_GETFL) & Fcntl::O_NONBLOCK }.should == 0
    reader.nonblock?.should == true
  end
end

it "gives a negated error number rather than wait for a nonblocking stream" do
  IO.pipe do |reader, writer|
    buffer = IO::Buffer.new(8)
    buffer.read(reader, 0).should == -Errno::EAGAIN::Errno
    buffer.write(reader, 1).should == -Errno::EBADF::Errno
    writer.write("abc")
    buffer.read(reader, 0, 2).should == 3
  end
end

it "locks a String against other changes while a block has its buffer" do
  text = +"abc"
  IO::Buffer.for(text) do |buffer|
    buffer.set_string("x")
    [-> { text << "d" }, -> { text.setbyte(0, 1) }, -> { text.freeze }].each do |change|
      change.should_raise RuntimeError, "can't modify string; temporarily locked"
    end
    (text.dup << "d").should == "xbcd"
  end
  -> { IO::Buffer.for(text) { raise IndexError } }.should_raise IndexError
  (text << "e").should == "xbce"
end

# CRuby dies of a bus error.
if RUBY_ENGINE == "carmine"
  it "raises for the part of a mapping that its file has lost" do
    in_folder_with("data" => "x" * 200_000) do
      buffer = File.open("data", "r+") { |file| IO::Buffer.map(file) }
      File.truncate("data", 10)
      buffer.get_string(0, 3).should == "xxx"
      -> { buffer.get_string }.should_raise IOError, "the mapped file was truncated"
      -> { buffer.set_value(:U8, 100_000, 1) }.should_raise IOError
    end
  end
end
