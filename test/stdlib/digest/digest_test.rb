# frozen_string_literal: true

require_relative "../../support/library"
require "digest"
require "digest/bubblebabble"

it "gives the published digests of abc" do
  { MD5: "900150983cd24fb0", RMD160: "8eb208f7e05d987a", SHA1: "a9993e364706816a", SHA256: "ba7816bf8f01cfea",
    SHA384: "cb00753f45a35e8b", SHA512: "ddaf35a193617aba" }.each do |name, start|
    Digest(name).hexdigest("abc").should.start_with? start
  end
end

it "gives one digest however the text is cut" do
  random = Random.new(2)
  text = random.bytes(2_500_000)
  cut = random.rand(text.size)
  first = Digest::SHA1.new << text[0, cut]
  (first.dup << text[cut..]).should == Digest::SHA1.new.update(text)
  first.digest!.should == Digest::SHA1.digest(text[0, cut])
  first.to_s.should == Digest::SHA1.hexdigest("")
end

it "builds a digest written in Ruby on update, finish and reset" do
  length = Class.new(Digest::Class) do
    def update(text) = tap { @size = @size.to_i + text.size }
    def reset = tap { @size = 0 }
    def finish = [@size].pack("n")
  end
  length.hexdigest("abc").should == "0003"
  -> { length.new.block_length }.should_raise RuntimeError, /does not implement block_length/
end

it "babbles" do
  Digest.bubblebabble("Pineapple").should == "xigak-nyryk-humil-bosek-sonax"
  Digest.bubblebabble("").should == "xexax"
end
