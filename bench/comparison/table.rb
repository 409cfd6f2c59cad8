# frozen_string_literal: true

# Prints a Markdown table, a row at a time. A row has a Result for each Ruby.
class Table
  def initialize(title)
    @speed_ups = []
    @memory_ratios = []
    names = RUBIES.keys
    headings = [*names.map { |name| "#{name} ms" }, "vs CRuby", "vs YJIT", *names.map { |name| "#{name} MB" }, "MB/CRuby"]
    print_row(title, headings)
    print_row("-" * 21, headings.map { "#{'-' * 9}:" })
  end

  def add(name, results)
    @speed_ups << results.drop(1).map { |result| result.seconds / results.first.seconds }
    @memory_ratios << (results[0].megabytes / results[1].megabytes)
    print_row(name, [*results.map { |result| format("%.1f", result.seconds * 1000) }, *factors(@speed_ups.last),
                     *results.map { |result| result.megabytes.round.to_s }, *factors(@memory_ratios.last(1))])
  end

  def finish
    print_summary("Geometric mean", @speed_ups.transpose.map { |column| geometric_mean(column) }, geometric_mean(@memory_ratios))
    print_summary("Worst", @speed_ups.transpose.map(&:min), @memory_ratios.max)
    puts
  end

  private

  def print_summary(name, speed_ups, memory_ratio)
    blank = [""] * RUBIES.size
    print_row(name, blank + factors(speed_ups) + blank + factors([memory_ratio]))
  end

  def print_row(name, cells) = puts("| #{name.ljust(21)} | #{cells.map { |cell| cell.rjust(10) }.join(' | ')} |")
  def factors(ratios) = ratios.map { |ratio| format("%.2fx", ratio) }
  def geometric_mean(numbers) = Math.exp(numbers.sum { |number| Math.log(number) } / numbers.size)
end
