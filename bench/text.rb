# frozen_string_literal: true

# The common methods of String, Symbol, Regexp, MatchData and Encoding.
require_relative "expressions"

expressions = Expressions.new(<<~'INPUTS')
  text = Array.new(size) { |i| i % 50 == 49 ? "\n" : "etaoin shrdlu, Cmf "[random.rand(19)] }.join
  twin = text.chars.join
  padded = "  #{text} \n"
  accented = text.tr("aeo", "äéö")
  cyrillic = text.tr("a-z", "а-щ")
  bytes = text.b
  symbol = text.to_sym
  buffer = text.dup
  pattern = /(?<word>\w+)\W*(?<rest>.*)/
  match = pattern.match(text)
  serial = 0
INPUTS

expressions.time_quick(<<~'RUBY')
  text.size + text.length + text.bytesize
  accented.size
  text.empty?
  text[3]
  text[1, 4]
  text[1..4]
  accented[5]
  text.slice(1, 4)
  text.byteslice(1, 4)
  text.getbyte(3)
  buffer.setbyte(3, 65)
  text.ord
  text.chr
  text.start_with?("x")
  text.end_with?("x", "y")
  text.encoding
  text.encoding.name
  text.encoding.ascii_compatible?
  text.encoding.dummy?
  Encoding.find("UTF-8")
  Encoding.default_external
  Encoding.default_internal
  Encoding.compatible?(text, bytes)
  text.ascii_only?
  text.valid_encoding?
  bytes.force_encoding(Encoding::BINARY)
  text.to_s
  text.to_str
  text.freeze
  +buffer
  text.dup
  text.b
  buffer.clear.append_as_bytes("abc", 255)
  Encoding.list
  Regexp.timeout
  Regexp.compile("a+b")
  symbol.id2name
  buffer.replace(text)
  buffer.clear << "abc" << "def"
  buffer.clear.concat("abc", "def").prepend("x")
  String.new
  String.new(capacity: 100, encoding: "UTF-8")
  String.try_convert(text)
  "12345".to_i
  "ff".hex + "17".oct
  "123.45".to_f
  "%d: %s" % [5, "abc"]
  format("%8.3f %-6s %x", 1.5, "abc", 255)
  "az9".succ
  "az9".next
  symbol.to_s
  symbol.name
  symbol.to_sym
  symbol.to_proc
  symbol == :other
  symbol <=> :other
  match[1]
  match[:word]
  match.begin(1) + match.end(1)
  match.offset(1)
  match.pre_match
  match.post_match
  match.captures
  match.to_a
  match.named_captures
  match.names
  match.string
  match.regexp
  pattern.source
  pattern.options
  pattern.to_s
  Regexp.last_match(1)
  text.start_with?(/[a-z]/)
  bytes.unpack1("N")
  bytes.unpack("nnC")
  [1, 2, "abc"].pack("nNa4")
  text == twin
  text === twin
  text.eql?(twin)
  text <=> twin
  text.casecmp(twin)
  text.casecmp?(twin)
  text.hash
  text.to_sym
  text.intern
  -text
  text + twin
  text * 3
  text.include?("xyz")
  text.index("xyz")
  accented.index("xyz")
  text.rindex("xyz")
  text.count("a-e")
  text.sum
  text.downcase
  text.upcase
  text.dup.downcase!
  text.dup.upcase!
  padded.strip
  padded.lstrip
  padded.rstrip
  padded.dup.strip!
  padded.dup.rstrip!
  padded.chomp
  padded.dup.chomp!
  padded.chop
  padded.dup.chop!
  padded.delete_prefix("  ")
  padded.delete_suffix("\n")
  text.dup.insert(2, "xy")
  text.dup.slice!(0, 2)
  text.dup[2] = "xy"
  text.ljust(size + 5)
  text.rjust(size + 5, "0")
  text.center(size + 5)
  text.reverse
  text.tr("a-e", "A-E")
  text.dup.tr!("a", "b")
  text.delete("aeiou")
  text.dup.delete!("a")
  padded.dup.delete_prefix!("  ")
  text.squeeze(" ")
  text.partition(",")
  text.rpartition(",")
  text.lines
  text.each_line { |each| each }
  accented.dup.encode!("UTF-8")
  accented.b.force_encoding("UTF-8").valid_encoding?
  [text].pack("m0").unpack1("m0")
  text.sub("a", "b")
  text.sub(/s(.)/, '\1')
  text =~ /\d+/
  text.match(pattern)
  pattern.match(text)
  pattern === text
  /zebra|yak|walrus/i.match?(text)
RUBY

expressions.time_slow(<<~'RUBY')
  symbol.inspect
  accented.upcase
  text.capitalize
  text.swapcase
  accented.reverse
  accented.tr("äé", "ae")
  text.split
  text.split(",")
  text.split(/[ ,]+/)
  text.chars
  accented.chars
  text.each_char { |each| each }
  text.bytes
  text.each_byte { |each| each }
  accented.codepoints
  accented.grapheme_clusters
  size.times { |i| accented[i] }
  text.inspect
  accented.inspect
  text.dump
  accented.encode("ISO-8859-1")
  accented.encode("UTF-16LE")
  accented.b.force_encoding("UTF-8").scrub
  bytes.unpack("C*")
  text.dup.sub!(/\s+\z/, "")
  text.gsub("a", "bb")
  text.gsub(/[aeiou]/, "*")
  text.gsub(/\w+/) { |word| word }
  text.gsub(/[ae]/, "a" => "1", "e" => "2")
  text.dup.gsub!(/\s+/, " ")
  text.scan(/\w+/)
  text.scan(/(\w)(\w)/) { |a, b| a }
  text[/\w+$/]
  text.match?(/\A[\w\s,]+\z/)
  /first|last/i.match?(accented)
  /ЖУК|ЁЖ/i.match?(cyrillic)
  cyrillic.scan(/[А-Я]+/i)
  accented.scan(/\p{L}+/)
  Regexp.escape(text)
  Regexp.quote(text)
  Regexp.new("#{serial += 1}#{text}")
  Regexp.new("#{serial += 1}#{'(\d+|[a-f]*x)?' * (size / 8)}").match?(text)
  Regexp.union("#{serial += 1}", text)
RUBY
