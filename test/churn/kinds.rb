# frozen_string_literal: true

require "openssl"
require "weakref"

# Ways to make something and drop it again.
module Churn
  Warning[:experimental] = false

  Kind = Struct.new(:count, :step) # rubocop:disable Lint/StructNewOverride

  class Holder; end

  module Mixin
    def mixed = 1
  end

  module Shouting
    refine(String) { def shout = upcase }
  end

  FINALIZER = proc {}
  HUGE_NUMBER = OpenSSL::BN.new(1) << 8_000_000
  WEAK_KEYS = ObjectSpace::WeakKeyMap.new

  # Each count is about what fills the heap twice.
  KINDS = {
    objects: [200_000, ->(i) { [Object.new, "a#{i}", { i => i }] }],
    symbols: [200_000, ->(i) { :"a#{i}" }],
    deduplicated_strings: [200_000, ->(i) { -"a#{i}" }],
    object_ids: [200_000, ->(_) { Object.new.object_id }],
    weak_references: [100_000, ->(_) { WeakRef.new(Object.new) }],
    weak_keys: [100_000, ->(i) { WEAK_KEYS["a#{i}"] = 1 }],
    finalizers: [100_000, ->(_) { ObjectSpace.define_finalizer(Object.new, FINALIZER) }],
    classes: [20_000, ->(_) { Class.new { include Mixin }.new.mixed }],
    singleton_classes: [30_000, ->(_) { Object.new.extend(Mixin).mixed }],
    structs: [10_000, ->(i) { Struct.new(:"a#{i}").new(1).to_a }],
    constants: [20_000, ->(i) { Holder.const_set("A#{i}", Class.new) && Holder.__send__(:remove_const, "A#{i}") }],
    methods: [50_000, ->(i) { Holder.remove_method(Holder.define_method("a#{i}") { 1 }) }],
    refinements: [10_000, ->(_) { Module.new { refine(String) { def a = 1 } } }],
    uses_of_refinements: [20_000, ->(_) { Module.new { using Shouting } }],
    evals: [20_000, ->(i) { eval("a#{i} = [:b#{i}, /c#{i}/]", binding, "file#{i}") }],
    regexps: [20_000, ->(i) { /a#{i}(?<b#{i}>.)/.match("a#{i}b") }],
    recursive_regexps: [10_000, ->(i) { /a#{i}(b\g<1>?)/.match("a#{i}b") }],
    fibers: [10_000, ->(_) { Fiber.new { Fiber.yield }.resume }],
    threads: [4000, ->(_) { Thread.new { Thread.current[:a] = 1 }.join }],
    files: [20_000, ->(_) { File.new(__FILE__).gets }]
  }.transform_values { Kind.new(*_1) }.freeze

  # Each is a small object that owns a megabyte outside the heap.
  OUTSIDE_KINDS = {
    buffers: Kind.new(100, ->(_) { IO::Buffer.new(1 << 20).tap { |buffer| 256.times { buffer.set_value(:U8, _1 << 12, 1) } } }),
    big_numbers: Kind.new(100, ->(i) { HUGE_NUMBER + i })
  }.freeze
end
