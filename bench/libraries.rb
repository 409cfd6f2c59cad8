# frozen_string_literal: true

# The native parts of the standard library, each on a small input and a large one. ONLY is a pattern that selects some.
require "harness"
require "digest"
require "stringio"
require "strscan"
require "zlib"

# The block prepares the input for a size, and returns the work to time.
def time_library(name, total: 100_000, sizes: [10, 10_000])
  return unless name.match?(ENV.fetch("ONLY", ""))

  sizes.each do |size|
    work = yield size, Random.new(1)
    run_benchmark(name: "#{name} (#{size})") { (total / size).times { work.call } }
  end
end

def source_text(lines, random) = Array.new(lines) { |i| "total_#{i} = price(#{random.rand(9999)}) + 'naïve'\n" }.join

time_library("StringScanner", total: 30_000) do |size, random|
  text = source_text(size, random)
  lambda do
    scanner = StringScanner.new(text)
    scanner.skip(/\s+/) || scanner.scan(/[a-z_]\w*/) || scanner.scan(/\d+/) || scanner.scan(/'[^']*'/) || scanner.getch until scanner.eos?
  end
end

time_library("StringIO") do |size, random|
  lines = source_text(size, random).lines
  lambda do
    io = StringIO.new
    lines.each { |line| io << line }
    io.rewind
    io.getc && io.read(4) while io.gets
  end
end

%w[MD5 SHA256].each do |name|
  time_library(name, total: 500_000) do |size, random|
    text = source_text(size, random)
    algorithm = Digest(name)
    -> { algorithm.hexdigest(text) }
  end
end

time_library("Zlib.deflate", total: 30_000) do |size, random|
  text = source_text(size, random)
  -> { Zlib.deflate(text) }
end

time_library("GzipReader") do |size, random|
  bytes = Zlib.gzip(source_text(size, random))
  -> { Zlib::GzipReader.wrap(StringIO.new(bytes)) { |reader| reader.each_line(&:size) } }
end
