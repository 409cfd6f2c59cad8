# frozen_string_literal: true

# A site's first call takes the general path, and later ones take what it has learnt. Both must bind alike.
PARAMETERS = [
  ["", "a", "a, b"], ["", "", "c = :c", "c = :c, d = [c]"], ["", "", "*rest"], ["", "", "", "z"],
  ["", "", "x: :x", "x:, y: :y", "y: :y, x: [y]"], ["", "", "**others"], ["", "&block"]
].freeze
ARGUMENTS = [
  ["", "1", "1, 2", "1, 2, 3"], ["", "", "*list"], ["", "", "x: 4", "y: 5, x: 4", "y: 5", "w: 6", "**keywords"],
  ["", "", "&given"]
].freeze
LISTS = [[], [7], [7, 8], [{ x: 9 }], [Hash.ruby2_keywords_hash({ x: 9 })]].freeze
KEYWORDS = [nil, {}, { x: 10 }, { y: 11, x: 10 }, { "x" => 12, x: 10 }].freeze
BLOCKS = [nil, proc { :proc }, :itself].freeze

def pick(choices, random) = choices.map { |group| group.sample(random:) }.reject(&:empty?).join(", ")

def outcome
  yield
rescue ArgumentError => e
  e.message
end

def class_taking(parameters)
  seen = "[#{parameters.scan(/(?:\A|, )\**(\w+)/).join(", ")}, (yield 0 if block_given?), #{"block&.call(0)" if parameters.include?("&")}]"
  Class.new { class_eval("attr_reader :seen; def initialize(#{parameters}) = @seen = #{seen}; def take(#{parameters}) = #{seen}".gsub("[, ", "["), __FILE__, __LINE__) }
end

def site_for(klass, form, arguments)
  body = { call: "allocate.take(#{arguments})", new: "new(#{arguments}).seen", super: "allocate.take(list, keywords, given)",
           forward: "allocate.forward(#{arguments})" }.fetch(form)
  Class.new(klass) do
    class_eval("def take(list, keywords, given) = super(#{arguments})", __FILE__, __LINE__) if form == :super
    class_eval("def forward(...) = take(...); def self.run(list, keywords, given) = #{body}", __FILE__, __LINE__)
  end
end

it "binds arguments alike on a site's first call and its later ones" do
  random = Random.new(4)
  1500.times do
    klass = class_taking(pick(PARAMETERS, random))
    arguments = pick(ARGUMENTS, random)
    warm = site_for(klass, %i[call new super forward].sample(random:), arguments)
    5.times do
      values = [LISTS, KEYWORDS, BLOCKS].map { |choices| choices.sample(random:) }
      outcome { warm.run(*values) }.should == outcome { site_for(klass, :call, arguments).run(*values) }
    end
  end
end

it "sends a module's `super` to the right method for each of many classes" do
  shared = Module.new { def name(prefix) = super + 1 }
  objects = Array.new(20) { |number| Class.new(Class.new { define_method(:name) { |_| number } }) { include shared }.new }
  plain = Array.new(20) { |number| Class.new(Class.new { class_eval("def name(_) = #{number}", __FILE__, __LINE__) }) { include shared }.new }
  3.times { (objects + plain).flat_map { |object| [object.name(0), object.name(0)] }.should == (1..20).flat_map { [_1, _1] } * 2 }
end

it "follows a method that is redefined above a warm `super`" do
  base = Class.new { def value = 1 }
  object = Class.new(base) { def value = super + 0 }.new
  Array.new(3) { object.value }.should == [1, 1, 1]
  base.class_eval { remove_method :value; def value = 2 }
  Array.new(3) { object.value }.should == [2, 2, 2]
end

it "gives an anonymous `**` that got nothing to a Hash literal and to `super` in an eval" do
  base = Class.new { def pass(*given, **keywords) = [given, keywords] }
  object = Class.new(base) { class_eval("def pass(*, **) = [{ ** }, eval('super')]", __FILE__, __LINE__) }.new
  3.times { object.pass(1).should == [{}, [[1], {}]] }
end

it "keeps calling the right methods at a site that sees very many classes" do
  objects = Array.new(30) { |number| Class.new { class_eval("def number = #{number}", __FILE__, __LINE__) }.new }
  10.times { objects.map { |object| object.number }.should == [*0...30] }
end

it "follows changes at a site that sees hundreds of classes" do
  parent = Class.new { attr_accessor :size }
  classes = Array.new(300) { |i| Class.new(parent) { class_eval("def size = #{i}") if i.odd? } }
  objects = classes.each_with_index.map { |klass, i| klass.new.tap { |object| object.size = i } } + ["abc", [1], 7]
  sizes = -> { objects.map { |object| object.size } }
  20.times { sizes.call.should == [*0...300, 3, 1, 8] }
  classes[5].remove_method(:size)
  objects[5].size = :stored
  classes[6].define_method(:size) { :defined }
  objects[8].remove_instance_variable(:@size)
  20.times { sizes.call.values_at(5, 6, 7, 8).should == [:stored, :defined, 7, nil] }
  classes[7].class_eval { private :size }
  -> { sizes.call }.should_raise(NoMethodError)
end

it "adds variables through a writer to objects of any room and state" do
  names = Array.new(40) { |i| :"field#{i}" }
  klass = Class.new { attr_accessor(*names) }
  fill = eval("->(object) { #{names.each_with_index.map { |name, i| "object.#{name} = #{i}" }.join('; ')}; object }")
  Array.new(50) { fill.call(klass.new) }.each do |object|
    names.map { |name| object.public_send(name) }.should == [*0...40]
    object.instance_variables.size.should == 40
  end
  -> { fill.call(klass.new.freeze) }.should_raise(FrozenError)
end
