# frozen_string_literal: true

# The native parts of the standard library, each on a small input and a large one. ONLY is a pattern that selects some.
# system.rb times an echo over loopback.
require "harness"
require "bigdecimal"
require "cgi/escape"
require "date"
require "digest"
require "fiddle"
require "json"
require "stringio"
require "strscan"
require "yaml"
require "zlib"

# The block prepares the input for a size, and returns the work to time.
def time_library(name, total: 100_000, sizes: [10, 10_000])
  return unless name.match?(ENV.fetch("ONLY", ""))

  sizes.each do |size|
    work = yield size, Random.new(1)
    run_benchmark(name: "#{name} (#{size})", steady: true) { (total / size).times { work.call } }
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

time_library("Zlib.inflate") do |size, random|
  bytes = Zlib.deflate(source_text(size, random))
  -> { Zlib.inflate(bytes) }
end

time_library("GzipReader") do |size, random|
  bytes = Zlib.gzip(source_text(size, random))
  -> { Zlib::GzipReader.wrap(StringIO.new(bytes)) { |reader| reader.each_line(&:size) } }
end

def records(count, random)
  Array.new(count) do |i|
    { "id" => random.rand(10**9), "name" => "Customer \"#{i}\" of Zürich", "email" => "user#{i}@example.com", "active" => i.odd?,
      "balance" => random.rand(100_000) / 100.0, "place" => [random.rand * 90, random.rand * 180], "tags" => %w[red green].first(i % 3),
      "address" => { "street" => "#{random.rand(200)} Long Road", "floor" => nil } }
  end
end

{ "JSON.parse" => [:generate, {}], "JSON.parse, pretty with symbols" => [:pretty_generate, { symbolize_names: true }] }.each do |name, (style, options)|
  time_library(name, total: 50_000, sizes: [1, 5000]) do |size, random|
    text = JSON.public_send(style, records(size, random))
    -> { JSON.parse(text, options) }
  end
end

%i[generate pretty_generate].each do |style|
  time_library("JSON.#{style}", total: 50_000, sizes: [1, 5000]) do |size, random|
    document = records(size, random)
    -> { JSON.public_send(style, document) }
  end
end

time_library("YAML.load", total: 1000, sizes: [1, 1000]) do |size, random|
  text = YAML.dump(JSON.parse(records(size, random).to_json))
  -> { YAML.load(text) }
end

time_library("YAML.dump", total: 1000, sizes: [1, 1000]) do |size, random|
  document = records(size, random)
  -> { YAML.dump(document) }
end

time_library("CGI.escapeHTML", total: 500_000) do |size, random|
  text = source_text(size, random)
  -> { CGI.unescapeHTML(CGI.escapeHTML(text)) && CGI.escape(text) }
end

{ "Date arithmetic" => ->(date) { ((Date.new(date.year, date.month, 1) >> 1) - 1).cweek + (date.next_day - date) },
  "Date#strftime" => ->(date) { date.strftime("%a, %-d %B %Y") + date.to_s },
  "Date.parse" => ->(date) { Date.parse(date.to_s) && Date.parse(date.rfc2822) },
  "Date.iso8601" => ->(date) { Date.iso8601(date.to_s) },
  "Date.strptime" => ->(date) { Date.strptime(date.to_s, "%Y-%m-%d") } }.each do |name, work|
  time_library(name, total: 20_000, sizes: [10, 1000]) do |size, random|
    dates = Array.new(size) { Date.jd(random.rand(2_430_000..2_470_000)) }
    -> { dates.each(&work) }
  end
end

time_library("BigDecimal", total: 200_000, sizes: [6, 2000]) do |digits, random|
  price, rate = Array.new(2) { "#{random.rand(10**digits)}.#{random.rand(100)}" }
  -> { (((BigDecimal(price) * BigDecimal(rate)) + 1) / 3).round(2).to_s("F") }
end

def c_function(name, parameters, result) = Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], parameters, result)

time_library("Fiddle call", total: 200_000, sizes: [1]) do
  labs = c_function("labs", [:long], :long)
  -> { labs.call(-1) }
end

time_library("Fiddle call with a closure", total: 10_000, sizes: [10, 10_000]) do |size, random|
  qsort = c_function("qsort", %i[voidp size_t size_t voidp], :void)
  compare = Fiddle::Closure::BlockCaller.new(:int, %i[voidp voidp]) { |left, right| left[0] <=> right[0] }
  bytes = random.bytes(size)
  -> { qsort.call(bytes.dup << 0, size, 1, compare) }
end
