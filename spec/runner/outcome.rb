# frozen_string_literal: true

module SpecRunner
  # `reason` is nil if it passed.
  Example = Struct.new(:description, :reason)

  # What became of one file. `expected` is how many examples the baseline's Ruby passes.
  Outcome = Struct.new(:path, :expected, :examples, :seconds) do
    def failures = examples.select(&:reason)
    def passed = examples.size - failures.size
    def score = [passed, expected].min
    def suite = path.split("/").first
    def folder = File.dirname(path).split("/").first(2).join("/")
  end

  # The score of a group of files.
  Tally = Struct.new(:name, :score, :expected) do
    def self.of(name, outcomes) = new(name, outcomes.sum(&:score), outcomes.sum(&:expected))
    def self.by(outcomes, &) = outcomes.group_by(&).sort.map { |name, group| of(name, group) }

    def missing = expected - score
    # Rounded down, so that only a complete group has 100.
    def percent = expected == 0 ? 100.0 : (1000 * score / expected) / 10.0
  end
end
