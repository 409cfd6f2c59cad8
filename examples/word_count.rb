# frozen_string_literal: true

# Counts the words of the files that you name, or of this one, on a pool of threads.
paths = Queue.new(ARGV.empty? ? [__FILE__] : ARGV).close

workers = Array.new(4) do
  Thread.new do
    counts = Hash.new(0)
    while (path = paths.pop)
      File.foreach(path) { |line| line.downcase.scan(/[[:alpha:]]{4,}/) { |word| counts[word] += 1 } }
    end
    counts
  end
end

totals = {}.merge(*workers.map(&:value)) { |_word, left, right| left + right }
totals.min_by(5) { |word, count| [-count, word] }.each do |word, count|
  puts format("%-12s %4d %s", word, count, "#" * [count, 50].min)
end
