# frozen_string_literal: true

# The base of the generators. A subclass has `expression`, which gives the source of one case.
#
# In a template, `<name>` stands for what the method of that name gives, and `<a|b>` for one of two such methods.
class Generator
  ALPHABETS = [
    "abcABCxyzZ019 ", "ab", "a \t\n\r\0-_.,\\\"$#", "aéÉßàüÿµ ", "aяЯжЖΣσςİıǅŉ", "aあいアー漢字　", "a😀👍🏽‍\u0301🇯🇵\r\n"
  ].map(&:chars).freeze
  COMMON_ENCODINGS = %w[UTF-8 UTF-8 UTF-8 UTF-8 BINARY US-ASCII].freeze
  OTHER_ENCODINGS = %w[
    UTF-16LE UTF-16BE UTF-32LE UTF-32BE ISO-8859-1 ISO-8859-5 ISO-8859-7 Windows-1251 Windows-1252 KOI8-R EUC-JP Shift_JIS
    Windows-31J EUC-KR GBK Big5 GB18030
  ].freeze
  EDGES = [7, 8, 15, 16, 30, 31, 32, 52, 53, 62, 63, 64, 65, 126, 127, 128].freeze

  def initialize(random) = @random = random

  private

  def pick(choices) = choices[@random.rand(choices.size)]
  def rand(limit) = @random.rand(limit)
  def one_in?(count) = rand(count).zero?
  def several(counts, &) = Array.new(rand(counts), &)
  def fill(template) = template.gsub(/<([a-z_|]+)>/) { send(pick(Regexp.last_match(1).split("|"))).to_s }
  def fill_one(templates) = fill(pick(templates))

  def index = rand(-9..9)
  def count = rand(0..5)
  def boolean = one_in?(2)
  def range = "(#{index unless one_in?(8)}#{pick(%w[.. ...])}#{one_in?(8) ? 'nil' : index})"
  def wrong = pick(["nil", "true", ":a", "[]", "1.5", '"1"', "(2**64)"])

  def integer
    magnitude = case rand(5)
                when 0 then rand(12)
                when 1 then rand(100_000)
                when 2 then (1 << pick(EDGES)) + rand(-2..2)
                when 3 then rand(1 << rand(1..70))
                else rand(1 << rand(1..400))
                end
    one_in?(3) ? "(-#{magnitude})" : magnitude.to_s
  end

  def float
    number = case rand(7)
             when 0 then return pick(%w[0.0 (-0.0) Float::NAN Float::INFINITY (-Float::INFINITY) Float::MAX Float::MIN 5e-324])
             when 1 then rand(40) / 4.0
             when 2 then rand(100_000) / (10.0**rand(6))
             when 3 then Math.ldexp(1.0, pick(EDGES)) + rand(-2..2)
             when 4 then Math.ldexp(@random.rand, rand(-1070..1023))
             else @random.rand * (10.0**rand(-7..22))
             end
    one_in?(3) ? "(-#{number})" : number.to_s
  end

  def rational = "Rational(#{one_in?(3) ? integer : index}, #{one_in?(4) ? rand(1 << 70) + 1 : rand(1..12)})"

  def encoding = one_in?(3) ? pick(OTHER_ENCODINGS) : pick(COMMON_ENCODINGS)
  def characters(alphabet, counts) = several(counts) { pick(alphabet) }.join

  def string_literal(characters, encoding)
    bytes = (encoding == "BINARY" ? characters : characters.encode(encoding, undef: :replace)).b
    bytes.insert(rand(bytes.size + 1), pick([0x80, 0xa4, 0xc3, 0xd8, 0xe3, 0xff]).chr) if one_in?(16)
    encoding == "UTF-8" ? "(+#{bytes.force_encoding(encoding).inspect})" : "text(#{bytes.dump}, #{encoding.dump})"
  end

  def any_string = string_literal(characters(pick(ALPHABETS), 0..6), encoding)
end
