# frozen_string_literal: true

class Gadget
  attr_reader :size

  def self.build; end
  def tune(first, second = 1, *rest, key:, other: 2, **options, &block); end
  def relay(...); end
  alias adjust tune
  def respond_to_missing?(name, _all) = name == :ghost
  def method_missing(name, *arguments, **keywords) = name == :ghost ? [arguments, keywords] : super
end

class Gizmo < Gadget; end

it "describes a method by its receiver, owner and parameters" do
  methods = [Gizmo.new.method(:adjust), Gadget.new.method(:relay), Gizmo.method(:build), Gadget.instance_method(:size), 1.method(:+)]
  methods.map { |method| method.inspect.sub(/ #{Regexp.escape(__FILE__)}:\d+/, "") }.should == [
    "#<Method: Gizmo(Gadget)#adjust(tune)(first, second=..., *rest, key:, other: ..., **options, &block)>",
    "#<Method: Gadget#relay(...)>", "#<Method: Gizmo(Gadget).build()>", "#<UnboundMethod: Gadget#size()>", "#<Method: Integer#+(_)>"
  ]
  Gadget.instance_method(:size).source_location.should == [__FILE__, 4]
end

it "makes a method of what `respond_to_missing?` promises" do
  gadget = Gadget.new
  ghost = gadget.method(:ghost)
  [ghost.call(1, key: 2), ghost.arity, ghost.parameters].should == [[[1], { key: 2 }], -1, [[:rest]]]
  [ghost, gadget.method(:ghost)].uniq.size.should == 1
end

it "shows a built-in method with optional parameters as taking a list" do
  method = Enumerable.instance_method(:cycle)
  [method.arity, method.parameters].should == [-1, [[:rest]]]
end

it "gives a built-in method with optional parameters the arity that CRuby does" do
  [method(:Integer), Kernel.method(:Float), Dir.method(:glob), [].method(:inject), [].method(:each_with_index)].map(&:arity).should == [-2, -2, -2, -1, -1]
  method(:Integer).curry.call("12").should == 12
end

it "asks `respond_to_missing?` for a missing method, and never `respond_to?`" do
  ghost = Object.new
  def ghost.respond_to?(*) = raise("asked")
  def ghost.respond_to_missing?(name, _private) = name == :haunt
  ghost.method(:haunt).name.should == :haunt
  -> { ghost.method(:rest) }.should_raise NameError
end
