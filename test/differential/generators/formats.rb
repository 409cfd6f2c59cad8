# frozen_string_literal: true

# `sprintf`, and the reading of numbers from text.
class Generator::Formats < Generator
  ARGUMENTS = {
    "diuxXobB" => "<integer|integer|integer|integer|float|rational|numeral>",
    "feEgGaA" => "<float|float|float|float|integer|rational|numeral>",
    "sp" => "<any_string|any_string|integer|float|wrong>",
    "c" => "<code|any_string>"
  }.to_a.freeze
  READERS = [
    "Integer(<numeral>)", "Integer(<numeral>, <base>)", "<numeral>.to_i(<base>)", "<numeral>.to_i", "<numeral>.hex", "<numeral>.oct",
    "Float(<numeral>)", "<numeral>.to_f", "Rational(<numeral>)", "<numeral>.to_r", "Complex(<numeral>)", "<numeral>.to_c"
  ].freeze

  def expression
    return fill_one(READERS) if one_in?(5)
    return "format(#{characters('%%%-+ #0*$1.<>{}adsf'.chars, 1..6).dump}, #{fill('<index>, <index|wrong>')})" if one_in?(10)

    arguments = []
    template = several(1..2) { pick(["", "", "a", "é", "%%"]) + directive(arguments) }.join
    "format(#{template.inspect}, #{arguments.join(', ')})"
  end

  private

  def directive(arguments)
    letters, argument = pick(ARGUMENTS)
    text = "%#{characters(' #+-0'.chars, 0..2)}#{size(arguments) if one_in?(2)}#{".#{size(arguments)}" if one_in?(2)}#{pick(letters)}"
    arguments << (one_in?(40) ? wrong : fill(argument))
    text
  end

  def size(arguments)
    return rand(1..24) unless one_in?(6)

    arguments << rand(-12..12)
    "*"
  end

  def code = pick([0, 65, 200, 0x3042, 0x1f600, 0x110000, -1])
  def base = pick([0, 2, 8, 10, 16, 36])
  def numeral = characters(%w[0 0 1 1 2 7 9 12 5 . . _ - + e E x b o a f p / i @] << " ", 1..6).dump
end
