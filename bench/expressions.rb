# frozen_string_literal: true

require "harness"

# Times lines of Ruby, each on inputs of size 8 and 1,000. ONLY is a pattern that selects some.
class Expressions
  SIZES = [8, 1000].freeze
  COPIES = 4 # Of the line in one pass of the loop, so that the loop itself counts for little.

  # `inputs` is source that sets the variables which the lines use, from `size` and `random`.
  def initialize(inputs) = @inputs = inputs

  # For lines that take a few microseconds at most. They run often enough for their garbage to be collected on their time.
  def time_quick(lines) = time(lines) { 10_000 }
  def time_slow(lines) = time(lines) { |size| [25_000 / size, 200].max }

  private

  def time(lines)
    lines.lines(chomp: true).grep(Regexp.new(ENV.fetch("ONLY", ""))).product(SIZES) do |line, size|
      run_benchmark(name: "#{line} (#{size})", steady: true, &work_for(line, size, Random.new(1), yield(size)))
    end
  end

  def work_for(line, size, random, passes)
    binding.eval(<<~RUBY, __FILE__, __LINE__ + 1)
      #{@inputs}
      lambda do
        pass = 0
        while (pass += 1) <= passes
          #{Array.new(COPIES, "_ = (#{line})").join("\n")}
        end
      end
    RUBY
  end
end
