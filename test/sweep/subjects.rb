# frozen_string_literal: true

require_relative "awkward"
require_relative "vocabulary"

module Sweep
  # Some receivers, as source, and the methods to call on them. `extras` are arguments that get past the first checks.
  Subject = Struct.new(:name, :receivers, :arities, :extras, :keywords)

  # Only classes that compute are swept by reflection. Whatever reaches the system has its methods listed, and a list
  # must not gain one that signals, starts a process, changes an identity, a limit or the working directory, takes a
  # descriptor's number, opens or addresses a socket, resolves a name, logs, or touches raw memory.
  module Subjects
    ALL = []
    LISTED_ONLY = [BasicObject, Object, Kernel, IO, File, Dir, Process, Signal, Pathname, Addrinfo].freeze

    class << self
      private

      # Every method of the first receiver's class, or module.
      def reflect(name, receivers, except: "", **options)
        sample = evaluate(Vocabulary.lines(receivers).first)
        raise ArgumentError, "#{name} needs a list" if [IO, Dir, Pathname, Addrinfo].any? { _1 === sample } || LISTED_ONLY.include?(sample)

        names = (sample.methods + %i[initialize initialize_copy marshal_load marshal_dump _dump _load]).uniq.select do |method|
          sample.respond_to?(method, true) && !LISTED_ONLY.include?(Kernel.instance_method(:method).bind_call(sample, method).owner)
        end
        receivers += "\n#{sample.class}.allocate" if sample.class.name && !(Module === sample) && can_allocate?(sample.class)
        list(name, receivers, (names.map(&:to_s) - except.split).sort.join(" "), **options)
      end

      # The own methods of these classes and modules themselves.
      def reflect_on_modules(names, **options)
        names.split.each do |name|
          target = Object.const_get(name)
          raise ArgumentError, "#{name} needs a list" if target.ancestors.intersect?(LISTED_ONLY - [BasicObject, Object, Kernel])

          methods = target.singleton_methods(false) | (target.respond_to?(:new) ? [:new] : [])
          list("#{name}.", name, methods.sort.join(" "), **options)
        end
      end

      def list(name, receivers, methods, extras: "", keywords: "")
        receivers = Vocabulary.lines(receivers)
        sample = evaluate(receivers.first)
        arities = methods.split.to_h { [_1, Kernel.instance_method(:method).bind_call(sample, _1).arity] }
        ALL << Subject.new(name, receivers, arities, Vocabulary.lines(extras), keywords.empty? ? Vocabulary::KEYWORDS : keywords.split)
      end

      def evaluate(source) = eval(source, TOPLEVEL_BINDING.dup)

      def can_allocate?(target)
        target.allocate
        true
      rescue TypeError, NoMethodError
        false
      end
    end

    # Some samples make files, so this runs in the sweep's folder.
    def self.load_all
      %w[core system extensions].each { module_eval(File.read(path = "#{__dir__}/subjects/#{_1}.rb"), path) } if ALL.empty?
      ALL
    end
  end
end
