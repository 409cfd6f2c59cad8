# frozen_string_literal: true

# What the targets share. Each defines `examine(choice, first, second)`, which raises if it sees a fault.
$VERBOSE = nil

ENCODINGS = %w[UTF-8 UTF-8 BINARY US-ASCII Windows-31J EUC-JP ISO-8859-1 UTF-16LE].freeze

# An input is a byte of choices and two texts with a tab between them. The byte's top three bits give their encoding.
def fuzz(bytes)
  choice = bytes.getbyte(0) or return
  first, _, second = bytes.b[1..].partition("\t")
  examine(choice % 32, *[first, second].each { |text| text.force_encoding(ENCODINGS[choice / 32]) })
  nil
end

# The block's value, or nil if it refuses its input with one of these errors, or for its size or encoding.
def unless_refused(*errors)
  yield.tap { |result| check_cached_validity(result) if result.is_a?(String) }
rescue *errors, NoMemoryError, SystemStackError, EncodingError
  nil
end

def check(holds, fault) = holds || raise(fault)

def check_cached_validity(text)
  fresh = text.unpack1("a*").force_encoding(text.encoding)
  check(text.valid_encoding? == fresh.valid_encoding? && text.ascii_only? == fresh.ascii_only?, "a string is wrong about its own bytes")
end

# Such a width or count fits in memory and is rightly obeyed, which only takes time. Larger ones have to be refused.
def asks_for_bulk?(template) = template.b.scan(/\d+/).any? { |digits| digits.to_i.between?(5000, 64 << 20) }
