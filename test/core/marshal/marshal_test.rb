# frozen_string_literal: true

Parcel = Struct.new(:weight)
Stamp = Data.define(:price)
class Shelf < Array; end
module Fragile; end

class Note
  attr_reader :text

  def initialize(text) = @text = text
  def ==(other) = other.instance_of?(self.class) && text == other.text
end

class Memo < Note
  def marshal_dump = [text]
  def marshal_load(parts) = @text = parts.first
end

class Telegram < Note
  def _dump(_depth) = text
  def self._load(text) = new(text)
end

def round_trip(value) = Marshal.load(Marshal.dump(value))

def random_value(random, depth)
  case random.rand(depth > 0 ? 9 : 5)
  when 0 then random.rand((-2**random.rand(90))..(2**random.rand(90)))
  when 1 then (random.rand - 0.5) * (10.0**random.rand(-20..20))
  when 2 then [:a, :é, "é", "\xff".b, "x".encode("UTF-16LE"), /é+/i].sample(random: random)
  when 3 then [nil, true, false, 1..5, 2r, 3i, String, Kernel].sample(random: random)
  when 4 then Telegram.new("stop")
  when 5 then Array.new(random.rand(4)) { random_value(random, depth - 1) }
  when 6 then { random.rand(9) => random_value(random, depth - 1), set: Set[1, "a"] }
  else [Parcel, Stamp, Note, Memo].sample(random: random).new(random_value(random, depth - 1))
  end
end

it "writes format 4.8" do
  Marshal.dump([0, 122, 123, -124, 2**30, 1.5, 100.0, :a, :a, "é"]).should ==
    "\x04\b[\x0Fi\x00i\x7Fi\x01{i\xFF\x84l+\a\x00\x00\x00@f\b1.5f\b1e2:\x06a;\x00I\"\a\xC3\xA9\x06:\x06ET".b
  Marshal.dump(1...2).should == "\x04\bo:\nRange\b:\texclT:\nbegini\x06:\bendi\a".b
end

it "reads back whatever it writes" do
  random = Random.new(8)
  300.times do
    value = random_value(random, 4)
    round_trip(value).should == value
  end
end

it "keeps sharing, cycles, subclasses, extensions and defaults" do
  shelf = Shelf.new.extend(Fragile)
  shelf.push(shelf, label = +"label", label, Hash.new(7).compare_by_identity)
  copy = round_trip(shelf)
  [copy.class, copy.is_a?(Fragile), copy[0].equal?(copy), copy[1].equal?(copy[2]), copy[3][:absent], copy[3].compare_by_identity?].should ==
    [Shelf, true, true, true, 7, true]
end

it "keeps an exception's message, backtrace and details" do
  error = -> { {}.fetch(:key) }.should_raise KeyError
  copy = round_trip(error)
  [copy.message, copy.backtrace, copy.key].should == [error.message, error.backtrace, :key]
end

it "freezes and visits what it loads, if asked to" do
  Marshal.load(Marshal.dump([+"a", Note.new([])]), freeze: true).then { |list| [list, *list, list.last.text] }.all?(&:frozen?).should == true
  Marshal.load(Marshal.dump([1, [2]]), ->(value) { value.is_a?(Integer) ? -value : value }).should == [-1, [-2]]
end

it "refuses what cannot be restored" do
  [-> {}, Hash.new { 0 }, Class.new, $stdout, [].each, Object.new.tap { |object| def object.own = 1 }].each do |value|
    -> { Marshal.dump(value) }.should_raise TypeError
  end
  -> { Marshal.dump([[[1]]], 2) }.should_raise ArgumentError, "exceed depth limit"
end

it "raises on a dump that is cut short or damaged" do
  dump = Marshal.dump([Parcel.new(2**70), { "k" => 1.5 }, :a, :a, Note.new(1..2)])
  dump.bytesize.times { |size| -> { Marshal.load(dump.byteslice(0, size)) }.should_raise ArgumentError }
  ["\x04\b@\x06", "\x04\b;\x06", "\x04\bo:\x0AArray\x00", "\x04\bo:\x09Nope\x00", "\x04\b\x01"].each do |damaged|
    -> { Marshal.load(damaged) }.should_raise ArgumentError
  end
  -> { Marshal.load("\x05\x000") }.should_raise TypeError
end

Proxy = Struct.new(:content) do
  def marshal_dump = content
  def marshal_load(content) = self.content = content
end

it "refuses what `marshal_dump` gives if that is of the same class" do
  -> { Marshal.dump(Proxy.new(Proxy.new(1))) }.should_raise RuntimeError, "Proxy#marshal_dump returned same class instance"
end

it "gives an object the variables of what it is loaded from" do
  content = [1].tap { |list| list.instance_variable_set(:@note, 2) }
  Marshal.load(Marshal.dump(Proxy.new(content))).instance_variable_get(:@note).should == 2
end

it "writes the name of a zone once" do
  Marshal.dump([Time.utc(2000), Time.utc(2001)]).scan("UTC").size.should == 1
end
