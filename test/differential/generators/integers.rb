# frozen_string_literal: true

# Integer and Rational arithmetic.
class Generator::Integers < Generator
  TEMPLATES = <<~'RUBY'.split(/\n| ; /).freeze
    <integer> <operator> <integer> ; <integer> <operator> <integer> ; <integer> <operator> <integer|float|rational|wrong>
    <integer>.<division>(<integer>) ; <integer>.<division>(<integer|float|rational>) ; <integer> <bitwise> <integer>
    <integer> << <shift> ; <integer> >> <shift> ; <integer> ** <index> ; <index> ** <shift> ; <integer>.pow(<integer>, <integer>)
    <integer>[<shift|integer>] ; <integer>[<shift>, <count>] ; <integer>[<range>] ; <integer>.<unary> ; <integer>.<binary>(<integer>)
    <integer>.<rounding>(<digits>) ; <integer>.round(<digits>, half: <half>) ; <integer>.to_s(<base>) ; <integer>.digits(<base>)
    Integer.sqrt(<integer>) ; <integer>.clamp(<integer>, <integer>) ; [<integer>, <integer>, <integer|rational>].sum
    <integer>.step(<integer>, <integer>).size ; (<integer>..<integer>).sum ; Random.new(<integer>).rand(<integer>)
    <rational> <operator> <integer|rational|float> ; <rational>.<division>(<integer|rational>) ; <rational> ** <index>
    <rational>.<rounding>(<index>) ; <rational>.round(<index>, half: <half>) ; <rational>.to_f ; <rational>.rationalize(<rational>)
    Complex(<integer|rational>, <index>) <arithmetic> Complex(<index>, <integer|rational>) ; Complex(<index>, <index>) ** <index>
  RUBY

  def expression = fill_one(TEMPLATES)

  private

  def arithmetic = pick(%w[+ - * /])
  def operator = pick(%w[+ - * / % + - * <=> == < >=])
  def bitwise = pick(%w[& | ^])
  def division = pick(%w[div divmod modulo remainder fdiv quo])
  def unary = pick(%w[-@ ~ abs succ pred bit_length size to_f to_r even? zero? to_s])
  def binary = pick(%w[gcd lcm gcdlcm ceildiv allbits? anybits? nobits? coerce eql?])
  def rounding = pick(%w[round floor ceil truncate])
  def half = pick(%w[:up :even :down])
  def shift = "(#{rand(-70..140)})"
  def index = "(#{super})"
  def digits = rand(-25..2)
  def base = rand(2..36)
end
