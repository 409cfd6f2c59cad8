# frozen_string_literal: true

it "describes its parameters" do
  [proc {}, proc { |a, b = 1| }, ->(a, b = 1) {}, proc { |*a| }, ->(a, k:) {}, ->(k: 1) {}].map(&:arity).should == [0, 1, -2, -1, 2, -1]
  ->(a, b = 1, *c, d:, e: 1, **f, &g) {}.parameters.should == [%i[req a], %i[opt b], %i[rest c], %i[keyreq d], %i[key e], %i[keyrest f], %i[block g]]
end

it "composes and curries" do
  add = ->(left, right) { left + right }
  (add.curry[1] >> 10.method(:*) >> :to_s.to_proc).call(2).should == "30"
end

it "binds a method to another receiver" do
  base = Class.new { def name = :base }
  object = Class.new(base) { def name = :own }.new
  [base.instance_method(:name).bind_call(object), object.method(:name).super_method.owner].should == [:base, base]
  -> { base.instance_method(:name).bind(1) }.should_raise TypeError
end

it "makes a Method of what respond_to_missing? promises" do
  ghost = Class.new do
    def respond_to_missing?(*) = true
    def method_missing(name, value) = [name, value]
  end.new
  [1].map(&ghost.method(:anything)).should == [[:anything, 1]]
end
