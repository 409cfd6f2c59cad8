# frozen_string_literal: true

require "stringio"
require_relative "../../support/subprocess"

it "does what a File does" do
  random = Random.new(9)
  in_folder_with do
    File.open("data", "wb+") do |file|
      io = StringIO.new("".b)
      1000.times do
        size = random.rand(1..40)
        step = [[:write, "ab\n" * size], [:read, size], [:gets], [:gets, "b", size], [:getc], [:seek, size * 9], [:eof?], [:pos]].sample(random:)
        io.public_send(*step).should == file.public_send(*step)
      end
      io.string.should == file.tap(&:rewind).read
    end
  end
end

it "writes into the String that it was given, in that one's encoding" do
  text = "".encode("ISO-8859-1")
  StringIO.new(text).puts("é", 1)
  text.should == "é\n1\n".encode("ISO-8859-1")
end

it "only reads a frozen String" do
  -> { StringIO.new("a").write("b") }.should_raise IOError, "not opened for writing"
  -> { StringIO.new("a", "w") }.should_raise Errno::EACCES
end

it "puts back more than it has read" do
  io = StringIO.new(+"abc")
  io.getc
  io.ungetc("xyz")
  io.read.should == "xyzbc"
end

it "fills a gap with zeros" do
  io = StringIO.new(+"abc")
  io.pos = 5
  io.write("abc")
  io.string.should == "abc\0\0abc"
end

it "lets a US-ASCII string take on the encoding of what is written to it" do
  io = StringIO.new("".encode("US-ASCII"))
  io << "a" << "é"
  io.string.should == "aé"
end
