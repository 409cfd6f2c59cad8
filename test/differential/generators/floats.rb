# frozen_string_literal: true

# Float arithmetic, rounding and printing.
class Generator::Floats < Generator
  TEMPLATES = <<~'RUBY'.split(/\n| ; /).freeze
    <float> <operator> <float> ; <float> <operator> <float|integer|rational|wrong> ; <float>.<division>(<float|integer>)
    <float>.<unary> ; <float>.to_s.to_f ; <float>.<rounding> ; <float>.<rounding>(<digits>) ; <float>.round(<digits>, half: <half>)
    <float> ** <float|index> ; <float>.rationalize(<modest>) ; Math.<function>(<float|modest|integer>)
    Math.<function_of_two>(<float|modest>, <float|modest>) ; [<float>, <float|integer>, <float|rational>].sum
    <modest>.step(<modest>, <modest>).first(6) ; <modest>.step(<modest>, <modest>).size ; (<modest>...<modest>).step(<modest>).first(6)
    [<float>, <float|integer>, <float>].<selection> ; Random.new(<count>).rand(<float>) ; Random.new(<count>).rand(<modest>..<modest>)
    Complex(<float|modest>, <modest>) <arithmetic> Complex(<modest>, <float|modest>) ; Complex(<float>, <float>).<complex_unary>
  RUBY

  def expression = fill_one(TEMPLATES)

  private

  def modest = "(#{rand(-100..300) / pick([10.0, 4.0, 100.0])})"
  def arithmetic = pick(%w[+ - * /])
  def operator = pick(%w[+ - * / % <=> == < >=])
  def division = pick(%w[div divmod modulo remainder fdiv quo])
  def unary = pick(%w[-@ abs to_i to_r to_s rationalize next_float prev_float numerator positive? negative? angle])
  def complex_unary = pick(%w[abs abs2 arg conjugate to_s inspect polar])
  def rounding = pick(%w[round floor ceil truncate])
  def selection = pick(%w[min max minmax sort])
  def half = pick(%w[:up :even :down])
  def digits = rand(-6..18)
  def function = pick(%w[sqrt cbrt exp log log2 log10 log1p expm1 sin cos tan asin acos atan sinh tanh acosh atanh erf gamma lgamma frexp])
  def function_of_two = pick(%w[atan2 hypot log])
end
