# frozen_string_literal: true

require_relative "../support/subprocess"

# What the block gives before and after `change`, from sites that are warm.
def around(change)
  Array.new(8) do |round|
    change.call if round == 4
    yield
  end.uniq
end

it "notices a redefined operator, and its return" do
  list = [1]
  [[Integer, :*, -> { list[0] * 2 }], [Float, :-, -> { 3.5 - list[0] }], [Array, :[], -> { list[0] }], [Array, :size, -> { list.size }],
   [Symbol, :==, -> { list.first.class.name.to_sym == :Integer }], [Integer, :to_s, -> { "#{list.first}!".size }]].each do |owner, name, work|
    before = work.call
    owner.alias_method(:original, name)
    results = around(-> { owner.remove_method(name).define_method(name) { |*| "patched" } }, &work)
    owner.remove_method(name).alias_method(name, :original)
    owner.remove_method(:original)
    results.should == [before, name == :to_s ? 8 : "patched"]
    work.call.should == before
  end
end

it "keeps built-in iterators counting when Integer#+ is replaced" do
  Integer.alias_method(:original, :+)
  Integer.remove_method(:+).define_method(:+) { |_| 99 }
  seen = []
  3.times { |index| seen << index }
  Integer.remove_method(:+).alias_method(:+, :original)
  seen.should == [0, 1, 2]
end

it "notices every change to the methods that a site can reach" do
  mixin = Module.new
  base = Class.new { def name = :base }
  klass = Class.new(base) { include mixin }
  object = klass.new
  around(-> { mixin.include(Module.new { def name = :late }) }) { object.name }.should == %i[base late]
  around(-> { klass.define_method(:name) { :own } }) { object.name }.should == %i[late own]
  around(-> { klass.prepend(Module.new { def name = :front }) }) { object.name }.should == %i[own front]
  around(-> { object.define_singleton_method(:name) { :single } }) { object.name }.should == %i[front single]
  around(-> { klass.define_method(:initialize) { @made = true } }) { klass.new.instance_variables }.should == [[], [:@made]]
end

SHADE = :top

class Painted
  def shade = SHADE
end

it "notices every change to the constants that a site can reach" do
  palette = Module.new { const_set(:SHADE, :palette) }
  around(-> { Painted.include(palette) }) { Painted.new.shade }.should == %i[top palette]
  around(-> { Painted.const_set(:SHADE, :own) }) { Painted.new.shade }.should == %i[palette own]
  around(-> { Painted.send(:remove_const, :SHADE) }) { Painted::SHADE }.should == %i[own palette]
end

it "notices that an object has been frozen" do
  object = Class.new { attr_writer :value }.new
  3.times { object.value = 1 }
  -> { around(-> { object.freeze }) { object.value = 2 } }.should_raise FrozenError
end

it "calls a Hash's redefined `size` at a site that has computed it in place" do
  source = "size = ->(hash) { [hash.size, hash.empty?] }; p size[{ a: 1 }]; Hash.prepend(Module.new { def size = 5 }); p size[{}]"
  run_ruby("-e", source).output.should == "[1, false]\n[5, true]\n"
end
