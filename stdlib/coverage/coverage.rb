# frozen_string_literal: true

module Coverage
  # One path's counts: those of its file, and of the evals that name it.
  class Tally
    def lines = @lines #: Array[Integer?]
    def branches = @branches #: Hash[Array[untyped], Hash[Array[untyped], Integer]]
    def calls = @calls #: Hash[Array[untyped], Integer]

    def initialize
      @lines = []
      @branches = {}
      @calls = {}
      @ids = -1
    end

    #: (Integer, Array[Array[untyped]]) -> void
    def add(last_line, points)
      @lines.fill(nil, @lines.size...last_line) if last_line > @lines.size
      choices = {}
      points.each_with_index do |(kind, place, runs, choice, methods), index|
        if kind == :line
          @lines[place[0] - 1] = (@lines[place[0] - 1] || 0) + runs if place[0] > 0
        elsif kind == :callable
          methods.each { |owner, name, calls| @calls[key = [owner, name, *place]] = (@calls[key] || 0) + calls }
        elsif choice
          choices[choice][[kind, @ids += 1, *place]] = runs
        else
          @branches[[kind, @ids += 1, *place]] = choices[index] = {}
        end
      end
    end

    #: () -> Array[Integer]
    def lines_run = @lines.each_index.filter_map { |index| index + 1 if @lines[index]&.positive? }
  end

  # The library's `line_stub` asks CRuby's compiler for a file's lines. Inside Coverage, that name finds this instead.
  module RubyVM
    class InstructionSequence
      def self.compile_file(path) = new(Primitive.coverage_countable_lines(File.binread(path), File.path(path)))

      def initialize(lines) = @lines = lines
      def trace_points = @lines.map { |line| [line, :line] }
      # Its lines take in those of its methods and blocks.
      def each_child = self
    end
  end

  # `reported` has the one-shot lines of each path that an earlier result gave.
  MEASUREMENT = Struct.new(:state, :modes, :reported).new(:idle)
  private_constant :Tally, :RubyVM, :MEASUREMENT

  def self.supported?(mode)
    raise TypeError, "wrong argument type #{mode.class} (expected Symbol)" unless Symbol === mode

    [:lines, :oneshot_lines, :branches, :methods, :eval].include?(mode)
  end

  Primitive.adopt def coverage_report(path, tally)
    return tally.lines if MEASUREMENT.modes.empty?

    { lines: tally.lines, oneshot_lines: tally.lines_run - MEASUREMENT.reported.fetch(path, []), branches: tally.branches, methods: tally.calls }.slice(*MEASUREMENT.modes)
  end

  module_function

  def state = MEASUREMENT.state
  def running? = MEASUREMENT.state == :running

  def setup(options = (none = true))
    raise "coverage measurement is already setup" unless MEASUREMENT.state == :idle

    options = :all == options ? { lines: true, branches: true, methods: true, eval: true } : Primitive.to_hash(none ? {} : options)
    raise "cannot enable lines and oneshot_lines simultaneously" if options[:lines] && options[:oneshot_lines]

    MEASUREMENT.modes = [:lines, :oneshot_lines, :branches, :methods].select { |mode| options[mode] }
    MEASUREMENT.reported = {}
    Primitive.coverage_set_up(MEASUREMENT.modes.empty? || options[:lines] || options[:oneshot_lines], options[:branches], options[:methods], options[:eval])
    MEASUREMENT.state = :suspended
    nil
  end

  def resume
    raise "coverage measurement is not set up yet" if MEASUREMENT.state == :idle
    raise "coverage measurement is already running" if Coverage.running?

    Primitive.coverage_set_running(true)
    MEASUREMENT.state = :running
    nil
  end

  def suspend
    raise "coverage measurement is not running" unless Coverage.running?

    Primitive.coverage_set_running(false)
    MEASUREMENT.state = :suspended
    nil
  end

  def start(*options)
    Coverage.setup(*options)
    Coverage.resume
  end

  def peek_result
    raise "coverage measurement is not enabled" if MEASUREMENT.state == :idle

    tallies = {}
    Primitive.coverage_sources.each do |path, is_eval, last_line, points|
      tallies[path] = Tally.new unless is_eval && tallies.key?(path)
      tallies[path].add(last_line, points)
    end
    tallies.to_h { |path, tally| [path, Primitive.coverage_report(path, tally)] }.freeze
  end

  def result(options = { stop: true, clear: true })
    counts = Coverage.peek_result
    stop, clear = Primitive.to_hash(options).values_at(:stop, :clear)
    Primitive.warn("stop implies clear") if stop && !clear
    if stop
      Primitive.coverage_stop
      MEASUREMENT.state = :idle
    elsif clear
      Primitive.coverage_clear
      counts.each { |path, report| (MEASUREMENT.reported[path] ||= []).concat(report[:oneshot_lines]) } if MEASUREMENT.modes.include?(:oneshot_lines)
    end
    counts
  end
end
