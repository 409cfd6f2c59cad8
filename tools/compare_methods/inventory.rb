# frozen_string_literal: true

# Prints this Ruby's modules, constants and methods, a fact a line: subject, tab, description.
# Arguments: the libraries to load, joined by commas, and then the modules to describe.
class Inventory
  VISIBILITIES = %w[public protected private].freeze
  # Carmine announces these at start-up, and CRuby has them only once RubyGems is loaded.
  LIBRARY_CONSTANTS = %i[Gem DidYouMean ErrorHighlight SyntaxSuggest RbConfig Monitor MonitorMixin].freeze

  attr_reader :facts #: Hash[String, String]

  # Of the whole program, if no module is named.
  #: (Array[String]) -> void
  def initialize(names)
    @facts = {}
    @whole_program = names.empty?
    names.each { |name| add_constant(name, Object.const_get(name)) if Object.const_defined?(name) }
    return unless @whole_program

    add_constant("Object", Object)
    add_methods("main.", TOPLEVEL_BINDING.receiver.singleton_class)
  end

  private

  def name_of(mod) = Module.instance_method(:name).bind_call(mod)

  def add_constant(path, value)
    if !(Module === value)
      @facts[path] = "a constant #{name_of(Kernel.instance_method(:class).bind_call(value))}"
      add_methods("#{path}.", value.singleton_class) if path == "ENV"
      add_methods("#{path}.", value.class) if path == "ARGF"
    elsif name_of(value) == path
      add_module(path, value)
    else
      @facts[path] = "another name for #{name_of(value)}"
    end
  end

  def add_module(path, mod)
    @facts[path] = Class === mod ? "class < #{mod.superclass.inspect.sub(/:0x\h+/, '')}" : "module"
    mixins = mod.included_modules - (Class === mod && mod.superclass ? mod.superclass.included_modules : [])
    mixins.each { |mixin| @facts["#{path} includes #{name_of(mixin)}"] = "a mixin" }
    add_methods("#{path}#", mod)
    add_methods("#{path}.", mod.singleton_class)
    add_constants(path, mod) if @whole_program || mod != Object
  end

  def add_constants(path, mod)
    (mod.constants(false) - (mod == Object ? LIBRARY_CONSTANTS + %i[Object Inventory] : [])).sort.each do |name|
      inner = mod == Object ? name.to_s : "#{path}::#{name}"
      add_constant(inner, mod.const_get(name, false))
    rescue LoadError, NameError => e
      @facts[inner] = "fails to load with #{e.class}"
    end
  end

  def add_methods(prefix, mod)
    VISIBILITIES.each do |visibility|
      mod.__send__(:"#{visibility}_instance_methods", false).sort.each do |name|
        @facts["#{prefix}#{name}"] = "#{visibility}, arity #{mod.instance_method(name).arity}"
      end
    end
    mod.undefined_instance_methods.each { |name| @facts["#{prefix}#{name}"] = "undefined" }
  end
end

$VERBOSE = nil
libraries, *names = ARGV
before = names.empty? && !libraries.empty? ? Inventory.new([]).facts : {}
libraries.split(",").each { |library| require library }
Inventory.new(names).facts.each { |subject, fact| puts "#{subject}\t#{fact}" unless before[subject] == fact }
